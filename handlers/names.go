package handlers

import (
	"fmt"
	"strings"

	"karl/answer"
	"karl/graph"
	"karl/query"
)

// names has the labels of the entities in a question, and puts the parts of its query into words.
type names map[query.Term]string

func newNames(a *answer.Answer) names {
	n := names{}
	for _, l := range a.Links {
		n[l.Entity.Term] = l.Entity.Label
	}
	return n
}

// value returns a constant with its label.
func (n names) value(t query.Term) graph.Value {
	label, ok := n[t]
	switch {
	case ok:
	case t.Kind == query.KindIRI:
		label = graph.LocalName(t.Value)
	default:
		label = t.Value
	}
	return graph.Value{Term: t, Label: label}
}

func (n names) term(t query.Term) string {
	if t.IsVar() {
		return "?" + t.Value
	}
	return show(n.value(t), "").Text
}

func (n names) relation(t query.Term) string {
	switch {
	case t.IsVar():
		return n.term(t)
	case t.Value == query.Type:
		return "is a"
	}
	return graph.Words(t.Value)
}

func (n names) operand(o query.Operand) string {
	if o.As == query.Year && o.Term.IsVar() {
		return "the year of " + n.term(o.Term)
	}
	return n.term(o.Term)
}

var operatorSigns = strings.NewReplacer("!=", "≠", "<=", "≤", ">=", "≥")

func (n names) expr(e query.Expr) string {
	switch e := e.(type) {
	case query.Compare:
		return n.operand(e.Left) + " " + operatorSigns.Replace(string(e.Op)) + " " + n.operand(e.Right)
	case query.And:
		return "(" + strings.Join(each(e, n.expr), " and ") + ")"
	case query.Or:
		return "(" + strings.Join(each(e, n.expr), " or ") + ")"
	}
	return ""
}

// conditions returns what a group asks beyond its patterns.
func (n names) conditions(g query.Group) []string {
	lines := each(g.Filters, n.expr)
	for _, v := range g.Values {
		lines = append(lines, n.term(v.Var)+" is "+strings.Join(each(v.Terms, n.term), " or "))
	}
	return lines
}

// steps returns what a query does with the matches of its patterns.
func (n names) steps(q *query.Query) []string {
	var lines []string
	if h := q.Having; h != nil {
		lines = append(lines, fmt.Sprintf("the number of %s %s %d", n.term(h.Counted), operatorSigns.Replace(string(h.Op)), h.N))
	}
	if o := q.Order; o != nil {
		by, end := n.operand(o.By), "lowest"
		if o.Count {
			by = "the number of " + by
		}
		if o.Descending {
			end = "highest"
		}
		lines = append(lines, fmt.Sprintf("sort by %s, %s first", by, end))
	}
	if q.Offset > 0 {
		lines = append(lines, fmt.Sprint("skip ", q.Offset))
	}
	if q.Limit > 0 {
		lines = append(lines, fmt.Sprint("keep ", q.Limit))
	}
	if q.Form == query.Count {
		lines = append(lines, "count "+n.term(q.Target))
	}
	return lines
}
