package endpoint

import (
	"context"
	"slices"

	"karl/graph"
	"karl/query"
)

const (
	hubEdges   = 50_000  // a value with more edges into it is a hub
	hubScan    = 200_000 // of a hub's edges are read in one round
	hubRounds  = 3
	hubsAtOnce = 12
)

// hub is a value whose incoming relations are being collected.
type hub struct {
	Term  query.Term
	Known terms // the clutter, then the relations found
	read  int   // edges, in this round
}

// addHubEdges adds to each profile the relations into its hubs. It says whether no hub had to be left out.
func (c *Client) addHubEdges(ctx context.Context, profiles []graph.Profile, hubs [][]query.Term) (bool, error) {
	var chosen []query.Term
	complete := true
	// The probes take turns, so that one with many hubs does not use up the room.
	for rank := range graph.MaxSample {
		for _, own := range hubs {
			switch {
			case rank >= len(own) || slices.Contains(chosen, own[rank]):
			case len(chosen) < hubsAtOnce:
				chosen = append(chosen, own[rank])
			default:
				complete = false
			}
		}
	}
	relations, err := fill(c.hubs, chosen, itself, func(missing []query.Term) ([]terms, bool, error) {
		return c.intoHubs(ctx, missing)
	})
	if err != nil {
		return false, err
	}
	for i := range profiles {
		p := &profiles[i]
		for h, term := range chosen {
			if !slices.Contains(hubs[i], term) {
				continue
			}
			for _, relation := range relations[h] {
				at := slices.IndexFunc(p.Edges, func(e graph.Edge) bool { return e.Inverse && e.Relation == relation.Value })
				if at < 0 {
					at, p.Edges = len(p.Edges), append(p.Edges, graph.Edge{Relation: relation.Value, Inverse: true})
				}
				p.Edges[at].Count++
			}
		}
	}
	return complete, nil
}

// intoHubs returns the Answerable relations into each hub. Each round skips the relations that earlier ones found,
// so a huge relation hides the others for one round only.
func (c *Client) intoHubs(ctx context.Context, values []query.Term) (relations []terms, complete bool, err error) {
	hubs := make([]*hub, len(values))
	for i, term := range values {
		hubs[i] = &hub{Term: term, Known: slices.Clone(clutter)}
	}
	complete = true
	open := slices.Clone(hubs)
	for round := 0; round < hubRounds && len(open) > 0; round++ {
		r, err := c.transport.ask(ctx, "into-hubs", args{"Hubs": open, "Limit": hubScan, "Declared": round == 0})
		if err != nil {
			return nil, false, err
		}
		complete = complete && !r.cut
		for _, h := range open {
			h.read = 0
		}
		for _, row := range r.rows {
			if i := row.int("i"); i >= 0 && i < len(open) && !row["p"].IsZero() {
				h := open[i]
				h.read += row.int("n")
				if !slices.Contains(h.Known, row["p"]) {
					h.Known = append(h.Known, row["p"])
				}
			}
		}
		open = slices.DeleteFunc(open, func(h *hub) bool { return h.read < hubScan })
	}
	for _, h := range hubs {
		relations = append(relations, slices.DeleteFunc(h.Known, func(t query.Term) bool { return !listed(t) }))
	}
	return relations, complete, nil
}
