package paper

import (
	"context"
	"math/rand/v2"
	"slices"

	"karl/gfc"
	"karl/internal/nn"
	"karl/internal/torch"
)

const (
	trainBatch = 16 // for each shard
	// fullSparsity is the weight of −log(1 − r) in the last epoch. A needless relation seldom changes the answers,
	// so these alone do little to turn it off. In the first epoch, while the paths are being found, it costs nothing.
	fullSparsity = 0.03
)

// lesson is a batch to train on.
type lesson struct {
	batch    []*example
	sparsity float64
}

func (r *run) lessons(epoch int) []lesson {
	random, shuffled := rand.New(rand.NewPCG(r.Seed, uint64(epoch))), slices.Clone(r.train)
	random.Shuffle(len(shuffled), func(i, j int) { shuffled[i], shuffled[j] = shuffled[j], shuffled[i] })
	var lessons []lesson
	for batch := range slices.Chunk(shuffled, trainBatch) {
		lessons = append(lessons, lesson{batch, fullSparsity * float64(epoch) / float64(max(r.Epochs-1, 1))})
	}
	return lessons
}

// loss is the error of the answers, plus the cross-entropy of the hop labels that there are, plus the cost of r.
func (r *run) loss(ctx context.Context, s *torch.Scope, l lesson, noise *nn.Noise) torch.Tensor {
	m, size := r.model, len(l.batch)
	scores := m.forward(s, l.batch, noise)
	losses, labels := make([]gfc.Loss, size), make([]float32, size*m.Hops)
	ways, a := scores.split()
	for i, e := range l.batch {
		walk, err := r.walker.Walk(ctx, e.topics, ways[i])
		if err == nil {
			losses[i], err = walk.Loss(ctx, a[i], e.gold)
		}
		if err != nil {
			s.Fail(err)
		}
		if e.Hops > 0 {
			labels[i*m.Hops+e.Hops-1] = 1
		}
	}
	likelihood := scores.aLogits.LogSoftmax().Mul(s.Floats(labels, size, m.Hops)).Total()
	extra := scores.rLogits.Softplus().Total().Scale(l.sparsity).Sub(likelihood).Scale(1 / float64(size))
	return gfc.Backpropagate(scores.r, scores.a, losses).Add(extra)
}
