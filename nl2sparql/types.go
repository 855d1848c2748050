package nl2sparql

import (
	"slices"

	"karl/graph"
	"karl/query"
	"karl/schema"
)

// Types are incomplete: most films in DBpedia are typed only as works, or not at all. So a class is taken loosely
// where there is evidence that the values without a type of their own belong to it.
const (
	minMembers = 3 // the members that a set needs to be such evidence, and how many for each value of a rival class
	maxRivals  = 4
)

// loosen decides whether a Class is loose, and reports whether that is only a guess, for want of any member.
func (g *guide) loosen(d *draft, s sight, a Action) (_ Action, guessed bool) {
	if !d.focus.IsVar() || s.set.Size == 0 {
		return a, false
	}
	if a.Item.IRI == "" { // the graph has no such class
		a.Loose = s.set.Typed == 0
		return a, a.Loose
	}
	rivals, in, against := g.rivals(s.set, a.Item), members(s.set, a.Item.IRI), 0
	for _, rival := range rivals {
		against += members(s.set, rival.IRI)
	}
	open, implied := s.set.Size-in-against, g.implies(d, a.Item)
	guessed = !implied && in == 0 && against == 0
	if open > 0 && len(rivals) <= maxRivals && (implied || guessed || in >= minMembers*max(against, 1)) {
		a.Loose, a.Rivals = true, rivals
	}
	return a, guessed
}

// rivals returns the most general classes of a profile that are neither above nor below a class.
func (g *guide) rivals(p graph.Profile, class *schema.Item) (rivals []*schema.Item) {
	for _, m := range p.Classes {
		if other := g.catalog.Class(m.Class); other != nil && !g.catalog.Within(other.IRI, class.IRI) && !g.catalog.Within(class.IRI, other.IRI) {
			rivals = append(rivals, other)
		}
	}
	return slices.DeleteFunc(slices.Clone(rivals), func(rival *schema.Item) bool {
		return slices.ContainsFunc(rivals, func(other *schema.Item) bool {
			return g.catalog.Within(rival.IRI, other.IRI) && !g.catalog.Within(other.IRI, rival.IRI)
		})
	})
}

// implies reports whether the declared domain or range of a relation on the current set lies within a class.
func (g *guide) implies(d *draft, class *schema.Item) bool {
	return slices.ContainsFunc(d.where.Patterns, func(p query.Pattern) bool {
		r := g.relations[p.P.Value]
		return r != nil && (p.S == d.focus && g.catalog.Within(r.Domain, class.IRI) || p.O == d.focus && g.catalog.Within(r.Range, class.IRI))
	})
}
