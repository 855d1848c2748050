package gfc

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"karl/kb"
)

const (
	shownEntities = 5  // for each step of a path
	pathBeam      = 32 // paths of one length that are extended, beyond the number asked for
)

// Path is a chain of ways that leads from the topics to some answer.
type Path struct {
	Score float32 // the weight of its last hop times the scores of its ways
	Steps []Step
}

// Step is one hop of a path.
type Step struct {
	Way      int
	Reached  int      // how many entities the path has led to by now, within the walk's limits
	Entities []Scored // the few of them with the highest e
}

// trail is a path that is being extended.
type trail struct {
	before  *trail
	hop     int
	way     uint32
	product float32  // of its ways' scores
	reached []uint32 // places in its hop's layer
}

// Paths returns up to n paths of any length, the best first. The weights a are those of the hops.
// On an endpoint it takes one round trip, for labels.
func (w *Walk) Paths(ctx context.Context, a []float32, n int) ([]Path, error) {
	var ends []*trail
	beam := []*trail{{product: 1, reached: w.layers[0].frontier(w.limits.Frontier, 0)}}
	for hop := 1; hop < len(w.layers); hop++ {
		var longer []*trail
		for _, t := range beam {
			longer = append(longer, w.extend(t)...)
		}
		slices.SortStableFunc(longer, func(x, y *trail) int { return cmp.Compare(y.product, x.product) })
		beam = longer[:min(len(longer), n+pathBeam)]
		for _, t := range beam {
			end := *t
			end.reached = slices.DeleteFunc(slices.Clone(t.reached), func(place uint32) bool { return !w.answers(hop, place) })
			if len(end.reached) > 0 {
				ends = append(ends, &end)
			}
		}
	}
	score := func(t *trail) float32 { return a[t.hop-1] * t.product }
	slices.SortStableFunc(ends, func(x, y *trail) int { return cmp.Compare(score(y), score(x)) })

	paths := make([]Path, min(n, len(ends)))
	var shown []*Scored
	var nodes []kb.Node
	for i := range paths {
		paths[i] = Path{score(ends[i]), make([]Step, ends[i].hop)}
		for t := ends[i]; t.hop > 0; t = t.before {
			l := w.layers[t.hop]
			l.rank(t.reached)
			entities := make([]Scored, min(len(t.reached), shownEntities))
			for j, place := range t.reached[:len(entities)] {
				entities[j].Score = l.score(place)
				shown, nodes = append(shown, &entities[j]), append(nodes, l.nodes[place])
			}
			paths[i].Steps[t.hop-1] = Step{int(t.way), len(t.reached), entities}
		}
	}
	values, err := w.graph.Values(ctx, nodes)
	if err != nil {
		return nil, err
	}
	for i, v := range values {
		shown[i].Value = v
	}
	return paths, nil
}

// extend returns a trail for each way that the walk took from where t ends.
func (w *Walk) extend(t *trail) []*trail {
	here, l := make([]bool, len(w.layers[t.hop].nodes)), w.layers[t.hop+1]
	for _, place := range t.reached {
		here[place] = true
	}
	reached := map[uint32][]uint32{}
	for _, fan := range l.fans {
		if here[l.from[fan.From]] && len(fan.To) > 0 {
			reached[fan.Way] = append(reached[fan.Way], fan.To...)
		}
	}
	var trails []*trail
	for _, way := range slices.Sorted(maps.Keys(reached)) {
		slices.Sort(reached[way])
		trails = append(trails, &trail{t, t.hop + 1, way, t.product * l.r[way], slices.Compact(reached[way])})
	}
	return trails
}
