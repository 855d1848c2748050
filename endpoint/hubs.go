package endpoint

import (
	"context"
	"slices"

	"karl/graph"
	"karl/query"
)

const (
	hubRounds = 3
	heavy     = 100 // a relation is skipped in later rounds once it has taken up a hundredth of one
)

// scan collects the relations into the values of one probe.
type scan struct {
	probe
	Sample  string // the sub-query that gives the values
	Skipped terms
}

// addIncoming adds the incoming relations to profiles whose values have too many edges to read at once. Each probe
// gets a limit of its own, and each round skips the relations that filled the one before, so a huge relation hides
// the others for one round only. Their counts may then be too low.
func (c *Client) addIncoming(ctx context.Context, virtuoso bool, profiles []graph.Profile, scans []scan) error {
	limit := c.maxEdges / 2
	for round := 0; round < hubRounds && len(scans) > 0; round++ {
		r, err := c.transport.ask(ctx, "incoming", args{
			"Scans": scans, "Limit": limit, "Declared": round == 0, "Virtuoso": virtuoso,
		})
		if err != nil {
			return err
		}
		if r.cut {
			return errCut
		}
		read := map[int]int{}
		for _, row := range r.rows {
			i := slices.IndexFunc(scans, func(s scan) bool { return s.Index == row.int("i") })
			if i < 0 || row["p"].IsZero() {
				continue
			}
			s := &scans[i]
			read[s.Index] += row.int("edges")
			if row.int("edges")*heavy >= limit {
				s.Skipped = append(slices.Clip(s.Skipped), row["p"])
			}
			noteIncoming(&profiles[s.Index], row["p"], row.int("n"))
		}
		scans = slices.DeleteFunc(scans, func(s scan) bool { return read[s.Index] < limit })
	}
	return nil
}

func noteIncoming(p *graph.Profile, relation query.Term, count int) {
	at := slices.IndexFunc(p.Edges, func(e graph.Edge) bool { return e.Inverse && e.Relation == relation.Value })
	if at >= 0 {
		p.Edges[at].Count = max(p.Edges[at].Count, count)
	} else if listed(relation) {
		p.Edges = append(p.Edges, graph.Edge{Relation: relation.Value, Inverse: true, Count: count})
	}
}
