package nl2sparql

import (
	"slices"

	"karl/graph"
	"karl/linker"
	"karl/query"
)

const (
	maxActions = 14
	maxHops    = 4
)

// allows reports whether an operator may come next, so that only well-formed, connected queries are written.
func (d *draft) allows(op Op, q *linker.Question) bool {
	if op.takesEntity() || op.takesQuantity() {
		possible := false
		for i := range q.Candidates {
			possible = possible || d.admits(op, &q.Candidates[i])
		}
		if !possible {
			return false
		}
	}
	_, compares := comparisons[op]
	set := d.focus.IsVar()
	switch last := d.last().Op; {
	case last == Begin:
		return op == Start || op == Class || op == OffTopic || op == Foreign
	case last == With || last == Without:
		return op == Via
	case last == Measure:
		return compares || set && (op == Highest || op == Lowest)
	case last == Tally:
		return compares && op.takesQuantity() || op == Highest || op == Lowest
	case d.order != nil:
		return op == Select || op == Hop && d.inner == nil || (op == Top || op == Nth) && (last == Highest || last == Lowest)
	case d.having != nil:
		return op == Select || op == Count
	case op == Below || op == AtMost:
		return last == Above || last == AtLeast
	}
	switch op {
	case Select: // of an entity alone, it describes that entity
		return set && d.last().Op != Or || len(d.actions) == 1 && d.focus.Kind == query.KindIRI
	case Count:
		return set && d.last().Op != Or
	case Ask:
		return len(d.where.Patterns) > 0 && d.inner == nil
	case Or:
		return d.last().Op == Start && d.focus.Kind == query.KindIRI || d.last().Op == Or
	case Hop:
		return d.hops < maxHops && (set || len(d.actions) == 1)
	case Without, Except, Lacks, Tally:
		return set
	}
	return op == With || op == Has || op == Measure || op == Class
}

// admits reports whether a candidate can be an operator's argument. Words stand for one thing, but may be used twice.
func (d *draft) admits(op Op, c *linker.Candidate) bool {
	if op.takesEntity() != (c.Quantity == nil) {
		return false
	}
	for _, a := range d.actions {
		again := a.Candidate == c && (op == With && d.focus.IsVar() || op == Without || op == Except)
		if a.Candidate != nil && a.Candidate.Overlaps(c.Span) && !again {
			return false
		}
	}
	switch n := c.Quantity; {
	case n == nil: // a text among VALUES makes Virtuoso scan the whole graph
		return op != Or || c.Term.Kind == query.KindIRI
	case op == Top || op == Nth:
		return n.Ordinal == (op == Nth) && n.Value >= 1 && n.Value <= graph.MaxRows && n.Value == float64(int(n.Value))
	case n.Ordinal:
		return false
	case d.last().Op == Tally:
		return n.Value >= 0 && n.Value < 1e9 && n.Value == float64(int(n.Value))
	case d.measure == nil:
		return false
	case d.measure.Values == graph.Dates:
		return n.IsYear()
	default:
		_, convertible := n.In(d.measure.Unit)
		return convertible
	}
}

// repeats reports whether the last action only says again what the draft has already.
func (d *draft) repeats() bool {
	patterns := d.where.Patterns
	return len(patterns) > 0 && slices.Index(patterns, patterns[len(patterns)-1]) < len(patterns)-1
}
