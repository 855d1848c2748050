package endpoint

import (
	"context"
	"fmt"
	"slices"
	"strconv"

	"karl/graph"
	"karl/query"
)

const (
	probesAtOnce = 24
	maxSolutions = 2_000  // of a probe, from which its sample is drawn
	maxPairs     = 20_000 // edges counted between a probe's focus and its Other
)

// probe is a graph.Probe as the template takes it. A variable focus is ?x, and the edges to Other are part of Where.
type probe struct {
	Index  int
	Where  query.Group
	Focus  query.Term
	paired bool // it has an Other
}

// Relations implements graph.Graph. It takes one round trip, and more only on first meeting a hub.
func (c *Client) Relations(ctx context.Context, probes []graph.Probe) ([]graph.Profile, error) {
	s, err := c.survey.get(ctx)
	if err != nil {
		return nil, err
	}
	prepared := make([]probe, len(probes))
	for i, p := range probes {
		prepared[i] = prepare(p)
	}
	key := func(p probe) string { return fmt.Sprint(p.Focus, p.paired, p.Where) }
	return fill(c.profiles, prepared, key, func(missing []probe) (profiles []graph.Profile, complete bool, err error) {
		complete = true
		for batch := range slices.Chunk(missing, probesAtOnce) {
			some, whole, err := c.profile(ctx, s, batch)
			if err != nil {
				return nil, false, err
			}
			profiles, complete = append(profiles, some...), complete && whole
		}
		return profiles, complete, nil
	})
}

// prepare renames a probe's variables, so that they cannot meet the template's and equal probes print alike.
func prepare(p graph.Probe) probe {
	rename := renamer(p.Focus)
	prepared := probe{Where: p.Where.Map(rename), Focus: p.Focus, paired: !p.Other.IsZero()}
	if p.Focus.IsVar() {
		prepared.Focus = rename(p.Focus)
	}
	if prepared.paired {
		var edges []query.Group
		for _, edge := range []query.Pattern{
			{S: prepared.Focus, P: query.Var("out"), O: p.Other}, {S: p.Other, P: query.Var("in"), O: prepared.Focus},
		} {
			if edge.S.Kind != query.KindLiteral && edge.S.Kind != query.KindBlank && edge.O.Kind != query.KindBlank {
				edges = append(edges, query.Group{Patterns: []query.Pattern{edge}})
			}
		}
		if edges == nil {
			edges = []query.Group{{Filters: []query.Expr{query.Or{}}}}
		}
		prepared.Where.Unions = append(prepared.Where.Unions, edges)
	}
	return prepared
}

// renamer returns a function that names the variable target ?x, and other variables and blank nodes ?v1, ?v2 and so on.
func renamer(target query.Term) func(query.Term) query.Term {
	names := map[query.Term]query.Term{}
	if target.IsVar() {
		names[target] = query.Var("x")
	}
	return func(t query.Term) query.Term {
		if !t.IsVar() && t.Kind != query.KindBlank {
			return t
		}
		if names[t].IsZero() {
			names[t] = query.Var("v" + strconv.Itoa(len(names)))
		}
		return names[t]
	}
}

// profile answers a batch of probes, and says whether the server sent all of its rows.
func (c *Client) profile(ctx context.Context, s *survey, probes []probe) ([]graph.Profile, bool, error) {
	profiles := make([]graph.Profile, len(probes))
	var valued, paired []probe
	for i, p := range probes {
		switch p.Index = i; {
		case p.paired:
			paired = append(paired, p)
		case p.Focus.Kind == query.KindBlank: // no query can name it
			profiles[i].Size = 1
		default:
			valued = append(valued, p)
		}
	}
	if valued == nil && paired == nil {
		return profiles, true, nil
	}
	r, err := c.transport.ask(ctx, "profiles", args{
		"Valued": valued, "Paired": paired, "Virtuoso": s.virtuoso, "Depth": s.depth,
		"Solutions": maxSolutions, "Sample": graph.MaxSample, "Pairs": maxPairs, "Hub": hubEdges,
	})
	if err != nil {
		return nil, false, err
	}
	if r.cut { // whole probes may be missing, and would seem to have no solution
		return nil, false, fmt.Errorf("%w: the endpoint cut its reply short", graph.ErrTooCostly)
	}

	hubs := make([][]query.Term, len(probes))
	for _, row := range r.rows {
		i := row.int("i")
		switch {
		case row["i"].IsZero() || i < 0 || i >= len(probes):
		case !probes[i].paired:
			profiles[i], hubs[i] = s.readProfile(row, probes[i].Focus)
		case listed(row["out"]):
			profiles[i].Edges = append(profiles[i].Edges, graph.Edge{Relation: row["out"].Value, Count: row.int("count")})
		case listed(row["in"]):
			profiles[i].Edges = append(profiles[i].Edges, graph.Edge{Relation: row["in"].Value, Inverse: true, Count: row.int("count")})
		}
	}
	complete, err := c.addHubEdges(ctx, profiles, hubs)
	for _, p := range profiles {
		sortProfile(p)
	}
	return profiles, complete, err
}
