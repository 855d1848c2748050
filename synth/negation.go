package synth

import (
	"slices"
	"strings"

	"karl/query"
)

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
	if peer == nil {
		return ""
	}
	d.exclude(peer.term, e, d.variable())
	peer.clauses = []clause{d.having(e, true)}
	d.query.Target = peer.term
	if peer.class.Count > 30_000 || len(d.run(&query.Query{Target: peer.term, Where: d.query.Where, Limit: 1})) == 0 {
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
