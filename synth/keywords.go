package synth

import (
	"slices"
	"strings"

	"karl/graph"
)

// keywords asks as one would a search engine.
func (d *draft) keywords() string {
	s := d.start(0.4, anyEdge)
	if s == nil {
		return ""
	}
	parts := []string{s.from.name.slot, d.keyword(s)}
	switch {
	case s.edge.inverse && (len(s.words.inverseNouns) == 0 || s.words.compound) && d.classify(s):
		if s.words.compound && (len(s.words.inverseNouns) > 0 || d.chance(0.6)) {
			parts = parts[:1]
			_ = d.chance(0.5) && d.demonym(s.from.name)
		}
		parts = append(parts, inflect(s.noun, true))
	case s.edge.inverse && len(s.words.inverseNouns) == 0:
		return ""
	case !s.edge.inverse && s.edge.Values == graph.Entities && d.chance(0.2):
		e, to := d.step(s, 0, anyEdge)
		if to == nil {
			return ""
		}
		s = d.reach(s, e, to)
		d.query.Target = s.term
		return d.say("{$1 $2 $3|$1 $2 $3|$3 $2 $1|$3 of $1 $2}", parts[0], parts[1], d.keyword(s))
	}
	d.query.Target = s.term
	d.Shuffle(len(parts), func(i, j int) { parts[i], parts[j] = parts[j], parts[i] })
	return strings.Join(parts, either(d.chance(0.06), ", ", " "))
}

// keyword returns a word or two for a set's last hop.
func (d *draft) keyword(s *set) string {
	w := s.words
	if s.edge.inverse && len(w.inverseNouns) > 0 {
		return inflect(pick(d.dice, w.inverseNouns), s.many)
	}
	if f := pick(d.dice, w.frames); f.verb != "" && (len(w.nouns) == 0 || d.chance(either(s.edge.inverse, 0.6, 0.15))) {
		rest, _ := cutPreposition(f.tail)
		if f.verb != "be" && (rest == "" || len(w.nouns) == 0) {
			return d.say("$1 $2", either(f.past, pastTense(f.verb), thirdPerson(f.verb)), rest)
		}
		if f.verb == "be" && (rest != "" || len(w.nouns) == 0) {
			return either(rest == "", f.tail, rest)
		}
	}
	return inflect(pick(d.dice, slices.Concat(w.nouns, w.counted)), s.many && !s.edge.inverse)
}
