package kb

import (
	"cmp"
	"maps"
	"slices"

	"karl/query"
)

// naive evaluates queries bottom-up, as SPARQL's algebra defines them, over a list of triples.
type naive [][3]query.Term

type solution map[query.Term]query.Term

func (s solution) get(t query.Term) query.Term {
	if t.IsVar() {
		return s[t]
	}
	return t
}

func merge(left, right []solution) []solution {
	var joined []solution
	for _, a := range left {
	next:
		for _, b := range right {
			for v, t := range b {
				if old, ok := a[v]; ok && old != t {
					continue next
				}
			}
			both := maps.Clone(a)
			maps.Copy(both, b)
			joined = append(joined, both)
		}
	}
	return joined
}

// memberships returns the triples of a/rdfs:subClassOf*.
func (g naive) memberships() naive {
	found := slices.DeleteFunc(slices.Clone(g), func(t [3]query.Term) bool { return t[1].Value != query.Type })
	for i := 0; i < len(found); i++ {
		for _, t := range g {
			next := [3]query.Term{found[i][0], found[i][1], t[2]}
			if t[0] == found[i][2] && t[1].Value == query.SubClassOf && !slices.Contains(found, next) {
				found = append(found, next)
			}
		}
	}
	return found
}

func sameConstant(a, b query.Term) bool {
	x, aIsNumber := plainNumber(a)
	y, bIsNumber := plainNumber(b)
	return a == b || aIsNumber && bIsNumber && x == y
}

func (g naive) match(p query.Pattern) []solution {
	if p.Subclasses {
		g = g.memberships()
	}
	var found []solution
next:
	for _, triple := range g {
		s := solution{}
		for i, t := range [...]query.Term{p.S, p.P, p.O} {
			switch old, seen := s[t]; {
			case seen && old != triple[i], !t.IsVar() && !sameConstant(t, triple[i]):
				continue next
			case t.IsVar():
				s[t] = triple[i]
			}
		}
		found = append(found, s)
	}
	return found
}

// solve evaluates a group with some variables substituted, as NOT EXISTS does.
func (g naive) solve(group query.Group, given solution) []solution {
	all := []solution{given}
	for _, v := range group.Values {
		var rows []solution
		for _, t := range v.Terms {
			rows = append(rows, solution{v.Var: t})
		}
		all = merge(all, rows)
	}
	for _, p := range group.Patterns {
		all = merge(all, g.match(p))
	}
	for _, sides := range group.Unions {
		var rows []solution
		for _, side := range sides {
			rows = append(rows, g.solve(side, given)...)
		}
		all = merge(all, rows)
	}
	return slices.DeleteFunc(all, func(s solution) bool {
		return !s.passes(query.And(group.Filters)) ||
			slices.ContainsFunc(group.NotExists, func(absent query.Group) bool { return len(g.solve(absent, s)) > 0 })
	})
}

func (s solution) read(o query.Operand) value {
	if s.get(o.Term).IsZero() {
		return value{}
	}
	return readValue(s.get(o.Term), o.As)
}

func (s solution) passes(e query.Expr) bool {
	switch e := e.(type) {
	case query.And:
		return !slices.ContainsFunc(e, func(e query.Expr) bool { return !s.passes(e) })
	case query.Or:
		return slices.ContainsFunc(e, s.passes)
	}
	c := e.(query.Compare)
	return s.read(c.Left).holds(c.Op, s.read(c.Right))
}

func distinct(solutions []solution, v query.Term) []query.Term {
	var terms []query.Term
	for _, s := range solutions {
		if t := s.get(v); !t.IsZero() && !slices.Contains(terms, t) {
			terms = append(terms, t)
		}
	}
	return terms
}

// selected returns all of the values that a query selects, in its order, and in ties by the given one.
func (g naive) selected(q *query.Query, tie func(a, b query.Term) int) []query.Term {
	all := g.solve(q.Where, solution{})
	count := func(s solution, counted query.Term) int {
		return len(distinct(merge([]solution{{q.Target: s[q.Target]}}, slices.DeleteFunc(slices.Clone(all),
			func(other solution) bool { return other[q.Target].IsZero() })), counted))
	}
	type row struct {
		solution
		key value
	}
	var rows []row
	for _, s := range all {
		r := row{solution: s}
		switch {
		case q.Having != nil && !satisfies(count(s, q.Having.Counted)-q.Having.N, q.Having.Op):
			continue
		case q.Order != nil && q.Order.Count:
			r.key = value{sort: numberValue, number: float64(count(s, q.Order.By.Term))}
		case q.Order != nil:
			r.key = s.read(q.Order.By)
		}
		rows = append(rows, r)
	}
	slices.SortFunc(rows, func(a, b row) int {
		return cmp.Or(a.key.rank(b.key, q.Order != nil && q.Order.Descending), tie(a.get(q.Target), b.get(q.Target)))
	})
	all = nil
	for _, r := range rows {
		all = append(all, r.solution)
	}
	return distinct(all, q.Target)
}
