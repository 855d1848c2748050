package synth

import (
	"slices"
	"strconv"
	"strings"

	"karl/query"
)

// yesNo asks a question whose answer on the graph is d.truth.
func (d *draft) yesNo() string {
	forms := []func() string{
		d.isLinked, d.isLinked, d.isLinked, d.isLinked, d.isLinked, d.isLinked, d.isLinked, d.isLinked, d.isLinked,
		d.isLinkedAfterHop, d.isLinkedAfterHop, d.isOfClass, d.isOfClass, d.hasRelation, d.isBeyond, d.isBeyond,
		d.isLinkedAndOfClass, d.anyExist, d.haveInCommon,
	}
	text := pick(d.dice, forms)()
	if text == "" || d.failed {
		return ""
	}
	d.query.Form = query.Ask
	if answer := d.run(&d.query); len(answer) != 1 || answer[0].Term.Value != strconv.FormatBool(d.truth) {
		return ""
	}
	return text
}

func (d *draft) isLinked() string {
	from, e, to := d.fact(0, toNameable)
	if to == nil {
		return ""
	}
	return d.claim(d.named(from), e, to)
}

func (d *draft) isLinkedAfterHop() string {
	s := d.narrow(d.start(0.2, direct))
	if s == nil {
		return ""
	}
	e, to := d.step(s, 0.1, toNameable)
	if to == nil {
		return ""
	}
	s.many = false
	return d.claim(s, e, to)
}

// claim asks whether a set is linked to a node or, for a false question, to a plausible other one.
func (d *draft) claim(s *set, e edge, to *node) string {
	if !d.truth {
		if to = d.peer(to, e.back()); to == nil {
			return ""
		}
	}
	d.connect(s.term, e, to.Term)
	return d.whether(d.nounPhrase(s), e, d.name(to))
}

// whichOfTwo offers the right value and a wrong one: "Was X born in Ulm or Bern?"
func (d *draft) whichOfTwo() string {
	from, e, right := d.fact(0.1, direct)
	if right == nil {
		return ""
	}
	wrong := d.peer(right, e.back())
	if wrong == nil {
		return ""
	}
	options := []*node{right, wrong}
	first := d.IntN(2)
	both := d.pair(options[first], options[1-first], "or")
	d.connect(from.Term, e, both.term)
	d.query.Target = both.term
	return d.whether(d.name(from), e, both.name)
}

// whether asks if an edge leads from a subject to an object.
func (d *draft) whether(subject nounPhrase, e edge, object nounPhrase) string {
	w := d.wordsFor(e)
	if e.inverse {
		subject, object, e = object, subject, e.back()
	}
	if idiom := pick(d.dice, w.idioms); strings.Contains(idiom, "$S") && strings.Contains(idiom, "$O") {
		return d.say(strings.NewReplacer("$S", "$1", "$O", "$2").Replace(idiom), subject.text, object.text)
	}
	if w.compound && object.named != nil && d.chance(0.3) && d.demonym(object) {
		return d.confirm(subject, stated("be", object.slot))
	}
	c := d.clauseFor(e.back(), w, subject, false)
	switch {
	case c.gap:
		c.gap, c.other = false, object
		return d.confirm(subject, c)
	case c.isRole() && d.chance(0.3):
		return d.confirm(nounPhrase{text: d.role(c, false, "the")}, stated("be", object.text))
	case c.isRole() && d.chance(0.15):
		return d.confirm(subject, clause{role: c.role, owns: true, other: object})
	}
	return d.confirm(object, c)
}

// confirm asks whether a clause without a gap is true of a subject.
func (d *draft) confirm(subject nounPhrase, c clause) string {
	c = d.framed(c, subject.plural)
	aux, rest := c.auxiliary(subject.plural)
	switch roll := d.Float64(); {
	case roll < 0.8:
		return d.say("$1 $2 $3 $4 $5", aux, subject.text, either(d.chance(0.05), d.say("{really|actually}"), either(c.past && d.chance(0.05), "ever", "")), rest, c.other.text) + "?"
	case roll < 0.91:
		return d.say("{is it {true|correct|the case} that $1 $2?|{do you know|can you tell me|can you check} {if|whether} $1 $2?|"+
			"{tell me|check|I wonder} {if|whether} $1 $2.|true or false: $1 $2.}", subject.text, d.predicate(c, subject.plural))
	}
	pronoun := either(subject.plural, "they", "it")
	if subject.person && !subject.plural {
		pronoun = d.say("{he|she}")
	}
	return d.say("$1 $2{, right|, correct|, $3n't $4|, yes or no|, is that right}?", subject.text, d.predicate(c, subject.plural), aux, pronoun)
}

func (d *draft) isOfClass() string {
	n, e, _ := d.fact(0.3, direct)
	if n == nil {
		return ""
	}
	model := n
	if !d.truth {
		if model = d.rival(n, e); d.chance(0.4) {
			model, _, _ = d.fact(0.3, direct)
		}
	}
	if model == nil {
		return ""
	}
	c := d.classOf(model)
	if c == nil || len(d.load(n).classes) == 0 {
		return ""
	}
	d.restrict(n.Term, c)
	name := d.name(n)
	name.text = name.slot
	return d.confirm(name, clause{frame: frame{verb: "be", past: n.person && d.chance(0.4)}, other: nounPhrase{text: "a " + pick(d.dice, c.nouns)}})
}

func (d *draft) hasRelation() string {
	n, e, _ := d.fact(0.2, direct)
	if n == nil {
		return ""
	}
	if !d.truth {
		// A thing that has another of this one's edges is of a kind that might have this edge too.
		similar := pick(d.dice, d.load(n).edges)
		if similar.link == nil {
			return ""
		}
		if n = d.peer(n, similar); n == nil || slices.Contains(n.edges, e) {
			return ""
		}
	}
	d.connect(n.Term, e, d.variable())
	return d.confirm(d.name(n), d.having(e, false))
}

// isBeyond asks whether a number or a date is beyond a constant, or beyond another thing's.
func (d *draft) isBeyond() string {
	n, e, value := d.fact(0, toMeasure)
	if n == nil {
		return ""
	}
	name := d.name(n)
	if d.chance(0.55) {
		return d.confirm(name, d.thanConstant(n.Term, e, value, d.truth))
	}
	other := d.peer(n, e)
	if other == nil {
		return ""
	}
	c, distinct := d.thanEntity(n.Term, e, value, other, d.truth)
	return either(distinct, d.confirm(name, c), "")
}

// isLinkedAndOfClass asks "Is X a Swedish band?"
func (d *draft) isLinkedAndOfClass() string {
	n, e, to := d.fact(0, direct)
	if n != nil && !d.truth {
		to = d.peer(to, e.back())
	}
	if to == nil {
		return ""
	}
	c := d.classOf(n)
	if c == nil {
		return ""
	}
	d.restrict(n.Term, c)
	d.connect(n.Term, e, to.Term)
	name := d.name(n)
	name.text = name.slot
	said := d.clauseFor(e, d.wordsFor(e), d.name(to), false)
	return d.confirm(name, stated("be", "a "+d.modified(pick(d.dice, c.nouns), []clause{said}, false, n.person)))
}

// anyExist asks "Are there any lakes in X?"
func (d *draft) anyExist() string {
	from, e, to := d.fact(1, direct)
	if from != nil && !d.truth {
		from = d.peer(from, e)
	}
	if from == nil {
		return ""
	}
	s := d.hop(d.named(from), e, to)
	if s.isRole() || !d.classify(s) {
		return ""
	}
	s.many = d.chance(0.6)
	return d.say(either(s.many, "{are|are|were} there $1?", "{is|is|was} there $1?"), d.describe(s, either(s.many, "{any|any|}", "{a|a|any}")))
}

// haveInCommon asks "Were X and Y born in the same city?"
func (d *draft) haveInCommon() string {
	a, e, shared := d.fact(0.15, direct)
	if a == nil {
		return ""
	}
	b := either(d.truth, pick(d.dice, d.neighbours(shared, e.back())), d.peer(a, e))
	if b == nil {
		return ""
	}
	v := d.variable()
	d.connect(a.Term, e, v)
	d.connect(b.Term, e, v)
	first, second := d.name(a), d.name(b)
	c := d.sameAs(e, d.wordsFor(e), second.text)
	if both, ok := strings.CutSuffix(c.other.text, " as "+second.text); ok && d.chance(0.65) {
		c.other.text = both
		return d.confirm(nounPhrase{text: first.text + " and " + second.text, plural: true}, c)
	}
	return d.confirm(first, c)
}
