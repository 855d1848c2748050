package query

import (
	"fmt"
	"slices"
	"strings"
)

// Equal reports whether a and b are the same query but for the names of variables and the order or
// repetition of patterns, branches, conditions and values. A nil query equals only nil.
func Equal(a, b *Query) bool {
	if a == nil || b == nil {
		return a == b
	}
	varsA, varsB := a.variables(), b.variables()
	if len(varsA) != len(varsB) {
		return false
	}
	// paired holds the variables of b that stand for the first variables of a. A pairing grows
	// only while both queries look alike with their other variables left nameless.
	var extend func(paired []Term) bool
	extend = func(paired []Term) bool {
		if a.outline(varsA[:len(paired)]) != b.outline(paired) {
			return false
		}
		return len(paired) == len(varsA) || slices.ContainsFunc(varsB, func(v Term) bool {
			return !slices.Contains(paired, v) && extend(append(paired, v))
		})
	}
	return extend(nil)
}

// outline writes q with its parts sorted, the named variables numbered and all others alike.
func (q *Query) outline(named []Term) string {
	q = q.Map(func(t Term) Term {
		if t.IsVar() {
			return Var(fmt.Sprint(slices.Index(named, t) + 1))
		}
		return t
	})
	return fmt.Sprint(q.Form, q.Target, outlineGroup(q.Where), q.Having, q.Order, q.Limit, q.Offset)
}

func outlineGroup(g Group) string {
	return set(g.Values, func(v Values) string { return v.Var.String() + set(v.Terms, Term.String) }) +
		set(g.Patterns, func(p Pattern) string { return fmt.Sprint(p) }) +
		set(g.Unions, func(branches []Group) string { return set(branches, outlineGroup) }) +
		set(g.Filters, outlineExpr) +
		set(g.NotExists, outlineGroup)
}

func outlineExpr(expr Expr) string {
	switch e := expr.(type) {
	case And:
		return "and" + set(e, outlineExpr)
	case Or:
		return "or" + set(e, outlineExpr)
	}
	return fmt.Sprint(expr)
}

// set writes items so that their order and repetition do not show.
func set[T any](items []T, write func(T) string) string {
	written := each(items, write)
	slices.Sort(written)
	return "[" + strings.Join(slices.Compact(written), " ") + "]"
}
