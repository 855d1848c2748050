package nl2sparql

import (
	"cmp"
	"slices"

	"karl/graph"
	"karl/query"
)

// constrain says all that the gold query asks of one node of its path, in a fixed order.
func (l *lowering) constrain(node query.Term) {
	typed := func(t query.Term) func(query.Pattern) bool {
		return func(p query.Pattern) bool { return p.S == t && p.P.Value == query.Type }
	}
	for _, p := range take(&l.rest.Patterns, typed(node)) {
		l.say(Action{Op: Class, Item: l.catalog.Class(p.O.Value)})
	}

	links := take(&l.rest.Patterns, func(p query.Pattern) bool { return l.entity(p.Across(node)) != nil })
	slices.SortStableFunc(links, func(a, b query.Pattern) int {
		return cmp.Compare(l.entity(a.Across(node)).Start, l.entity(b.Across(node)).Start)
	})
	for _, p := range links {
		l.say(Action{Op: With, Candidate: l.entity(p.Across(node))})
		l.follow(Via, p, node)
	}

	for _, g := range take(&l.rest.NotExists, func(g query.Group) bool {
		return len(g.Patterns) == 1 && len(g.Filters) == 0 && !g.Patterns[0].Across(node).IsZero()
	}) {
		if p := g.Patterns[0]; p.Across(node).IsVar() {
			l.follow(Lacks, p, node)
		} else {
			l.say(Action{Op: Without, Candidate: l.entity(p.Across(node))})
			l.follow(Via, p, node)
		}
	}
	for _, c := range l.takeComparisons(node) {
		if c.Op != query.Ne {
			l.rest.Filters = append(l.rest.Filters, c)
		}
		l.say(Action{Op: Except, Candidate: l.entity(c.Right.Term)})
	}

	// What is left are relations to variables off the path. An ordering comes last.
	var ordering []query.Pattern
	for _, p := range take(&l.rest.Patterns, func(p query.Pattern) bool { return p.Across(node).IsVar() }) {
		leaf := p.Across(node)
		if l.counted() == leaf || l.gold.Order != nil && l.gold.Order.By.Term == leaf {
			ordering = append(ordering, p)
			take(&l.rest.Patterns, typed(leaf))
		}
		if comparisons := l.takeComparisons(leaf); len(comparisons) > 0 {
			l.follow(Measure, p, node)
			l.compare(p, comparisons)
		} else if !slices.Contains(ordering, p) {
			l.follow(Has, p, node)
		}
	}
	for _, p := range ordering {
		l.order(p, node)
	}
}

// counted returns the variable whose values the gold query counts for each answer, if there is one.
func (l *lowering) counted() query.Term {
	switch {
	case l.gold.Having != nil:
		return l.gold.Having.Counted
	case l.gold.Order != nil && l.gold.Order.Count:
		return l.gold.Order.By.Term
	}
	return query.Term{}
}

func (l *lowering) takeComparisons(left query.Term) (comparisons []query.Compare) {
	for _, f := range take(&l.rest.Filters, func(f query.Expr) bool {
		c, ok := f.(query.Compare)
		return ok && c.Left.Term == left
	}) {
		comparisons = append(comparisons, f.(query.Compare))
	}
	return comparisons
}

var quantityOps = map[query.Op]Op{query.Gt: Above, query.Lt: Below, query.Ge: AtLeast, query.Le: AtMost, query.Eq: Equal}

// compare says the comparisons of a measured pattern: with one or two quantities, or with another entity's value.
func (l *lowering) compare(p query.Pattern, comparisons []query.Compare) {
	slices.SortFunc(comparisons, func(a, b query.Compare) int { return cmp.Compare(b.Op, a.Op) }) // lower bounds first
	var unit graph.Unit
	if item := l.relations[p.P.Value]; item != nil {
		unit = item.Unit
	}
	for _, c := range comparisons {
		a := Action{Op: quantityOps[c.Op]}
		if c.Right.Term.IsVar() {
			a.Op = map[query.Op]Op{query.Gt: Exceeds, query.Lt: Trails}[c.Op]
			for _, other := range take(&l.rest.Patterns, func(o query.Pattern) bool { return o.P == p.P && o.O == c.Right.Term }) {
				a.Candidate = l.entity(other.S)
			}
		} else if x, ok := c.Right.Term.Number(); ok {
			a.Candidate = l.quantity(x, unit)
		} else if year, ok := c.Right.Term.Year(); ok {
			a.Candidate = l.quantity(float64(year), unit)
		}
		if len(comparisons) == 2 && a.Op == AtLeast && a.Candidate != nil && a.Candidate.Quantity.Decade {
			l.say(Action{Op: Equal, Candidate: a.Candidate})
			return
		}
		l.say(a)
	}
}

// order says the gold query's ORDER BY or HAVING, which is over a pattern's far end.
func (l *lowering) order(p query.Pattern, node query.Term) {
	l.ordered = true
	if having := l.gold.Having; having != nil {
		l.follow(Tally, p, node)
		l.say(Action{Op: quantityOps[having.Op], Candidate: l.quantity(float64(having.N), graph.Unit{})})
		return
	}
	l.follow(map[bool]Op{false: Measure, true: Tally}[l.gold.Order.Count], p, node)
	l.say(Action{Op: map[bool]Op{false: Lowest, true: Highest}[l.gold.Order.Descending]})
	if l.gold.Offset > 0 {
		l.say(Action{Op: Nth, Candidate: l.quantity(float64(l.gold.Offset+1), graph.Unit{})})
	} else if l.gold.Limit != 1 {
		l.say(Action{Op: Top, Candidate: l.quantity(float64(l.gold.Limit), graph.Unit{})})
	}
}
