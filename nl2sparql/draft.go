package nl2sparql

import (
	"fmt"
	"slices"
	"strconv"

	"karl/graph"
	"karl/query"
	"karl/schema"
)

// draft is the query that a program has written so far.
type draft struct {
	actions []Action
	where   query.Group
	focus   query.Term // the current set: a variable, or the one entity that the program starts from
	arrival Action     // the last Hop
	origin  query.Term // the set that it left

	variables, hops int
	measure         *schema.Item // the relation of the last Measure
	measured        query.Term   // the variable of the last Measure or Tally
	having          *query.Having
	order           *query.Order
	limit, offset   int
	// inner picks the values that a hop after an ordering starts from. A query has one ordering, of its answers.
	inner *query.Query
}

func (d *draft) last() Action {
	if len(d.actions) == 0 {
		return Action{}
	}
	return d.actions[len(d.actions)-1]
}

// then returns the draft after one more action.
func (d draft) then(a Action) *draft {
	previous := d.last()
	d.actions, d.where = append(slices.Clip(d.actions), a), d.where.Clone()
	switch a.Op {
	case Select:
		if amount := d.arrival.amount(); amount != nil {
			d.focus, d.arrival = d.toAmount(d.focus, amount), Action{Op: Hop, Item: amount}
		}
	case Start:
		d.focus = a.Candidate.Term
	case Or:
		if !d.focus.IsVar() {
			d.where.Values = []query.Values{{Var: d.variable(), Terms: []query.Term{d.focus}}}
			d.focus = d.where.Values[0].Var
		}
		d.where.Values[0].Terms = append(d.where.Values[0].Terms, a.Candidate.Term)
	case Class:
		if d.focus.IsZero() {
			d.focus = d.variable()
		}
		if !a.Loose {
			d.add(d.typed(a.Item))
		}
		for _, rival := range a.Rivals {
			d.exclude(d.typed(rival))
			d.where.NotExists[len(d.where.NotExists)-1].NotExists = []query.Group{{Patterns: []query.Pattern{d.typed(a.Item)}}}
		}
	case Hop:
		if d.order != nil {
			d.inner = d.query(query.Select)
			d.order, d.limit, d.offset = nil, 0, 0
		}
		next := d.variable()
		d.add(a.pattern(d.focus, next))
		d.origin, d.focus, d.arrival, d.hops = d.focus, next, a, d.hops+1
	case Via:
		if pattern := a.pattern(d.focus, previous.Candidate.Term); previous.Op == With {
			d.add(pattern)
		} else {
			d.exclude(pattern)
		}
	case Lacks:
		d.exclude(a.pattern(d.focus, d.variable()))
	case Has, Measure, Tally:
		if d.measure = a.Item; a.Op == Tally && d.origin.IsVar() && d.retraces(a.Item, a.Inverse) {
			d.measured = d.origin // counting back counts only what the program came from
		} else {
			d.measured = d.variable()
			d.add(a.pattern(d.focus, d.measured))
		}
		if a.Op == Measure && a.amount() != nil {
			d.measure, d.measured = a.amount(), d.toAmount(d.measured, a.amount())
		}
	case Except:
		d.filter(query.Operand{Term: d.focus}, query.Ne, query.Operand{Term: a.Candidate.Term})
	case Exceeds, Trails:
		other := d.variable()
		d.add(previous.pattern(a.Candidate.Term, other))
		d.filter(d.value(d.measured), comparisons[a.Op], d.value(other))
	case Above, Below, AtLeast, AtMost, Equal:
		if previous.Op == Tally {
			d.having = &query.Having{Counted: d.measured, Op: comparisons[a.Op], N: int(a.Candidate.Quantity.Value)}
		} else {
			d.compare(a)
		}
	case Highest, Lowest:
		d.order, d.limit = &query.Order{By: d.value(d.measured), Descending: a.Op == Highest}, 1
		if previous.Op == Tally {
			d.order.By, d.order.Count = query.Operand{Term: d.measured}, true
		} else if a.Op == Lowest && d.order.By.As == query.Number {
			d.filter(d.order.By, query.Eq, d.order.By) // what is not a number would sort first
		}
	case Top:
		d.limit = int(a.Candidate.Quantity.Value)
	case Nth:
		d.offset = int(a.Candidate.Quantity.Value) - 1
	}
	return &d
}

// amount returns the relation from the nodes that an action leads to, to the number that each of them stands for.
func (a Action) amount() *schema.Item {
	if a.Item == nil || a.Inverse {
		return nil
	}
	return a.Item.Amount
}

func (d *draft) toAmount(node query.Term, amount *schema.Item) query.Term {
	value := d.variable()
	d.add(Action{Item: amount}.pattern(node, value))
	return value
}

// retraces reports whether a relation leads straight back along the last hop.
func (d *draft) retraces(relation *schema.Item, inverse bool) bool {
	return relation == d.arrival.Item && inverse != d.arrival.Inverse
}

// pattern links from, which stands where the current set does, with to.
func (a Action) pattern(from, to query.Term) query.Pattern {
	if a.Inverse {
		from, to = to, from
	}
	return query.Pattern{S: from, P: query.IRI(a.Item.IRI), O: to}
}

func (d *draft) typed(class *schema.Item) query.Pattern {
	return query.Pattern{S: d.focus, P: query.IRI(query.Type), O: query.IRI(class.IRI), Subclasses: class.Implicit}
}

func (d *draft) variable() query.Term {
	d.variables++
	return query.Var(fmt.Sprint("v", d.variables))
}

func (d *draft) add(p query.Pattern) { d.where.Patterns = append(d.where.Patterns, p) }

func (d *draft) exclude(p query.Pattern) {
	d.where.NotExists = append(d.where.NotExists, query.Group{Patterns: []query.Pattern{p}})
}

func (d *draft) filter(left query.Operand, op query.Op, right query.Operand) {
	d.where.Filters = append(d.where.Filters, query.Compare{Left: left, Op: op, Right: right})
}

// value reads a value of the measured relation for ordering. Dates sort as text, which also puts years among them.
func (d *draft) value(variable query.Term) query.Operand {
	if d.measure.Values == graph.Dates {
		return query.Operand{Term: variable, As: query.Text}
	}
	return query.Operand{Term: variable, As: query.Number}
}

// compare filters the measured relation by a quantity: in the relation's unit, or by year.
func (d *draft) compare(a Action) {
	quantity, left := a.Candidate.Quantity, query.Operand{Term: d.measured, As: query.Number}
	if d.measure.Values == graph.Dates {
		left.As = query.Year
	}
	bound, _ := quantity.In(d.measure.Unit)
	switch op := comparisons[a.Op]; {
	case quantity.Decade && op == query.Eq:
		d.filter(left, query.Ge, number(bound))
		d.filter(left, query.Le, number(bound+9))
	case quantity.Decade && (op == query.Gt || op == query.Le):
		d.filter(left, op, number(bound+9))
	default:
		d.filter(left, op, number(bound))
	}
}

func number(x float64) query.Operand {
	datatype := "decimal"
	if x == float64(int64(x)) {
		datatype = "integer"
	}
	return query.Operand{Term: query.Literal(strconv.FormatFloat(x, 'f', -1, 64), query.XSD+datatype)}
}

// query closes the draft.
func (d *draft) query(form query.Form) *query.Query {
	q := &query.Query{Form: form, Where: d.where, Having: d.having, Order: d.order, Limit: d.limit, Offset: d.offset}
	switch {
	case form == query.Ask:
	case d.focus.IsVar():
		q.Target = d.focus
	default:
		q.Target = query.Var("v1")
		q.Where = query.Group{Values: []query.Values{{Var: q.Target, Terms: []query.Term{d.focus}}}}
	}
	return q
}
