package endpoint

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"karl/graph"
	"karl/query"
)

// The bounds on one Step. Eight full steps stay under the 10,000 rows at which public endpoints cut a reply.
const (
	stepsAtOnce  = 8
	stepEntities = 200
	stepLiterals = 4
	stepEdges    = 1_000
)

// Step asks where one relation leads from some terms.
type Step struct {
	Relation string
	Inverse  bool         // from object to subject
	From     []query.Term // the most wanted first
}

// branch is a part of a Step as the template takes it: its entities together, or one of its literals.
type branch struct {
	Step     int
	Relation query.Term
	Inverse  bool
	Entities map[int]query.Term // by place in From
	Place    int
	Literal  query.Term
	Limit    int
}

// Edges returns, for each step, the far ends of the edges from each of its terms, in one round trip for eight steps.
// A step starts from its first 200 entities and 4 literals, never from a blank node, and gives 1,000 edges at most.
func (c *Client) Edges(ctx context.Context, steps []Step) ([][][]query.Term, error) {
	steps = slices.Clone(steps)
	for i, s := range steps {
		steps[i].From = s.From[:min(len(s.From), stepEntities+stepLiterals)]
	}
	key := func(s Step) string { return fmt.Sprint(query.IRI(s.Relation), s.Inverse, terms(s.From)) }
	return fill(c.edges, steps, key, stepsAtOnce, func(batch []Step) ([][][]query.Term, bool, error) {
		return c.readEdges(ctx, batch)
	})
}

func (s Step) branches(index int) []branch {
	var branches []branch
	entities := branch{Step: index, Relation: query.IRI(s.Relation), Inverse: s.Inverse, Entities: map[int]query.Term{}}
	for place, t := range s.From {
		switch {
		case t.Kind == query.KindIRI && len(entities.Entities) < stepEntities:
			entities.Entities[place] = t
		case t.Kind == query.KindLiteral && s.Inverse && len(branches) < stepLiterals:
			// Among other constants a literal would make Virtuoso scan.
			branches = append(branches, branch{Step: index, Relation: entities.Relation, Place: place, Literal: t})
		}
	}
	if len(entities.Entities) > 0 {
		branches = append(branches, entities)
	}
	for i := range branches {
		branches[i].Limit = stepEdges / len(branches)
	}
	return branches
}

func (c *Client) readEdges(ctx context.Context, steps []Step) (ends [][][]query.Term, complete bool, err error) {
	var branches []branch
	for i, s := range steps {
		ends, branches = append(ends, make([][]query.Term, len(s.From))), append(branches, s.branches(i)...)
	}
	if branches == nil {
		return ends, true, nil
	}
	r, err := c.transport.ask(ctx, "edges", args{"Branches": branches})
	if err != nil {
		return nil, false, err
	}
	if r.cut {
		return nil, false, errCut
	}
	slices.SortFunc(r.rows, func(a, b row) int { return strings.Compare(a["to"].Value, b["to"].Value) })
	for _, row := range r.rows {
		step, from := row.int("step"), row.int("i")
		if step >= 0 && step < len(ends) && from >= 0 && from < len(ends[step]) && !row["to"].IsZero() {
			ends[step][from] = append(ends[step][from], row["to"])
		}
	}
	return ends, true, nil
}

// Values returns up to 1,000 terms with their labels, in one round trip. Any more get labels made from their IRIs.
func (c *Client) Values(ctx context.Context, ts []query.Term) ([]graph.Value, error) {
	values := make([]graph.Value, len(ts))
	for i, t := range ts {
		values[i] = graph.Value{Term: t, Label: graph.OwnLabel(t)}
	}
	return values, c.addLabels(ctx, values[:min(len(values), labelsAtOnce)], c.labelling())
}
