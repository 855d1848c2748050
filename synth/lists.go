package synth

import (
	"slices"
	"strings"

	"karl/graph"
	"karl/query"
)

// Each kind of question is a method of draft that fills in the query and returns the sentence,
// or nothing when the facts that it drew do not suit.

func (d *draft) oneHop() string { return d.ask(d.start(0.36, anyEdge)) }

func (d *draft) twoHops() string { return d.ask(d.advance(d.middle(), 0.25, anyEdge)) }

func (d *draft) threeHops() string {
	if d.chance(d.roundTrips()) {
		return d.ask(d.advance(d.sharing(), 0.15, anyEdge))
	}
	return d.ask(d.advance(d.narrow(d.advance(d.middle(), 0.2, direct)), 0.15, anyEdge))
}

// roundTrips is the share of long chains that go out and back along one relation. Small graphs have few other chains.
func (d *draft) roundTrips() float64 { return either(len(d.links) < 100, 0.5, 0.12) }

// middle returns a set one hop from a name that is worth asking more about.
func (d *draft) middle() *set { return d.narrow(d.start(0.38, toEntity)) }

// narrow drops most of the sets that are too large for a person to go on from.
func (d *draft) narrow(s *set) *set {
	if s == nil || len(d.neighbours(s.from.member, s.edge)) == maxFan && d.chance(0.75) {
		return nil
	}
	return s
}

// sharing returns the things that have a relation's value in common with a named one, or nil.
func (d *draft) sharing() *set {
	from, e, shared := d.fact(0.3, toNameable)
	if shared == nil || from.Term.Kind != query.KindIRI {
		return nil
	}
	peer := pick(d.dice, d.neighbours(shared, e.back()))
	if peer == nil || peer == from {
		return nil
	}
	first := d.named(from)
	middle := d.hop(first, e, shared)
	w, name := middle.words, first.name.text
	var s *set
	if d.chance(0.35) {
		s = d.hop(middle, e.back(), d.load(peer))
		s.other = d.chance(0.7)
	} else {
		s = d.reach(middle, e.back(), d.load(peer))
		s.clauses = []clause{d.sameAs(e, w, name)}
		s.other = d.chance(0.3)
		d.coRole(s, e, w, first.name)
		if !s.isRole() && !s.person {
			d.classify(s)
		}
		s.words = &wording{subjects: s.words.subjects, objects: s.words.objects}
	}
	s.many = d.chance(0.9)
	d.filter(query.Operand{Term: s.term}, query.Ne, query.Operand{Term: from.Term})
	return s
}

// sameAs says that a set has the same value of an edge as the named thing.
func (d *draft) sameAs(e edge, w *wording, name string) clause {
	role := pick(d.dice, either(e.inverse, w.inverseNouns, w.nouns))
	kind := pick(d.dice, either(e.inverse, w.subjects, w.objects))
	kind = either(kind == "", either(w.wh == "who" && !e.inverse, "person", role), kind)
	c := d.clauseFor(e, w, nounPhrase{}, true)
	switch {
	case c.role == "" && kind != "" && (role == "" || d.chance(0.45)):
		c.other.text = d.say("{the same $1 as|the same $1 as|the same $2 as} $3", kind, inflect(kind, true), name)
		return c
	case role == "":
		d.failed = true
	case d.chance(0.5):
		return stated("share", d.say("{a $1|$2|the same $1|their $1} with $3", role, inflect(role, true), name))
	}
	return stated("have", d.say("{the same $1 as|the same $1 as|the same $1 as|a $1 in common with} $2", role, name))
}

// coRole may reword the people who share something with another as their "co-authors", or as doing it "with" them.
func (d *draft) coRole(s *set, e edge, w *wording, name nounPhrase) {
	if !e.inverse || w.wh != "who" || d.chance(0.4) {
		return
	}
	if c := d.clauseFor(e, w, nounPhrase{}, true); c.role == "" && c.verb != "be" {
		c.tail, _ = cutPreposition(c.tail)
		c.other.text = d.say("{with|together with|alongside} $1", name.text)
		s.clauses[0] = c
	} else if role := pick(d.dice, w.nouns); role != "" {
		s.clauses[0], s.other = clause{role: d.say("{co-|co-|fellow }$1", role), other: name}, false
	}
}

func (d *draft) shared() string { return d.ask(d.sharing()) }

// intersected returns the things that are linked to two named nodes, or nil.
func (d *draft) intersected() *set {
	s := d.start(0.8, toEntity)
	if s == nil || !d.alsoLinked(s) {
		return nil
	}
	return s
}

func (d *draft) severalEntities() string {
	if d.chance(0.15) {
		return d.ask(d.alternatives())
	}
	s := d.intersected()
	if d.chance(0.15) {
		s = d.advance(s, 0.1, anyEdge)
	}
	return d.ask(s)
}

// rival draws another node that has the edge, or nil.
func (d *draft) rival(n *node, e edge) *node {
	other := d.subject(e.link)
	if other != nil && e.inverse {
		other = pick(d.dice, d.neighbours(other, e.back()))
	}
	if other == n || !nameable(other) {
		return nil
	}
	return d.load(other)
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
		s := d.ofClass(n, e)
		return either(len(d.query.Where.Patterns) > 0, s, nil)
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

// negated returns a set less the things that have some link, or nil.
func (d *draft) negated() *set {
	s := d.start(0.85, toEntity)
	if s == nil {
		return nil
	}
	// Another member supplies the link, so that the negation removes something.
	peer := pick(d.dice, d.neighbours(s.from.member, s.edge))
	if peer == nil || peer == s.member {
		return nil
	}
	e, to := d.step(&set{member: peer, edge: s.edge, from: s.from}, 0.2, toNameable)
	if to == nil {
		return nil
	}
	s.many = true
	own := d.neighbours(s.member, e)
	if len(own) == 0 && d.chance(0.45) {
		d.exclude(s.term, e, d.variable())
		s.clauses = append(s.clauses, d.having(e, true))
		return s
	}
	if len(own) == maxFan || slices.Contains(own, to) || len(own) == 0 && d.chance(0.5) {
		return nil
	}
	d.exclude(s.term, e, to.Term)
	c := d.clauseFor(e, d.wordsFor(e), d.name(to), true)
	c.negated = true
	if c.verb == "be" && c.tail == "in" && d.chance(0.3) {
		c.tail, c.negated, c.compound = d.say("outside {of|}"), false, false
	}
	s.clauses = append(s.clauses, c)
	return s
}

// having says that a set has, or lacks, any value of an edge.
func (d *draft) having(e edge, lacks bool) clause {
	w := d.wordsFor(e)
	role := pick(d.dice, either(e.inverse, w.inverseNouns, w.nouns))
	if role == "" || d.chance(0.2) {
		c := d.clauseFor(e, w, nounPhrase{}, true)
		who := w.wh == "who" && !e.inverse
		c.other.text, c.negated = either(who, "anyone", "anything"), lacks
		if role == "" || c.role == "" && (who || e.inverse) {
			return c
		}
	}
	if lacks && d.chance(0.6) {
		return either(d.chance(0.85), stated("have", d.say("no {|||known|recorded} $1", role)), stated("lack", "a "+role))
	}
	c := stated("have", d.say("{a $1|a $1|any $2}", role, inflect(role, true)))
	c.negated = lacks
	return c
}

func (d *draft) negation() string {
	if d.chance(0.88) {
		return d.ask(d.negated())
	}
	n, e, _ := d.fact(0.2, direct)
	peer := d.ofClass(n, e)
	if peer == nil || len(d.query.Where.Patterns) == 0 {
		return ""
	}
	d.exclude(peer.term, e, d.variable())
	peer.clauses = []clause{d.having(e, true)}
	d.query.Target = peer.term
	if n.classes[0].Count > 5000 || len(d.run(&query.Query{Target: peer.term, Where: d.query.Where, Limit: 1})) == 0 {
		return ""
	}
	return d.ask(peer)
}

// withRelation asks for the things that have a relation at all.
func (d *draft) withRelation() string {
	s, e, _ := d.candidates(direct)
	if s == nil {
		return ""
	}
	d.connect(s.term, e, d.variable())
	s.clauses = append(s.clauses, d.having(e, false))
	return either(d.chance(0.8), d.ask, d.askCount)(s)
}

func (d *draft) apartFrom() string {
	s := d.start(0.55, direct)
	if s == nil {
		return ""
	}
	left := pick(d.dice, d.neighbours(s.from.member, s.edge))
	if left == nil || left == s.member {
		return ""
	}
	d.filter(query.Operand{Term: s.term}, query.Ne, query.Operand{Term: left.Term})
	s.except = d.say("{apart from|besides|other than|except|except for|aside from|excluding|not counting|in addition to} $1", d.name(left).text)
	s.other, s.many = d.chance(0.5) && !strings.HasPrefix(s.except, "other"), true
	return d.ask(s)
}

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

// keywords asks as one would a search engine.
func (d *draft) keywords() string {
	s := d.start(0.4, anyEdge)
	if s == nil {
		return ""
	}
	parts := []string{s.from.name.slot, d.keyword(s)}
	switch {
	case s.edge.inverse && d.classify(s):
		if s.words.compound && d.chance(0.6) {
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
			return either(rest == "" || d.chance(0.4), f.tail, rest)
		}
	}
	return inflect(pick(d.dice, slices.Concat(w.nouns, w.counted)), s.many && !s.edge.inverse)
}
