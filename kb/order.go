package kb

import (
	"cmp"
	"iter"
	"slices"

	"karl/graph"
	"karl/query"
)

// pair is a value of the target, and another variable's value in the same solution, which may be none.
type pair uint64

func (p pair) value() id { return id(p >> 32) }
func (p pair) other() id { return id(p) }

// pairs returns the distinct pairs of two variables, sorted.
func (s *search) pairs(where *join, target, other slot) []pair {
	var pairs []pair
	compact := func() {
		slices.Sort(pairs)
		if pairs = slices.Compact(pairs); len(pairs) > maxPairs {
			s.err = errTooManyPairs
		}
	}
	where.solve(func() bool {
		if s.bound[target] != none {
			if pairs = append(pairs, pair(s.bound[target])<<32|pair(s.bound[other])); len(pairs) > 2*maxPairs {
				compact()
			}
		}
		return s.going()
	})
	if !s.going() {
		return nil
	}
	compact()
	return pairs
}

// groupsOf yields the pairs of each value.
func groupsOf(pairs []pair) iter.Seq[[]pair] {
	return func(yield func([]pair) bool) {
		for len(pairs) > 0 {
			n := gallop(pairs, pair(pairs[0].value()+1)<<32)
			if !yield(pairs[:n]) {
				return
			}
			pairs = pairs[n:]
		}
	}
}

// countBound counts a group's pairs whose other variable is bound.
func countBound(group []pair) int {
	if group[len(group)-1].other() == none {
		return len(group) - 1
	}
	return len(group)
}

// ordered returns the first values in a query's order, as many as its result can show and one more. Each sorts by the
// first of its keys. With a HAVING, only those in passed take part.
func (s *search) ordered(pairs []pair, q *query.Query, passed []id) []id {
	type row struct {
		key   value
		value id
	}
	compare := func(a, b row) int {
		return cmp.Or(a.key.rank(b.key, q.Order.Descending), cmp.Compare(a.value, b.value))
	}
	wanted := wantedRows(q)
	var rows []row
	trimmed := false
	trim := func() {
		slices.SortFunc(rows, compare)
		rows = rows[:min(len(rows), wanted)]
	}
	for group := range groupsOf(pairs) {
		r := row{value: group[0].value()}
		if q.Having != nil && !contains(passed, r.value) {
			continue
		}
		r.key = s.key(group, q.Order)
		if trimmed && compare(r, rows[wanted-1]) > 0 {
			continue
		}
		if rows = append(rows, r); len(rows) > 2*wanted {
			trim()
			trimmed = true
		}
	}
	trim()
	values := make([]id, len(rows))
	for i, r := range rows {
		values[i] = r.value
	}
	return values
}

func wantedRows(q *query.Query) int {
	shown := graph.MaxRows + 1
	if q.Limit > 0 {
		shown = min(shown, q.Limit)
	}
	return min(max(q.Offset, 0), maxPairs) + shown
}

// key returns what a group sorts by.
func (s *search) key(group []pair, o *query.Order) value {
	if o.Count {
		return value{sort: numberValue, number: float64(countBound(group))}
	}
	var first value
	for i, p := range group {
		var v value
		if p.other() != none {
			v = readValue(s.view(p.other()), o.By.As)
		}
		if i == 0 || v.rank(first, o.Descending) < 0 {
			first = v
		}
	}
	return first
}
