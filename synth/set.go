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
	class   *class     // the class that the noun names, or nil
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
	if e.inverse {
		s.person = to.person || len(to.classes) == 0 && slices.Contains(s.words.subjects, "person")
	} else {
		s.person = either(s.words.wh == "who", to.person || len(to.classes) == 0, to.person && e.wording == nil)
	}
	return s
}

// hop follows an edge to the set that holds the given node.
func (d *draft) hop(from *set, e edge, to *node) *set {
	s := d.reach(from, e, to)
	roles := either(e.inverse, s.words.nouns, s.words.inverseNouns)
	if len(roles) > 0 && from.noun == "" && len(from.clauses) == 1 && !from.clauses[0].gap && from.clauses[0].inner == nil &&
		!from.other && d.chance(either(from.isRole() || !e.inverse, 0.08, 0.45)) {
		s.clauses = []clause{{role: pick(d.dice, roles), owns: true, inner: &from.clauses[0], wh: either(from.person, "who", "")}}
		return s
	}
	other := d.nounPhrase(from)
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
		if noun == "" && !s.edge.inverse && s.edge.Values == graph.Entities && len(s.clauses) > 0 && s.clauses[0].role == "" {
			noun = pick(d.dice, s.words.nouns)
		}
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
	s.class = c
	d.restrict(s.term, c)
	return true
}

// isRole reports whether the set is said as "the capital of Peru".
func (s *set) isRole() bool { return s.noun == "" && len(s.clauses) > 0 && s.clauses[0].isRole() }

// ofClass returns all of the members of one of the classes of a node that has the edge, or nil.
func (d *draft) ofClass(n *node, e edge) *set {
	if n == nil {
		return nil
	}
	s := &set{term: d.variable(), member: n, many: true, person: n.person, edge: e.back(), words: d.wordsFor(e)}
	if d.classify(s); s.class == nil {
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
	if !s.isRole() && (!s.person || d.chance(0.75)) && !d.classify(s) && !s.person {
		d.failed = d.failed || d.chance(0.7) // people seldom ask about "the things that"
	}
	return nounPhrase{text: d.describe(s, either(s.many, "{the|the|}", "{the|the|the|the|a}")), plural: s.many, person: s.person}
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
	case len(s.clauses) > 0 && s.clauses[0].gap && s.clauses[0].wh != "":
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
