package vectorspace

import (
	"slices"

	"karl/query"
)

// Query returns the vector of q's answer variable or, for ASK, the sum of its patterns' terms.
// Only the triple patterns and the outer VALUES count: filters, order and negation have no vector.
func (s *Space) Query(q *query.Query) Vector {
	patterns := slices.Collect(q.Where.AllPatterns())
	e := equations{s, patterns, map[query.Term]Vector{}}
	for _, values := range q.Where.Values {
		e.known[values.Var] = s.sum(values.Terms...)
	}
	if q.Form != query.Ask {
		return e.solve(q.Target)
	}
	sum := s.zero()
	for _, p := range patterns {
		sum.add(1, s.sum(p.S, p.P, p.O))
	}
	for _, values := range q.Where.Values {
		sum.add(1, e.known[values.Var])
	}
	return sum
}

func (s *Space) sum(terms ...query.Term) Vector {
	sum := s.zero()
	for _, t := range terms {
		sum.add(1, s.Term(t))
	}
	return sum
}

// equations reads each pattern as S + P − O = 0.
type equations struct {
	space  *Space
	unused []query.Pattern
	known  map[query.Term]Vector
}

var signs = [3]float32{1, 1, -1}

// solve returns the vector of t. For a variable it sums one estimate from each unused pattern that
// has it, after solving that pattern's other terms in the same way. A variable that leads to no
// known term is zero, so the relation that reaches it still counts.
func (e *equations) solve(t query.Term) Vector {
	if !t.IsVar() {
		return e.space.Term(t)
	}
	if v, ok := e.known[t]; ok {
		return v
	}
	var own [][3]query.Term
	e.unused = slices.DeleteFunc(e.unused, func(p query.Pattern) bool {
		terms := [3]query.Term{p.S, p.P, p.O}
		has := slices.Contains(terms[:], t)
		if has {
			own = append(own, terms)
		}
		return has
	})
	e.known[t] = e.space.zero() // for a cycle that comes back to t
	sum := e.space.zero()
	for _, terms := range own {
		place := slices.Index(terms[:], t)
		for i, other := range terms {
			if i != place {
				sum.add(-signs[place]*signs[i], e.solve(other))
			}
		}
	}
	e.known[t] = sum
	return sum
}
