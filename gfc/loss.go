package gfc

import (
	"context"
	"slices"

	"karl/internal/nn"
	"karl/internal/torch"
	"karl/query"
)

// Loss is the mean over examples of each one's weight times its losses: the cross-entropy of its role and, given a gold
// path, of a and of each r; and, where the graph has the answers, the paper's squared error of ŷ.
func (r *Reasoner) Loss(ctx context.Context, s *torch.Scope, examples []*Example, weights []float64, noise *nn.Noise) (torch.Tensor, error) {
	n, ways := len(examples), 2*r.table.Len()
	topics, role, length := make([]Topic, n), make([]float32, n*int(roles)), make([]float32, n*MaxHops)
	var rows, golds []int
	var rowWeights, goldWeights []float32
	for i, x := range examples {
		weight := float32(weights[i])
		topics[i], role[i*int(roles)+int(x.role)] = x.Topic, weight
		if x.ways != nil {
			length[i*MaxHops+len(x.ways)-1] = weight
		}
		for hop, way := range x.ways {
			if way >= 0 {
				golds, goldWeights = append(golds, len(rows)*ways+way), append(goldWeights, weight)
			}
			rows, rowWeights = append(rows, i*MaxHops+hop), append(rowWeights, weight)
		}
	}

	p := r.model.forward(s, topics, noise)
	gain := p.roles.LogSoftmax().Mul(s.Floats(role, n, int(roles))).Total().Add(p.Weights.LogSoftmax().Mul(s.Floats(length, n, MaxHops)).Total())
	if len(golds) == 0 {
		return gain.Scale(-1 / float64(n)), nil
	}
	q, words := r.model.intend(p, rows, noise)
	odds := r.model.score(q, words, r.table, noise) // [rows, ways]
	right := odds.Reshape(-1).Rows(golds).Mul(s.Floats(goldWeights, len(golds))).Total()
	loss := odds.Softplus().Sum(1).Mul(s.Floats(rowWeights, len(rows))).Total().Sub(right).Sub(gain).Scale(1 / float64(n))
	if !slices.ContainsFunc(examples, func(x *Example) bool { return x.answers != nil }) {
		return loss, nil
	}

	scores, a := s.Zeros(n*MaxHops, ways).AddRows(rows, odds.Sigmoid()).Reshape(n, MaxHops, ways), p.Weights.Softmax()
	errors, err := r.errors(ctx, examples, scores.Floats(), a.Floats())
	if err != nil {
		return loss, err
	}
	return loss.Add(Backpropagate(scores, a, errors)), nil
}

// errors walks each example that has answers, as far as its gold path goes.
func (r *Reasoner) errors(ctx context.Context, examples []*Example, scores, a []float32) ([]Loss, error) {
	losses, hops := make([]Loss, len(examples)), slices.Collect(slices.Chunk(scores, 2*r.table.Len()))
	for i, x := range examples {
		if x.answers == nil {
			continue
		}
		walk, err := r.walker.Walk(ctx, []query.Term{x.entity}, hops[i*MaxHops:][:len(x.ways)])
		if err == nil {
			losses[i], err = walk.Loss(ctx, a[i*MaxHops:][:MaxHops], x.answers)
		}
		if err != nil {
			return nil, err
		}
	}
	return losses, nil
}
