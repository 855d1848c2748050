package endpoint

import (
	"fmt"
	"slices"
	"strconv"

	"karl/query"
)

// renamer returns a function that names the variable target ?x, and other variables and blank nodes ?v1, ?v2 and so on.
func renamer(target query.Term) func(query.Term) query.Term {
	names := map[query.Term]query.Term{}
	if target.IsVar() {
		names[target] = query.Var("x")
	}
	return func(t query.Term) query.Term {
		if !t.IsVar() && t.Kind != query.KindBlank {
			return t
		}
		if names[t].IsZero() {
			names[t] = query.Var("v" + strconv.Itoa(len(names)))
		}
		return names[t]
	}
}

// plain returns a group with the same solutions as g, without the two forms that Virtuoso gets wrong: it loses
// solutions of a/rdfs:subClassOf*, so the subclasses are listed, and it ignores NOT EXISTS in an otherwise empty group.
// It reuses g's memory.
func (s *survey) plain(g query.Group) query.Group {
	if !s.virtuoso {
		return g
	}
	fresh := 0
	var visit func(g *query.Group)
	visit = func(g *query.Group) {
		choose := func(among terms) query.Term {
			fresh++
			variable := query.Var(fmt.Sprint("any", fresh))
			g.Values = append(g.Values, query.Values{Var: variable, Terms: among})
			return variable
		}
		for i := range g.Patterns {
			if p := &g.Patterns[i]; p.Subclasses && s.ontology[p.O.Value] {
				p.Subclasses = false
				if classes := s.withDescendants(p.O.Value); len(classes) > 1 {
					p.O = choose(classes)
				}
			}
		}
		if len(g.Values)+len(g.Patterns)+len(g.Unions) == 0 {
			choose(iris(query.RDF+"first", query.RDF+"rest"))
		}
		for _, groups := range append(slices.Clip(g.Unions), g.NotExists) {
			for i := range groups {
				visit(&groups[i])
			}
		}
	}
	visit(&g)
	return g
}

// needsPlain reports whether plain could change the solutions that Virtuoso finds for g.
func needsPlain(g query.Group) bool {
	return len(g.Patterns) == 0 || slices.ContainsFunc(slices.Collect(g.AllPatterns()), func(p query.Pattern) bool { return p.Subclasses })
}

func (s *survey) withDescendants(class string) terms {
	classes := iris(class)
	for _, c := range s.schema.Classes {
		if slices.Contains(s.ancestors[c.IRI], class) {
			classes = append(classes, query.IRI(c.IRI))
		}
	}
	return classes
}
