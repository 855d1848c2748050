package endpoint

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"karl/graph"
	"karl/query"
)

// The kinds of fact that the query "profiles" lists.
const (
	factOut   = "1"
	factIn    = "2"
	factClass = "3"
	factTyped = "4"
	factSize  = "5"
)

// readProfile reads a row of "profiles".
func (s *survey) readProfile(r row) (p graph.Profile) {
	members := map[string]int{}
	fields := strings.Fields(r["facts"].Value)
	for fact := range slices.Chunk(fields[:len(fields)/3*3], 3) {
		kind, term := fact[0], query.IRI(fact[2])
		n, _ := strconv.Atoi(fact[1])
		switch {
		case kind == factSize:
			p.Size = n
		case kind == factTyped:
			p.Typed = n
		case term.Value == "-" || !listed(term):
		case kind == factOut, kind == factIn:
			p.Edges = append(p.Edges, graph.Edge{Relation: term.Value, Inverse: kind == factIn, Count: n})
		case kind == factClass:
			// Even where entities are typed with their superclasses, a few lack some.
			for _, class := range append([]string{term.Value}, s.ancestors[term.Value]...) {
				members[class] = max(members[class], n)
			}
		}
	}
	for class, n := range members {
		p.Classes = append(p.Classes, graph.Membership{Class: class, Count: n})
	}
	p.Sampled = p.Size >= graph.MaxSample || r.int("seen") >= maxSolutions
	return p
}

// sortProfile puts the commonest edges and classes first.
func sortProfile(p graph.Profile) {
	direction := map[bool]int{true: 1}
	slices.SortFunc(p.Edges, func(a, b graph.Edge) int {
		return cmp.Or(b.Count-a.Count, strings.Compare(a.Relation, b.Relation), direction[a.Inverse]-direction[b.Inverse])
	})
	slices.SortFunc(p.Classes, func(a, b graph.Membership) int {
		return cmp.Or(b.Count-a.Count, strings.Compare(a.Class, b.Class))
	})
}
