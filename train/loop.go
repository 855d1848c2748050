package train

import (
	"context"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"sync/atomic"

	"karl/internal/nn"
	"karl/internal/torch"
)

const batchSize = 24 // for each shard

// loop trains one part of the model, in epochs, and resumes from its checkpoint.
type loop struct {
	name   string
	params *nn.Params
	rate   float64
	epochs int
	groups [][]*lesson // a batch is taken from one group
	loss   func(s *torch.Scope, batch []*lesson, noise *nn.Noise) torch.Tensor
	// after, if set, is called at the end of each epoch. State points to what it changes, which checkpoints keep too.
	after func(epoch int) error
	state any
}

func (r *run) train(ctx context.Context, l loop) error {
	total := len(r.batches(l.groups, 0)) * l.epochs
	if total == 0 {
		return fmt.Errorf("no question can be used to train the %s", l.name)
	}
	var done atomic.Int64
	return nn.Course[[]*lesson]{
		Params: l.params, Rate: l.rate, Epochs: l.epochs, Seed: r.Seed, After: l.after, State: l.state,
		Batches: func(epoch int) [][]*lesson { return r.batches(l.groups, epoch) },
		Loss: func(s *torch.Scope, batch []*lesson, noise *nn.Noise) torch.Tensor {
			if r.watch != nil {
				r.watch("training the "+l.name, min(int(done.Add(1)), total), total)
			}
			return l.loss(s, batch, noise)
		},
		Checkpoint: filepath.Join(r.Work, fmt.Sprintf("%s-v1-%s.checkpoint", l.name, r.id)),
		Logf:       func(format string, args ...any) { r.logf("%s: %s", l.name, fmt.Sprintf(format, args...)) },
	}.Run(ctx)
}

// batches deals an epoch's lessons into batches of like length.
func (r *run) batches(groups [][]*lesson, epoch int) [][]*lesson {
	random := rand.New(rand.NewPCG(r.Seed, uint64(epoch)))
	var batches [][]*lesson
	for _, group := range groups {
		var all []*lesson
		for _, l := range group {
			all = append(all, slices.Repeat([]*lesson{l}, l.repeats)...)
		}
		random.Shuffle(len(all), func(i, j int) { all[i], all[j] = all[j], all[i] })
		slices.SortStableFunc(all, func(a, b *lesson) int { return len(a.text.Tokens)/2 - len(b.text.Tokens)/2 })
		for n := (len(all) + batchSize - 1) / batchSize; n > 0; n-- {
			batches, all = append(batches, all[:len(all)/n]), all[len(all)/n:]
		}
	}
	random.Shuffle(len(batches), func(i, j int) { batches[i], batches[j] = batches[j], batches[i] })
	return batches
}
