package synth

import (
	"math"
	"slices"
	"strings"

	"karl/graph"
	"karl/query"
)

// set is the things that a question has reached so far, as a term of the query and in words.
// It is built around one member, so it is never empty.
type set struct {
	term    query.Term
	member  *node
	name    nounPhrase // set when the things are named
	noun    string     // the kind of thing, in the singular, or empty
	clauses []clause
	many    bool
	person  bool
	other   bool   // said with "other" or "else"
	except  string // a closing "apart from X"
	from    *set   // the set before the last hop, or nil
	edge    edge   // the last hop
	words   *wording
	hops    int
}

// A test says whether an edge suits a question.
type test func(edge) bool

func anyEdge(edge) bool    { return true }
func toEntity(e edge) bool { return e.Values == graph.Entities || e.inverse && e.Values == graph.Texts }
func toNameable(e edge) bool {
	return e.via == "" && (e.Values == graph.Entities || e.Values == graph.Texts)
}
func direct(e edge) bool    { return e.via == "" && e.Values == graph.Entities }
func toNumber(e edge) bool  { return e.via == "" && !e.inverse && e.Values == graph.Numbers && !e.code }
func toDate(e edge) bool    { return e.via == "" && !e.inverse && e.Values == graph.Dates }
func toMeasure(e edge) bool { return toNumber(e) || toDate(e) }

// appeal is how likely a person is to ask along an edge.
func (d *draft) appeal(e edge) float64 {
	switch {
	case e.inverse && (e.Values == graph.Numbers || e.Values == graph.Dates):
		return 0
	case e.wording != nil && !d.general:
		return e.weight * either(e.inverse && e.Values == graph.Texts && !e.compound && e.wh == "", 0.3, 1)
	case d.general || len(d.lexicon.relations) == 0:
		return either(e.inverse && e.Values == graph.Texts, 0.3, 1) * either(e.wording == nil && strings.HasPrefix(e.IRI, query.DBP), 0.4, 1)
	}
	return 0
}

func (d *draft) wordsFor(e edge) *wording {
	if e.wording == nil || d.general && d.chance(0.8) {
		return e.plain
	}
	return e.wording
}

// fact draws a node, one of its edges and the node at the far end. The edge is inverse with the given probability.
func (d *draft) fact(inverse float64, suits test) (from *node, e edge, to *node) {
	backwards := d.chance(inverse)
	l := weighted(d.dice, d.links, func(l *link) float64 {
		if e := (edge{l, backwards}); suits(e) {
			return l.share * d.appeal(e)
		}
		return 0
	})
	if l != nil {
		if from = d.subject(l); from != nil {
			to = pick(d.dice, d.neighbours(from, edge{link: l}))
		}
	}
	if to == nil || to == from || d.doubtful(from, edge{link: l}, to) && d.chance(0.85) {
		return nil, edge{}, nil
	}
	if backwards {
		from, to = to, from
	}
	return from, edge{l, backwards}, d.load(to)
}

// step draws an edge of a set's member, other than the one it came by, and a node at its far end, which may be nil.
func (d *draft) step(s *set, inverse float64, suits test) (edge, *node) {
	e := weighted(d.dice, d.load(s.member).edges, func(e edge) float64 {
		if !suits(e) || e.undoes(s.edge) || e.via != "" && s.hops > 1 {
			return 0
		}
		return d.appeal(e) * either(e.inverse, inverse, 1) * either(strings.HasPrefix(e.IRI, query.DBP), 0.2, 1)
	})
	if e.link == nil {
		return e, nil
	}
	to := pick(d.dice, d.neighbours(s.member, e))
	if to == nil || to == s.member || s.from != nil && to == s.from.member || d.doubtful(s.member, e, to) && d.chance(0.9) {
		return e, nil
	}
	return e, d.load(to)
}

// named returns the set of one node.
func (d *draft) named(n *node) *set {
	return &set{term: n.Term, member: n, name: d.name(n), person: n.person}
}

// start returns the set one hop from a named node, or nil.
func (d *draft) start(inverse float64, suits test) *set {
	from, e, to := d.fact(inverse, suits)
	if to == nil {
		return nil
	}
	return d.hop(d.named(from), e, to)
}

// advance returns the set one hop on, or nil.
func (d *draft) advance(s *set, inverse float64, suits test) *set {
	if s == nil {
		return nil
	}
	e, to := d.step(s, inverse, suits)
	if to == nil {
		return nil
	}
	return d.hop(s, e, to)
}

// reach adds a hop to the query, and leaves its wording to the caller.
func (d *draft) reach(from *set, e edge, to *node) *set {
	s := &set{term: d.variable(), member: to, from: from, edge: e, words: d.wordsFor(e), hops: from.hops + either(e.via == "", 1, 2)}
	d.failed = d.failed || s.hops > 3
	d.connect(from.term, e, s.term)
	several := len(d.neighbours(from.member, e)) > 1 || from.many && d.chance(0.6)
	s.many = d.chance(either(e.inverse, either(several, 0.88, 0.55), either(several, 0.6, 0.06)))
	s.person = to.person || !e.inverse && s.words.wh == "who" && len(to.classes) == 0 || e.inverse && slices.Contains(s.words.subjects, "person")
	return s
}

// hop follows an edge to the set that holds the given node.
func (d *draft) hop(from *set, e edge, to *node) *set {
	other := d.nounPhrase(from)
	s := d.reach(from, e, to)
	s.clauses = []clause{d.clauseFor(e.back(), s.words, other, false)}
	return s
}

// classOf draws a class of a node, favouring the specific ones, or returns nil.
func (d *draft) classOf(n *node) *class {
	return weighted(d.dice, d.load(n).classes, func(c *class) float64 {
		if !c.listed && len(d.lexicon.classes) > 0 && (!d.general || c.Count > 50_000) {
			return 0
		}
		return math.Pow(float64(c.Count+1000), -0.8)
	})
}

func (d *draft) restrict(t query.Term, c *class) {
	d.query.Where.Patterns = append(d.query.Where.Patterns,
		query.Pattern{S: t, P: query.IRI(query.Type), O: query.IRI(c.IRI), Subclasses: c.Implicit})
}

// classify gives a set a noun, where it can. A noun that names a class of the set's member also restricts the query.
func (d *draft) classify(s *set) bool {
	if s.noun != "" {
		return true
	}
	c := d.classOf(s.member)
	if s.words != nil && (c == nil || d.chance(0.5)) {
		noun := pick(d.dice, either(s.edge.inverse, s.words.subjects, s.words.objects))
		i := slices.IndexFunc(s.member.classes, func(c *class) bool { return slices.Contains(c.nouns, noun) })
		if i >= 0 {
			s.noun, c = noun, s.member.classes[i]
		} else if noun != "" && (c == nil || !d.classNouns[noun]) {
			s.noun = noun
			return true
		}
	}
	if c == nil {
		return false
	}
	if s.noun == "" {
		s.noun = c.nouns[min(d.IntN(len(c.nouns)), d.IntN(len(c.nouns)+1))]
	}
	d.restrict(s.term, c)
	return true
}

// isRole reports whether the set is said as "the capital of Peru".
func (s *set) isRole() bool { return s.noun == "" && len(s.clauses) > 0 && s.clauses[0].isRole() }

// ofClass returns all of the members of one of a node's classes, or nil. In a graph without classes, it returns all
// of the things that have the edge, which the caller then adds.
func (d *draft) ofClass(n *node, e edge) *set {
	if n == nil {
		return nil
	}
	s := &set{term: d.variable(), member: n, many: true, person: n.person, edge: e.back(), words: d.wordsFor(e)}
	if !d.classify(s) {
		return nil
	}
	s.edge = edge{}
	return s
}

// nounPhrase words a set for use inside a sentence.
func (d *draft) nounPhrase(s *set) nounPhrase {
	if s.name.text != "" {
		return s.name
	}
	if !s.isRole() && d.chance(0.92) {
		d.classify(s)
	}
	return nounPhrase{text: d.describe(s, either(s.many, "{the|the|}", "{the|the|the|the|a}")), plural: s.many}
}

// describe words a set after one of the determiners in a pattern.
func (d *draft) describe(s *set, determiner string) string {
	other := either(s.other, " other", "")
	if s.isRole() {
		first := s.clauses[0]
		first.role = strings.TrimSpace(other + " " + first.role)
		return d.say("$1 $2 $3", d.role(first, s.many, determiner), d.modified("", s.clauses[1:], s.many, s.person), s.except)
	}
	noun := inflect(s.noun, s.many)
	switch {
	case noun != "":
	case s.person:
		noun = inflect("person", s.many)
	case len(s.clauses) > 0 && s.clauses[0].wh != "":
		noun = inflect(either(s.clauses[0].wh == "where", "place", "date"), s.many)
	default:
		noun = inflect(d.say("{thing|one|item}"), s.many)
	}
	return d.say(determiner+other+" $1 $2", d.modified(noun, s.clauses, s.many, s.person), s.except)
}

// alsoLinked narrows a set to the things that are linked to one more named node.
func (d *draft) alsoLinked(s *set) bool {
	e, to := d.step(s, 0.12, toNameable)
	if s.from != nil && s.from.name.named != nil && toNameable(s.edge) && d.chance(0.3) {
		e = s.edge.back()
		to = pick(d.dice, d.neighbours(s.member, e))
	}
	if to == nil || s.from != nil && to == s.from.member {
		return false
	}
	d.connect(s.term, e, to.Term)
	name := d.name(to)
	if e == s.edge.back() && len(s.clauses) == 1 && s.from.name.named != nil && d.chance(0.85) {
		c := &s.clauses[0]
		c.other = nounPhrase{text: d.say("{both|both|} $1 and $2", c.other.text, name.text), plural: true}
		c.compound = false
		return true
	}
	s.clauses = append(s.clauses, d.clauseFor(e, d.wordsFor(e), name, true))
	return true
}
