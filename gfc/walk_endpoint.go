package gfc

import (
	"cmp"
	"context"
	"slices"

	"karl/endpoint"
	"karl/graph"
	"karl/kb"
	"karl/query"
)

// fetchedWays is how many of a hop's ways are asked of an endpoint.
const fetchedWays = 6

// fetched reifies the edges that one walk gets from an endpoint. It numbers terms as it meets them.
type fetched struct {
	client    *endpoint.Client
	relations []string
	terms     []query.Term
	nodes     map[query.Term]kb.Node
}

func newFetched(client *endpoint.Client, relations []string) *fetched {
	return &fetched{client: client, relations: relations, nodes: map[query.Term]kb.Node{}}
}

func (f *fetched) node(t query.Term) kb.Node {
	n, ok := f.nodes[t]
	if !ok {
		n = kb.Node(len(f.terms))
		f.nodes[t], f.terms = n, append(f.terms, t)
	}
	return n
}

func (f *fetched) Nodes(_ context.Context, terms []query.Term) ([]kb.Node, error) {
	nodes := make([]kb.Node, len(terms))
	for i, t := range terms {
		nodes[i] = f.node(t)
	}
	return nodes, nil
}

func (f *fetched) Values(ctx context.Context, nodes []kb.Node) ([]graph.Value, error) {
	terms := make([]query.Term, len(nodes))
	for i, n := range nodes {
		terms[i] = f.terms[n]
	}
	return f.client.Values(ctx, terms)
}

func (f *fetched) Fans(ctx context.Context, reach *kb.Reach) ([]kb.Fan, error) {
	sources := descending(len(reach.From), func(i int) float32 { return reach.From[i].Score })
	var ways []int
	var steps []endpoint.Step
	for _, way := range descending(len(reach.Ways), func(i int) float32 { return reach.Ways[i] }) {
		step := endpoint.Step{Relation: f.relations[way%len(f.relations)], Inverse: way >= len(f.relations)}
		if step.Relation == "" {
			continue
		}
		for _, i := range sources {
			if reach.Wants(reach.From[i].Score * reach.Ways[way]) {
				step.From = append(step.From, f.terms[reach.From[i].Node])
			}
		}
		if step.From == nil || len(steps) == fetchedWays {
			break
		}
		ways, steps = append(ways, way), append(steps, step)
	}
	found, err := f.client.Edges(ctx, steps)
	if err != nil {
		return nil, err
	}
	var fans []kb.Fan
	room := reach.Edges
	for i, way := range ways {
		for from, ends := range found[i] {
			fan := kb.Fan{From: uint32(sources[from]), Way: uint32(way)}
			for _, t := range ends[:min(len(ends), reach.Fanout, room)] {
				fan.To = append(fan.To, f.node(t))
			}
			if room -= len(fan.To); fan.To != nil {
				fans = append(fans, fan)
			}
		}
	}
	return fans, nil
}

// descending returns the numbers below n, the one with the highest score first.
func descending(n int, score func(int) float32) []int {
	order := make([]int, n)
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(score(b), score(a)) })
	return order
}
