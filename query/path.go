package query

import "slices"

// PathBetween returns the patterns that lead from one node to another through variables, and whether there are any.
// It does not go through types.
func PathBetween(patterns []Pattern, from, to Term) ([]Pattern, bool) {
	if from == to {
		return nil, true
	}
	for i, p := range patterns {
		if next := p.Across(from); next.IsVar() && p.P.Value != Type {
			if rest, ok := PathBetween(slices.Delete(slices.Clone(patterns), i, i+1), next, to); ok {
				return append([]Pattern{p}, rest...), true
			}
		}
	}
	return nil, false
}

// Across returns the other end of a pattern that touches node, or else the zero Term.
func (p Pattern) Across(node Term) Term {
	switch node {
	case p.S:
		return p.O
	case p.O:
		return p.S
	}
	return Term{}
}
