package handlers

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"karl/answer"
	"karl/graph"
	"karl/query"
)

// names has what is known of the terms in an answer, and puts the parts of its query into words.
type names map[query.Term]answer.Gloss

// names looks up the relations and classes of an answer's query, and the given values. It returns the names in the
// question even with an error.
func (h *Handlers) names(ctx context.Context, a *answer.Answer, values []graph.Value) (names, error) {
	n, terms := names{}, each(values, func(v graph.Value) query.Term { return v.Term })
	for _, l := range a.Links {
		n[l.Entity.Term] = answer.Gloss{Label: l.Entity.Label}
	}
	terms = append(terms, slices.DeleteFunc(a.Query.Terms(), func(t query.Term) bool { return n[t].Label != "" })...)
	glossary, err := h.backend.Glossary(ctx, terms)
	for t, gloss := range glossary {
		gloss.Label = cmp.Or(n[t].Label, gloss.Label)
		n[t] = gloss
	}
	return n, err
}

// typed makes a value readable, with its type.
func (n names) typed(v graph.Value, unit string) shown {
	s := show(v, unit)
	s.Class = n[v.Term].Class
	return s
}

// value returns a constant with its label.
func (n names) value(t query.Term) graph.Value {
	label := n[t].Label
	switch {
	case label != "":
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
	return cmp.Or(n[t].Label, graph.Words(t.Value))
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
