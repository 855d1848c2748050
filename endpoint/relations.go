package endpoint

import (
	"context"
	"errors"
	"fmt"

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
	paired bool // Where binds the relations ?out and ?in itself
	size   int  // of the profile of such a probe
}

// Relations implements graph.Graph. It takes one round trip, and up to four more round the largest hubs.
func (c *Client) Relations(ctx context.Context, probes []graph.Probe) ([]graph.Profile, error) {
	s, err := c.survey.get(ctx)
	if err != nil {
		return nil, err
	}
	prepared := make([]probe, len(probes))
	for i, p := range probes {
		prepared[i] = s.prepare(p)
	}
	key := func(p probe) string { return fmt.Sprint(p.Focus, p.paired, p.Where) }
	return fill(c.profiles, prepared, key, probesAtOnce, func(batch []probe) ([]graph.Profile, bool, error) {
		profiles, err := c.profile(ctx, s, batch)
		return profiles, true, err
	})
}

// prepare renames a probe's variables, so that they cannot meet the template's and equal probes print alike.
func (s *survey) prepare(p graph.Probe) probe {
	rename := renamer(p.Focus)
	prepared := probe{Where: s.plain(p.Where.Map(rename)), Focus: p.Focus, paired: !p.Other.IsZero()}
	if p.Focus.IsVar() {
		prepared.Focus = rename(p.Focus)
	}
	if p.Focus.Kind == query.KindLiteral && !prepared.paired {
		// A literal has only incoming edges, and among other constants it would make Virtuoso scan.
		prepared.Where = query.Group{Patterns: []query.Pattern{{S: query.Var("s"), P: query.Var("in"), O: p.Focus}}}
		prepared.paired, prepared.size = true, 1
	} else if prepared.paired {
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

// errCut says that whole probes may be missing from a reply. They would seem to have no solution.
var errCut = fmt.Errorf("%w: the endpoint cut its reply short", graph.ErrTooCostly)

func (c *Client) profile(ctx context.Context, s *survey, probes []probe) ([]graph.Profile, error) {
	var scans []scan
	var samples []string
	var paired, constants []probe
	for i, p := range probes {
		var sample string
		var err error
		switch p.Index = i; {
		case p.paired:
			paired = append(paired, p)
			continue
		case p.Focus.Kind == query.KindBlank: // no query can name one
			continue
		case p.Focus.IsVar():
			sample, err = bank.Prepare("sample", args{"Probe": p, "Solutions": maxSolutions, "Sample": graph.MaxSample})
			samples = append(samples, sample)
		default:
			sample, err = bank.Prepare("constants", []probe{p})
			constants = append(constants, p)
		}
		if err != nil {
			return nil, err
		}
		scans = append(scans, scan{p, sample, clutter})
	}
	if constants != nil {
		together, err := bank.Prepare("constants", constants)
		if err != nil {
			return nil, err
		}
		samples = append(samples, together)
	}
	if samples == nil && paired == nil {
		return make([]graph.Profile, len(probes)), nil
	}
	a := args{
		"Samples": samples, "Paired": paired, "Incoming": true, "Virtuoso": s.virtuoso, "Depth": s.depth,
		"Limit": c.maxEdges, "Pairs": maxPairs,
	}
	profiles, err := c.readProfiles(ctx, s, a, len(probes))
	if errors.Is(err, errHub) {
		a["Incoming"] = false
		if profiles, err = c.readProfiles(ctx, s, a, len(probes)); err == nil {
			err = c.addIncoming(ctx, s.virtuoso, profiles, scans)
		}
	}
	if err != nil {
		return nil, err
	}
	for i, p := range probes {
		profiles[i].Size += p.size
		sortProfile(profiles[i])
	}
	return profiles, nil
}

var errHub = fmt.Errorf("%w: the values have too many edges", graph.ErrTooCostly)

func (c *Client) readProfiles(ctx context.Context, s *survey, a args, probes int) ([]graph.Profile, error) {
	r, err := c.transport.ask(ctx, "profiles", a)
	if err != nil {
		return nil, err
	}
	if r.cut {
		return nil, errCut
	}
	profiles, edges := make([]graph.Profile, probes), 0
	for _, row := range r.rows {
		edges += row.int("edges") // the placeholder's row takes up the limit too
		i := row.int("i")
		switch {
		case i < 0 || i >= probes:
		case row["facts"].Value != "":
			profiles[i] = s.readProfile(row)
		case listed(row["out"]):
			profiles[i].Edges = append(profiles[i].Edges, graph.Edge{Relation: row["out"].Value, Count: row.int("count")})
		case listed(row["in"]):
			profiles[i].Edges = append(profiles[i].Edges, graph.Edge{Relation: row["in"].Value, Inverse: true, Count: row.int("count")})
		}
	}
	if edges >= c.maxEdges {
		return nil, errHub
	}
	return profiles, nil
}
