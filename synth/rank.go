package synth

import (
	"strings"

	"karl/graph"
	"karl/query"
)

// orderBy sorts a set by an edge's value, or by how many values it has.
func (d *draft) orderBy(s *set, e edge, descending, count bool) {
	v := d.variable()
	d.connect(s.term, e, v)
	by := query.Operand{Term: v, As: either(e.Values == graph.Numbers, query.Number, query.Itself)}
	d.query.Order = &query.Order{By: by, Count: count, Descending: descending}
}

// extreme returns the words for the top or the bottom of an order: an adjective ("tallest") or else a clause.
// The rank is empty or an ordinal.
func (d *draft) extreme(e edge, top bool, rank string) (string, clause) {
	w := d.wordsFor(e)
	adjective := pick(d.dice, either(top, w.high, w.low))
	f := pick(d.dice, w.frames)
	switch {
	case adjective != "" && d.chance(either(len(w.counted) > 0, 0.45, 0.75)):
		if e.Values == graph.Dates && adjective != "old" && adjective != "young" && d.chance(0.5) {
			return d.say(either(top, either(rank == "", "{latest|last}", "$1 latest"), either(rank == "", "first", "$1 earliest")), rank), clause{}
		}
		return d.say("$1 $2", rank, graded(adjective, "est")), clause{}
	case e.Values == graph.Dates && f.verb != "" && rank == "":
		return "", d.dated(w, d.say(either(top, "{last|most recently|latest}", "{first|first|earliest}")))
	case len(w.counted) > 0 && d.chance(0.8):
		return "", stated("have", d.say("the $1 "+either(top, "{most|most|most|{highest|largest} number of}", "{fewest|least|{lowest|smallest} number of}")+" $2", rank, pick(d.dice, w.counted)))
	case e.Values == graph.Numbers && f.verb != "" && f.verb != "be" && d.chance(0.5):
		return "", clause{frame: f, other: nounPhrase{text: d.say("the $1 $2", rank, either(top, "most", "least"))}}
	}
	d.failed = d.failed || len(w.nouns) == 0
	most := either(top, "{highest|highest|largest|greatest|biggest|maximum}", "{lowest|lowest|smallest|minimum}")
	if e.Values == graph.Dates {
		most = either(top, "{latest|most recent}", "earliest")
	}
	return "", stated("have", d.say("the $1 "+most+" $2", rank, pick(d.dice, w.nouns)))
}

// ranked words the first things of an ordered set: "the three tallest mountains in Peru". The size is empty for one.
func (d *draft) ranked(s *set, size, adjective string, c clause) string {
	s.many = size != ""
	if adjective == "" {
		s.clauses = append(s.clauses, c)
	}
	lead := d.say("$1 $2", size, adjective)
	if s.isRole() {
		s.clauses[0].role = strings.TrimSpace(lead + " " + s.clauses[0].role)
		return d.describe(s, "the")
	}
	if len(s.clauses) == 1 && adjective != "" && s.clauses[0].compound && !s.person && d.chance(0.15) {
		return d.say("$1's $2 $3", s.clauses[0].other.text, lead, inflect(s.noun, s.many))
	}
	return d.describe(s, "the "+lead)
}

func (d *draft) superlative() string {
	s, e, value := d.candidates(toMeasure)
	if _, ok := magnitude(e, value); s == nil || !ok {
		return ""
	}
	top, rank := d.chance(either(e.Values == graph.Dates, 0.45, 0.72)), ""
	d.orderBy(s, e, top, false)
	d.query.Target, d.query.Limit = s.term, 1
	if d.chance(0.1) {
		d.query.Offset = 1 + min(d.IntN(4), d.IntN(4))
		rank = ordinals[d.query.Offset+1]
		d.failed = d.failed || len(d.run(&query.Query{Target: s.term, Where: d.query.Where, Limit: 1, Offset: d.query.Offset})) == 0
	}
	adjective, c := d.extreme(e, top, rank)
	if rank == "" && d.chance(0.19) {
		best := &set{term: s.term, member: s.member, edge: s.edge, from: s.from, hops: s.hops}
		best.name.text = d.ranked(s, "", adjective, c)
		return d.ask(d.advance(best, 0.05, func(e edge) bool { return e.via == "" }))
	}
	return d.askFirst(s, adjective, c)
}

// askFirst asks for the first thing of an ordered set.
func (d *draft) askFirst(s *set, adjective string, c clause) string {
	switch {
	case adjective == "" && !s.isRole() && d.chance(0.65), adjective != "" && s.noun != "" && d.chance(0.18):
		s.many = false
		c = either(adjective == "", c, stated("be", d.say("{the|the|the|} $1", adjective)))
		if len(s.clauses) > 0 && d.chance(0.25) {
			s.many = true
			return d.say("{{of|among|out of} $1, $2 $3|which of $1 $3}?", d.describe(s, "{the|all|all the}"), either(s.person, "who", "which"), d.predicate(c, false))
		}
		subject := d.modified(either(s.noun == "", "person", s.noun), s.clauses, false, s.person)
		return d.say("{which|which|what} $1 $2?", subject, d.predicate(c, false))
	case d.chance(0.7):
		return d.whatIs(s, d.ranked(s, "", adjective, c))
	case d.chance(0.5):
		return strings.TrimPrefix(d.ranked(s, "", adjective, c), "the ")
	}
	return d.say(askForOne, d.ranked(s, "", adjective, c))
}

func (d *draft) topN() string {
	s, e, value := d.candidates(toMeasure)
	if _, ok := magnitude(e, value); s == nil || !ok {
		return ""
	}
	top := d.chance(either(e.Values == graph.Dates, 0.5, 0.8))
	d.orderBy(s, e, top, false)
	size := d.size(s)
	if w := d.wordsFor(e); top && e.Values == graph.Numbers && len(w.nouns) > 0 && d.chance(0.2) {
		return d.say("{{what are|list|show|give me} the|} top $1 $2 {by|by|ranked by|in terms of} $3", size, d.describe(s, ""), pick(d.dice, w.nouns))
	}
	adjective, c := d.extreme(e, top, "")
	return d.askFirstFew(s, size, adjective, c)
}

// size limits the query to the first few of a set, and returns their number in words.
func (d *draft) size(s *set) string {
	d.query.Target, d.query.Limit = s.term, pick(d.dice, []int{2, 3, 3, 3, 4, 5, 5, 5, 5, 6, 7, 8, 10, 10, 10, 12, 15, 20})
	return d.spelt(float64(d.query.Limit), true)
}

func (d *draft) askFirstFew(s *set, size, adjective string, c clause) string {
	if adjective == "" && s.noun != "" && d.chance(0.35) {
		return d.say("{which|what} $1 $2 $3?", size, d.modified(inflect(s.noun, true), s.clauses, true, s.person), d.predicate(c, true))
	}
	phrase := d.ranked(s, d.say("{top||} $1", size), adjective, c)
	switch roll := d.Float64(); {
	case roll < 0.4:
		return d.whatIs(s, phrase)
	case roll < 0.6:
		return strings.TrimPrefix(phrase, "the ")
	}
	return d.say(askForMany, phrase)
}
