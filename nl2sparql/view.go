package nl2sparql

import (
	"math"

	"karl/graph"
	"karl/internal/nn"
	"karl/linker"
	"karl/schema"
)

// The number of features of a current set, and of a hint.
const setFeatures, hintFeatures = 12, 11

// view is a draft and its sight, as the decoder takes them in.
type view struct {
	draft   *draft
	set     [setFeatures]float32
	classes []*schema.Item // typical of the current set
	// The stems of the question outside the names that the draft uses, and those that no label in it accounts for.
	stems, unsaid []string
	onward        float32 // how well the best relation of the current set fits those words
}

// hint is what the graph says of a relation or a class that the next action may point at.
type hint struct {
	item     *schema.Item
	inverse  bool
	features [hintFeatures]float32
}

func (g *guide) view(q *linker.Question, d *draft, s sight) view {
	v := view{draft: d, classes: g.catalog.Typical(s.set), stems: graph.Stems(Outside(q, d.actions))}
	v.unsaid = Unsaid(v.stems, d.actions)
	var outgoing, incoming float64
	for _, e := range s.set.Edges {
		if e.Inverse {
			incoming++
		} else {
			outgoing++
		}
		v.onward = max(v.onward, g.relations[e.Relation].Covered(v.unsaid))
	}
	size := float32(max(s.set.Size, 1))
	name, number := q.Unused(Used(d.actions))
	v.set = [setFeatures]float32{
		nn.Flag(s.set.Size > 0), nn.Flag(s.set.Size > 1), logScale(float64(s.set.Size)), float32(s.set.Typed) / size,
		logScale(outgoing), logScale(incoming), nn.Flag(len(s.links) > 0), nn.Flag(len(g.catalog.Classes.Items) > 1),
		v.onward, min(float32(len(v.unsaid))/4, 2), float32(name.Chance()), nn.Flag(!number.IsZero()),
	}
	return v
}

func logScale(x float64) float32 { return float32(math.Log1p(x) / 3) }

// hints lists what the graph offers to an operator.
func (g *guide) hints(op Op, s sight, v view) []hint {
	var hints []hint
	size := float32(max(s.set.Size, 1))
	if op == Class {
		for _, m := range s.set.Classes {
			if class := g.catalog.Class(m.Class); class != nil {
				hints = append(hints, hint{item: class, features: [hintFeatures]float32{1, float32(m.Count) / size}})
			}
		}
	} else {
		places := map[graph.Edge]int{}
		features := func(relation string, inverse bool) *[hintFeatures]float32 {
			edge := graph.Edge{Relation: relation, Inverse: inverse}
			if _, listed := places[edge]; !listed {
				places[edge], hints = len(hints), append(hints, hint{item: g.relations[relation], inverse: inverse})
			}
			return &hints[places[edge]].features
		}
		for _, e := range s.set.Edges {
			f := features(e.Relation, e.Inverse)
			f[0], f[1] = 1, float32(e.Count)/size
		}
		for _, e := range s.other.Edges {
			f := features(e.Relation, !e.Inverse)
			f[2], f[3] = 1, f[0]
		}
		for _, e := range s.links {
			f := features(e.Relation, e.Inverse)
			f[0], f[2], f[3], f[4] = 1, 1, 1, 1
		}
	}
	for i, h := range hints {
		covered, back := h.item.Covered(v.unsaid), v.draft.retraces(h.item, h.inverse)
		copy(hints[i].features[5:], []float32{
			covered, nn.Flag(covered == 1), covered * float32(len(h.item.Stems)) / 2, h.item.Covered(v.stems) - covered,
			nn.Flag(back), nn.Flag(!back && h.item == v.draft.arrival.Item),
		})
	}
	return hints
}
