package gfc

import (
	"context"
	"errors"
	"slices"

	"karl/graph"
	"karl/query"
)

// Example is a topic with what the model should make of it.
type Example struct {
	Topic
	role    Role
	entity  query.Term
	ways    []int        // the gold path, or nil where there is none; -1 is a relation that the table lacks
	answers []query.Term // where that path leads, if the graph has it
}

// maxAnswers is the most gold answers that a walk is scored against. Larger sets overflow its frontier.
const maxAnswers = graph.MaxSample / 2

// Decline returns the example of a topic that no path should start from.
func Decline(topic Topic) *Example { return &Example{Topic: topic, role: Other} }

// Teach returns the example of a question as seen from one entity of its gold query, among so many that it names.
func (r *Reasoner) Teach(ctx context.Context, g graph.Graph, topic Topic, entity query.Term, gold *query.Query, named int) (*Example, error) {
	x := &Example{Topic: topic, role: Other, entity: entity}
	if gold.Form == query.Ask {
		return x, nil
	}
	path, _ := query.PathBetween(gold.Where.Patterns, entity, gold.Target)
	if len(path) == 0 || len(path) > MaxHops {
		return x, nil
	}
	for from, i := entity, 0; i < len(path); i++ {
		x.ways = append(x.ways, r.way(path[i].P.Value, path[i].S != from))
		from = path[i].Across(from)
	}
	if x.role = roleOf(gold, len(path), entity, named); x.role != Whole {
		return x, nil
	}
	found, err := g.Run(ctx, &query.Query{Target: gold.Target, Where: query.Group{Patterns: path}, Limit: maxAnswers + 1})
	if errors.Is(err, graph.ErrTooCostly) || err == nil && len(found.Values) > maxAnswers {
		return x, nil
	} else if err != nil {
		return nil, err
	}
	for _, v := range found.Values {
		if v.Term != entity {
			x.answers = append(x.answers, v.Term)
		}
	}
	return x, nil
}

func (r *Reasoner) way(iri string, inverse bool) int {
	column, ok := r.columns[iri]
	switch {
	case !ok:
		return -1
	case inverse:
		return column + r.table.Len()
	}
	return column
}

// roleOf says what a path of so many hops from an entity does for a query. Types do not count, nor does leaving the
// entity itself out of the answers, which every walk does.
func roleOf(q *query.Query, hops int, entity query.Term, named int) Role {
	filtered := slices.ContainsFunc(q.Where.Filters, func(f query.Expr) bool {
		c, ok := f.(query.Compare)
		return !ok || c.Op != query.Ne || c.Right.Term != entity
	})
	untyped := slices.DeleteFunc(slices.Clone(q.Where.Patterns), func(p query.Pattern) bool { return p.P.Value == query.Type })
	switch {
	case q.Form != query.Select || q.Order != nil || q.Having != nil || filtered || len(q.Where.NotExists)+len(q.Where.Values) > 0:
		return Other
	case len(untyped) == hops:
		return Whole
	case named == 2 && len(untyped) > hops:
		return Branch
	}
	return Other
}
