package synth

import "karl/query"

// Each kind of question is a method of draft that fills in the query and returns the sentence,
// or nothing when the facts that it drew do not suit.

func (d *draft) oneHop() string { return d.ask(d.start(0.36, anyEdge)) }

// intersected returns the things that are linked to two named nodes, or nil.
func (d *draft) intersected() *set {
	s := d.start(0.8, toEntity)
	if s == nil || !d.alsoLinked(s) {
		return nil
	}
	return s
}

func (d *draft) severalEntities() string {
	if d.chance(0.22) {
		return d.ask(d.alternatives())
	}
	s := d.intersected()
	if d.chance(0.15) {
		s = d.advance(s, 0.1, anyEdge)
	}
	return d.ask(s)
}

// pair returns the set of two named nodes, joined by a word.
func (d *draft) pair(a, b *node, joiner string) *set {
	s := &set{term: d.variable(), member: a, person: a.person}
	s.name.text = d.say("$1 $2 $3", d.name(a).text, joiner, d.name(b).text)
	d.query.Where.Values = append(d.query.Where.Values, query.Values{Var: s.term, Terms: []query.Term{a.Term, b.Term}})
	return s
}

// alternatives returns the things that are linked to either of two named nodes, or nil.
func (d *draft) alternatives() *set {
	from, e, to := d.fact(0.8, direct)
	if to == nil {
		return nil
	}
	other := d.rival(from, e)
	if other == nil {
		return nil
	}
	both := d.pair(from, other, "or")
	both.name.text = d.say("{either||} $1", both.name.text)
	return d.hop(both, e, to)
}

// typed returns the things of a class, most often those linked to a named node, or nil.
func (d *draft) typed() *set {
	if d.chance(0.07) {
		n, e, _ := d.fact(0, anyEdge)
		return d.ofClass(n, e)
	}
	s := d.start(0.88, toEntity)
	if s == nil || s.isRole() && d.chance(0.85) || !d.classify(s) {
		return nil
	}
	s.many = d.chance(0.92)
	return s
}

func (d *draft) typedList() string { return d.ask(d.typed()) }

func (d *draft) count() string {
	switch roll := d.Float64(); {
	case roll < 0.3:
		return d.askCount(d.typed())
	case roll < 0.65:
		return d.askCount(d.start(0.5, toEntity))
	case roll < 0.78:
		return d.askCount(d.advance(d.middle(), 0.5, direct))
	case roll < 0.86:
		return d.askCount(d.intersected())
	case roll < 0.89:
		return d.askCount(d.sharing())
	case roll < 0.92:
		return d.askCount(d.negated())
	}
	return d.askCount(d.compared(toMeasure))
}

// describeEntity asks what one entity is. Its query selects that entity.
func (d *draft) describeEntity() string {
	n, _, _ := d.fact(0.5, direct)
	if n == nil {
		return ""
	}
	d.query.Target = d.variable()
	d.query.Where.Values = []query.Values{{Var: d.query.Target, Terms: []query.Term{n.Term}}}
	name := d.name(n)
	wh := either(n.person, "who", "what")
	return d.say("{"+wh+" {is|is|was} $1?|"+wh+" {is|is|was} $1?|$2|$2{?|}|{tell me|tell me more|tell me something|what do you know|what can you tell me} about $1|"+
		"{describe $1.|{info|information|facts|details} {on|about} $1|"+wh+" exactly is $1?|{look up|show me|search for|find} $1|"+
		"give me {an overview|a summary|a description} of $1.|do you know "+wh+" $1 is?|have you heard of $1?|I want to know about $1.}}", name.text, name.slot)
}
