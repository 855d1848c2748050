package gfc

import (
	"cmp"
	"context"
	"slices"

	"karl/graph"
	"karl/internal/torch"
	"karl/kb"
	"karl/query"
)

// Scored is a value with its score, from 0 to 1.
type Scored struct {
	graph.Value
	Score float32
}

// mix returns ŷ = Σ aᵗeᵗ and, for each hop, where its places are in ŷ; -1 stands for one that is no answer.
func (w *Walk) mix(a []float32) (y *layer, at [][]int32) {
	most := 0
	for _, l := range w.layers[1:] {
		most += len(l.nodes)
	}
	y, at = &layer{places: newPlaces(most), sums: make([]float32, most)}, make([][]int32, len(w.layers)-1)
	for t, l := range w.layers[1:] {
		at[t] = make([]int32, len(l.nodes))
		for place, n := range l.nodes {
			if at[t][place] = -1; w.answers(t+1, uint32(place)) {
				i := y.add(n)
				y.sums[i] += a[t] * l.score(uint32(place))
				at[t][place] = int32(i)
			}
		}
	}
	y.sums = y.sums[:len(y.nodes)]
	return y, at
}

// Answers returns the entities whose ŷ is at least a share of the highest, the best first. Among equals the least
// prominent leads, since a hub is the likelier to be reached by chance. The weights a are those of the hops.
func (w *Walk) Answers(ctx context.Context, a []float32, share float32) ([]Scored, error) {
	y, _ := w.mix(a)
	if len(y.sums) == 0 {
		return nil, nil
	}
	best := y.frontier(len(y.sums), share*slices.Max(y.sums))
	slices.SortFunc(best, func(i, j uint32) int {
		return cmp.Or(cmp.Compare(y.sums[j], y.sums[i]), cmp.Compare(y.nodes[j], y.nodes[i]))
	})
	answers, nodes := make([]Scored, len(best)), make([]kb.Node, len(best))
	for i, place := range best {
		answers[i].Score, nodes[i] = y.score(place), y.nodes[place]
	}
	values, err := w.graph.Values(ctx, nodes)
	if err != nil {
		return nil, err
	}
	for i, v := range values {
		answers[i].Value = v
	}
	return answers, nil
}

// answerWeight is how many times an error on a gold answer counts.
const answerWeight = 10

// Loss is one question's loss with its gradient. The zero Loss is that of a question that is left out.
type Loss struct {
	Value float32
	R     [][]float32 // by hop and way
	A     []float32   // by hop
}

// Loss returns the squared error of ŷ against the gold answers, on which it counts ten times. It is scaled so that
// reaching nothing costs 1.
func (w *Walk) Loss(ctx context.Context, a []float32, gold []query.Term) (Loss, error) {
	nodes, err := w.graph.Nodes(ctx, gold)
	if err != nil {
		return Loss{}, err
	}
	y, at := w.mix(a)
	right := make([]bool, len(y.nodes))
	for _, n := range nodes {
		if i, ok := y.find(n); ok {
			right[i] = true
		}
	}
	scale, missed := 1/float32(answerWeight*max(len(gold), 1)), len(gold)
	loss := Loss{R: make([][]float32, len(at)), A: make([]float32, len(a))}
	dY := y.sums
	for i, miss := range y.sums {
		weight := scale
		if right[i] {
			miss, weight, missed = miss-1, answerWeight*scale, missed-1
		}
		loss.Value += weight * miss * miss
		dY[i] = 2 * weight * miss
	}
	loss.Value += answerWeight * scale * float32(max(missed, 0))

	dScores := make([]float32, len(w.layers[len(at)].nodes))
	for t, at := range slices.Backward(at) {
		before, l := w.layers[t], w.layers[t+1]
		for place, i := range at {
			if i >= 0 {
				loss.A[t] += dY[i] * l.score(uint32(place))
				dScores[place] += dY[i] * a[t]
			}
		}
		loss.R[t] = make([]float32, len(l.r))
		dBefore := make([]float32, len(before.nodes))
		l.backward(before, dScores, loss.R[t], dBefore)
		dScores = dBefore
	}
	return loss, nil
}

// Backpropagate returns a scalar with the mean of a batch's losses as its value and their gradients as its own.
// The walks took their scores from r, [batch, hops, ways], and a, [batch, hops].
func Backpropagate(r, a torch.Tensor, losses []Loss) torch.Tensor {
	shape := r.Shape()
	batch, hops, ways := shape[0], shape[1], shape[2]
	dR, dA := make([]float32, batch*hops*ways), make([]float32, batch*hops)
	var total float32
	for i, loss := range losses {
		total += loss.Value
		copy(dA[i*hops:], loss.A)
		for t, d := range loss.R {
			copy(dR[(i*hops+t)*ways:], d)
		}
	}
	s := r.Scope()
	linear := r.Mul(s.Floats(dR, shape...)).Total().Add(a.Mul(s.Floats(dA, batch, hops)).Total())
	return linear.Shift(float64(total - linear.Floats()[0])).Scale(1 / float64(batch))
}
