package nl2sparql

import (
	"math"

	"karl/graph"
	"karl/internal/nn"
	"karl/linker"
	"karl/schema"
)

// The number of features of a current set, and of a hint.
const setFeatures, hintFeatures = 8, 8

// view is a draft and its sight, as the decoder takes them in.
type view struct {
	draft   *draft
	set     [setFeatures]float32
	classes []*schema.Item // typical of the current set
}

// hint is what the graph says of a relation or a class that the next action may point at.
type hint struct {
	item     *schema.Item
	inverse  bool
	features [hintFeatures]float32
}

func (g *guide) view(d *draft, s sight) view {
	var outgoing, incoming float64
	for _, e := range s.set.Edges {
		if e.Inverse {
			incoming++
		} else {
			outgoing++
		}
	}
	size := float32(max(s.set.Size, 1))
	return view{d, [setFeatures]float32{
		nn.Flag(s.set.Size > 0), nn.Flag(s.set.Size > 1), logScale(float64(s.set.Size)), float32(s.set.Typed) / size,
		logScale(outgoing), logScale(incoming), nn.Flag(len(s.links) > 0), nn.Flag(len(g.catalog.Classes.Items) > 1),
	}, g.catalog.Typical(s.set)}
}

func logScale(x float64) float32 { return float32(math.Log1p(x) / 3) }

// hints lists what the graph offers to an operator. Words are those of the question outside its names.
func (g *guide) hints(op Op, s sight, words string) []hint {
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
	stems := graph.Stems(words)
	for i, h := range hints {
		covered := h.item.Covered(stems)
		hints[i].features[5], hints[i].features[6] = covered, nn.Flag(covered == 1)
		hints[i].features[7] = covered * float32(len(h.item.Stems)) / 2
	}
	return hints
}

// Outside returns a question without the words that the actions point at.
func Outside(q *linker.Question, actions []Action) string {
	text := []byte(q.Raw)
	for _, a := range actions {
		if a.Candidate != nil {
			for i := a.Candidate.Start; i < a.Candidate.End; i++ {
				text[i] = ' '
			}
		}
	}
	return string(text)
}
