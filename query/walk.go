package query

import (
	"iter"
	"slices"
)

// AllPatterns yields every triple pattern of g, those under UNION and NOT EXISTS too.
func (g Group) AllPatterns() iter.Seq[Pattern] {
	return func(yield func(Pattern) bool) { g.walk(yield) }
}

func (g Group) walk(yield func(Pattern) bool) bool {
	for _, p := range g.Patterns {
		if !yield(p) {
			return false
		}
	}
	for _, inner := range append(slices.Concat(g.Unions...), g.NotExists...) {
		if !inner.walk(yield) {
			return false
		}
	}
	return true
}

// Terms returns the distinct terms of q, variables included, in a fixed order.
func (q *Query) Terms() []Term {
	var terms []Term
	seen := map[Term]bool{}
	q.Map(func(t Term) Term {
		if !t.IsZero() && !seen[t] {
			seen[t] = true
			terms = append(terms, t)
		}
		return t
	})
	return terms
}

// variables returns the distinct variables of q.
func (q *Query) variables() []Term {
	return slices.DeleteFunc(q.Terms(), func(t Term) bool { return !t.IsVar() })
}

// Clone returns a copy that shares nothing with q. A nil query stays nil.
func (q *Query) Clone() *Query { return q.Map(unchanged) }

// Clone returns a copy that shares nothing with g.
func (g Group) Clone() Group { return g.Map(unchanged) }

func unchanged(t Term) Term { return t }

// Map returns a copy of q in which each term t is f(t). A nil query stays nil.
func (q *Query) Map(f func(Term) Term) *Query {
	if q == nil {
		return nil
	}
	c := *q
	if !q.Target.IsZero() {
		c.Target = f(q.Target)
	}
	c.Where = q.Where.Map(f)
	if q.Having != nil {
		c.Having = new(*q.Having)
		c.Having.Counted = f(q.Having.Counted)
	}
	if q.Order != nil {
		c.Order = new(*q.Order)
		c.Order.By.Term = f(q.Order.By.Term)
	}
	return &c
}

// Map returns a copy of g in which each term t is f(t).
func (g Group) Map(f func(Term) Term) Group {
	groups := func(gs []Group) []Group { return each(gs, func(g Group) Group { return g.Map(f) }) }
	return Group{
		Values:    each(g.Values, func(v Values) Values { return Values{f(v.Var), each(v.Terms, f)} }),
		Patterns:  each(g.Patterns, func(p Pattern) Pattern { return Pattern{f(p.S), f(p.P), f(p.O), p.Subclasses} }),
		Unions:    each(g.Unions, groups),
		Filters:   mapExprs(g.Filters, f),
		NotExists: groups(g.NotExists),
	}
}

func mapExprs(exprs []Expr, f func(Term) Term) []Expr {
	return each(exprs, func(expr Expr) Expr {
		switch e := expr.(type) {
		case Compare:
			e.Left.Term, e.Right.Term = f(e.Left.Term), f(e.Right.Term)
			return e
		case And:
			return And(mapExprs(e, f))
		case Or:
			return Or(mapExprs(e, f))
		}
		return expr
	})
}

// each returns f of each item. A nil slice stays nil.
func each[A, B any](items []A, f func(A) B) []B {
	if items == nil {
		return nil
	}
	out := make([]B, len(items))
	for i, item := range items {
		out[i] = f(item)
	}
	return out
}
