package kb

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"karl/graph"
	"karl/query"
)

// The bounds on one query. They count work and not time, so that a query's outcome does not depend on the load.
const (
	maxSteps = 30_000_000
	maxPairs = 4_000_000 // held at once to group or to order
)

var errTooManyPairs = fmt.Errorf("%w: it has too many values to group or to order", graph.ErrTooCostly)

// Run implements graph.Graph. Values come most prominent first, where no order says otherwise and in an order's ties.
func (k *KB) Run(ctx context.Context, q *query.Query) (*graph.Result, error) {
	results, err := batch(ctx, k, []*query.Query{q}, func(q *query.Query) (*graph.Result, error) {
		s := k.newSearch(ctx)
		s.steps = maxSteps
		return s.run(q)
	})
	if err != nil {
		return nil, err
	}
	return results[0], nil
}

func (s *search) run(q *query.Query) (*graph.Result, error) {
	where, variables, err := s.compile(q.Where)
	if err != nil {
		return nil, err
	}
	if q.Form == query.Ask {
		return s.single(query.Boolean(!where.solve(stop)))
	}
	target := variables.slot(q.Target)
	var values []id
	if q.Having != nil {
		for pairs := range groupsOf(s.pairs(where, target, variables.slot(q.Having.Counted))) {
			if satisfies(cmp.Compare(countBound(pairs), q.Having.N), q.Having.Op) {
				values = append(values, pairs[0].value())
			}
		}
	}
	switch {
	case q.Order != nil && q.Form == query.Select:
		values = s.ordered(s.pairs(where, target, variables.slot(q.Order.By.Term)), q, values)
	case q.Having == nil:
		work := s.scratch.Get().(*scratch)
		defer s.scratch.Put(work)
		values = s.values(where, target, work, maxSteps)
		if q.Form == query.Select {
			slices.Sort(values)
		}
	}
	if q.Form == query.Count {
		return s.single(query.Integer(len(values)))
	}
	return s.rows(values, q)
}

// failure says why the search did not finish.
func (s *search) failure() error {
	if s.err == nil && s.steps < 0 {
		return errTooManySteps
	}
	return s.err
}

func (s *search) single(t query.Term) (*graph.Result, error) {
	return &graph.Result{Values: []graph.Value{{Term: t, Label: t.Value}}}, s.failure()
}

func (s *search) rows(values []id, q *query.Query) (*graph.Result, error) {
	if err := s.failure(); err != nil {
		return nil, err
	}
	values = values[min(max(q.Offset, 0), len(values)):]
	if q.Limit > 0 {
		values = values[:min(q.Limit, len(values))]
	}
	result := &graph.Result{Values: make([]graph.Value, min(len(values), graph.MaxRows)), Partial: len(values) > graph.MaxRows}
	for i := range result.Values {
		if n := values[i]; n < s.terms.count() {
			result.Values[i] = graph.Value{Term: s.terms.term(n), Label: strings.Clone(s.label(n))}
		} else {
			result.Values[i] = graph.Value{Term: s.view(n), Label: graph.OwnLabel(s.view(n))}
		}
	}
	return result, nil
}

// values returns up to limit distinct values of a variable, which are the scratch's memory. It takes the values in
// found as known already.
func (s *search) values(where *join, variable slot, work *scratch, limit int, found ...id) []id {
	if size := s.terms.count() + id(len(s.foreign)); len(work.seenTerms) <= int(size/64) {
		work.seenTerms = newBitset(size + 64)
	}
	s.distinct, s.seen, work.values = variable, work.seenTerms, append(work.values[:0], found...)
	for _, n := range found {
		s.seen.add(n)
	}
	where.solve(func() bool {
		n := s.bound[variable]
		if n == none {
			return true
		}
		s.seen.add(n)
		work.values = append(work.values, n)
		s.satisfied = len(work.values) == limit
		return false // no more solutions with this value
	})
	s.distinct, s.satisfied = noSlot, false
	for _, n := range work.values {
		s.seen.remove(n)
	}
	return work.values
}
