package schema

import (
	"context"
	"slices"

	"karl/graph"
	"karl/query"
)

// findAmounts sets Amount on the relations whose values are nodes with one bare number and little else, such as
// a currency or a unit.
func (c *Catalog) findAmounts(ctx context.Context, g graph.Graph, relations []*Item) error {
	relations = slices.DeleteFunc(slices.Clone(relations), func(r *Item) bool { return r.Values != graph.Entities })
	node, probes := query.Var("node"), make([]graph.Probe, len(relations))
	for i, r := range relations {
		pattern := query.Pattern{S: query.Var("owner"), P: query.IRI(r.IRI), O: node}
		probes[i] = graph.Probe{Where: query.Group{Patterns: []query.Pattern{pattern}}, Focus: node}
	}
	profiles, err := g.Relations(ctx, probes)
	if err != nil {
		return err
	}
	for i, p := range profiles {
		var numbers []*Item
		facts := 0
		for _, e := range p.Edges {
			if r := c.relations[e.Relation]; r != nil && !e.Inverse {
				if facts++; r.Values == graph.Numbers && e.Count == p.Size && slices.ContainsFunc(r.Stems, isAmount) {
					numbers = append(numbers, r)
				}
			}
		}
		if len(numbers) == 1 && facts <= 3 {
			relations[i].Amount = numbers[0]
		}
	}
	return nil
}

// isAmount reports whether a stem names a bare number, and not a property such as a population.
func isAmount(stem string) bool { return slices.Contains(amountStems, stem) }

var amountStems = graph.Stems("amount value magnitude")
