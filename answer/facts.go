package answer

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"karl/graph"
	"karl/query"
	"karl/schema"
)

const maxFacts, maxFactValues = 10, 5

// Facts returns an entity's main facts: its own relations before those that point to it, and the commonest first.
func (s *Service) Facts(ctx context.Context, entity query.Term) ([]Fact, error) {
	profiles, err := s.guide.Relations(ctx, []graph.Probe{{Focus: entity}})
	if err != nil {
		return nil, err
	}
	var iris []string
	for _, e := range profiles[0].Edges {
		iris = append(iris, e.Relation)
	}
	items := map[string]*schema.Item{}
	if err := s.Catalog.Resolve(ctx, iris, items); err != nil {
		return nil, err
	}
	edges := slices.Clone(profiles[0].Edges)
	late := func(e graph.Edge) (n int) {
		if e.Inverse {
			n = 2
		}
		if strings.HasPrefix(e.Relation, query.DBP) {
			n++
		}
		return n
	}
	slices.SortStableFunc(edges, func(a, b graph.Edge) int {
		return cmp.Or(late(a)-late(b), items[b.Relation].Count-items[a.Relation].Count)
	})
	var chosen []graph.Edge
	for _, e := range edges {
		if len(chosen) < maxFacts && !slices.ContainsFunc(chosen, func(c graph.Edge) bool {
			return c.Inverse == e.Inverse && items[c.Relation].Twins(items[e.Relation])
		}) {
			chosen = append(chosen, e)
		}
	}

	facts := make([]Fact, len(chosen))
	group, ctx := errgroup.WithContext(ctx)
	for i, e := range chosen {
		group.Go(func() error {
			values, err := s.values(ctx, entity, e, maxFactValues+1)
			facts[i] = Fact{
				Relation: items[e.Relation].Label, Unit: items[e.Relation].Unit.Symbol, Inverse: e.Inverse,
				Values: values[:min(len(values), maxFactValues)], More: len(values) > maxFactValues,
			}
			return err
		})
	}
	return facts, group.Wait()
}

// values returns at most n of the far ends of an entity's edge.
func (s *Service) values(ctx context.Context, entity query.Term, e graph.Edge, n int) ([]graph.Value, error) {
	value := query.Var("value")
	pattern := query.Pattern{S: entity, P: query.IRI(e.Relation), O: value}
	if e.Inverse {
		pattern.S, pattern.O = value, entity
	}
	result, err := s.guide.Run(ctx, &query.Query{Target: value, Limit: n, Where: query.Group{Patterns: []query.Pattern{pattern}}})
	if err != nil {
		return nil, err
	}
	return result.Values, nil
}

var descriptions = []string{query.RDFS + "comment", query.DBO + "abstract"}

// summary returns an entity's English description, or else its main facts. It is an extra, so a failure gives "".
func (s *Service) summary(ctx context.Context, entity query.Term) string {
	for _, relation := range descriptions {
		values, _ := s.values(ctx, entity, graph.Edge{Relation: relation}, 50)
		for _, v := range values {
			if v.Term.Lang == "" || v.Term.Lang == "en" || strings.HasPrefix(v.Term.Lang, "en-") {
				return v.Label
			}
		}
	}
	facts, _ := s.Facts(ctx, entity)
	var parts []string
	for _, fact := range facts {
		if !fact.Inverse && len(fact.Values) > 0 && len(parts) < 5 {
			parts = append(parts, strings.TrimSpace(fmt.Sprintf("%s: %s %s", fact.Relation, fact.Values[0].Label, fact.Unit)))
		}
	}
	if len(parts) == 0 {
		return ""
	}
	return "Main facts: " + strings.Join(parts, "; ") + "."
}
