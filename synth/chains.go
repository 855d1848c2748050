package synth

import (
	"karl/query"
)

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
	if d.chance(0.5) {
		middle.clauses[0].also = d.chance(0.5)
		s = d.hop(middle, e.back(), d.load(peer))
		s.clauses[0].also = !middle.clauses[0].also && s.clauses[0].inner == nil && d.chance(0.4)
		s.other = !s.clauses[0].also && d.chance(0.6)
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
