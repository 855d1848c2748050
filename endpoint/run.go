package endpoint

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"karl/graph"
	"karl/query"
)

const (
	maxCachedValues = 500
	labelsAtOnce    = 1_000
)

// Run implements graph.Graph. It takes one round trip, and a second for the labels of several ordered values.
func (c *Client) Run(ctx context.Context, q *query.Query) (*graph.Result, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	q = q.Map(renamer(q.Target))
	key := q.String()
	if result, ok := c.results.get(key); ok {
		return result, nil
	}
	if needsPlain(q.Where) {
		s, err := c.survey.get(ctx)
		if err != nil {
			return nil, err
		}
		q.Where = s.plain(q.Where)
	}
	run := c.selection
	if q.Form != query.Select {
		run = c.single
	}
	result, err := run(ctx, q)
	if err == nil && !result.Partial && len(result.Values) <= maxCachedValues {
		c.results.put(key, result)
	}
	return result, err
}

// single runs an Ask or a Count.
func (c *Client) single(ctx context.Context, q *query.Query) (*graph.Result, error) {
	r, err := c.transport.query(ctx, q.String())
	if err != nil {
		return nil, err
	}
	if r.interrupted && !r.yes {
		return nil, errInterrupted
	}
	answer := query.Boolean(r.yes)
	if q.Form == query.Count {
		var n int
		if len(r.rows) > 0 { // some servers give no row for a count of nothing
			n = r.rows[0].int("count")
		}
		answer = query.Integer(n)
	}
	return &graph.Result{Values: []graph.Value{{Term: answer, Label: answer.Value}}}, nil
}

func (c *Client) selection(ctx context.Context, q *query.Query) (*graph.Result, error) {
	limit := q.Limit
	if limit == 0 || limit > graph.MaxRows {
		q.Limit = graph.MaxRows + 1
		if q.Order != nil {
			q.Limit = max(1, graph.MaxRows-q.Offset) // Virtuoso refuses to sort out more
		}
	}
	// A query around q would lose its order, so those labels are fetched apart.
	apart := q.Order != nil && q.Limit != 1
	labelling := c.labelling()
	request := q.String()
	if !apart {
		// The printer puts each prefix on a line of its own, before SELECT.
		at := strings.Index(request, "SELECT ")
		body, err := bank.Prepare("labelled", args{"Query": request[at:], "Labelling": labelling})
		if err != nil {
			return nil, err
		}
		request = request[:at] + body
	}
	r, err := c.transport.query(ctx, request)
	if err != nil {
		return nil, err
	}
	rows := slices.DeleteFunc(r.rows, func(r row) bool { return r["x"].IsZero() })
	if r.interrupted && (len(rows) == 0 || q.Order != nil || q.Having != nil || len(q.Where.NotExists) > 0) {
		return nil, errInterrupted
	}

	// A server also flags a reply that ends just at its limit, which is whole if that is all that was asked for.
	full := limit > 0 && len(rows) == limit
	result := &graph.Result{Partial: r.interrupted || !full && (r.cut || len(rows) == q.Limit)}
	for _, row := range rows[:min(len(rows), graph.MaxRows)] {
		result.Values = append(result.Values, graph.Value{Term: row["x"], Label: label(row, len(labelling))})
	}
	if apart {
		return result, c.addLabels(ctx, result.Values[:min(len(rows), labelsAtOnce)], labelling)
	}
	slices.SortFunc(result.Values, func(a, b graph.Value) int {
		return cmp.Or(strings.Compare(a.Label, b.Label), strings.Compare(a.Term.Value, b.Term.Value))
	})
	return result, nil
}

// labelling returns the relations that give labels. A client that only runs queries makes no survey for them.
func (c *Client) labelling() terms {
	if s := c.survey.latest.Load(); s != nil {
		return s.labelling
	}
	return iris(query.Label)
}

func (c *Client) addLabels(ctx context.Context, values []graph.Value, labelling terms) error {
	var entities terms
	for _, v := range values {
		if v.Term.Kind == query.KindIRI {
			entities = append(entities, v.Term)
		}
	}
	if entities == nil {
		return nil
	}
	r, err := c.transport.ask(ctx, "labelled", args{"Terms": entities, "Labelling": labelling})
	if err != nil {
		return err
	}
	labels := map[query.Term]string{}
	for _, row := range r.rows {
		labels[row["x"]] = label(row, len(labelling))
	}
	for i, v := range values {
		values[i].Label = cmp.Or(labels[v.Term], v.Label)
	}
	return nil
}

// label returns the name to show for a row's ?x: the first of ?label0, ?label1 and so on, or else its own.
func label(r row, labels int) string {
	for i := range labels {
		if name := r[fmt.Sprint("label", i)].Value; name != "" {
			return name
		}
	}
	return graph.OwnLabel(r["x"])
}
