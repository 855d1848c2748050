package train

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/google/renameio/v2"

	"karl/internal/nn"
	"karl/internal/torch"
)

const (
	batchSize       = 24 // for each shard
	checkpointEvery = 2 * time.Minute
)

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
	steps := (len(r.batches(l.groups, 0)) + nn.Shards - 1) / nn.Shards
	if steps == 0 {
		return fmt.Errorf("no question can be used to train the %s", l.name)
	}
	trainer, err := nn.NewTrainer(l.params, l.rate, steps*l.epochs, r.Seed)
	if err != nil {
		return err
	}
	defer trainer.Close()
	path := filepath.Join(r.Work, fmt.Sprintf("%s-v1-%s.checkpoint", l.name, r.id))
	if err := resume(trainer, path, l.state); err != nil {
		return fmt.Errorf("checkpoint %s cannot be used: %w", path, err)
	}
	if trainer.Steps > 0 {
		r.logf("%s: resuming at step %d", l.name, trainer.Steps)
	}

	saved, logged, recent := time.Now(), time.Now(), 0.0
	for epoch := trainer.Steps / steps; epoch < l.epochs; epoch++ {
		batches := r.batches(l.groups, epoch)
		for step := trainer.Steps % steps; step < steps; step++ {
			loss, err := trainer.Step(func(s *torch.Scope, shard int, noise *nn.Noise) torch.Tensor {
				return l.loss(s, batches[(step*nn.Shards+shard)%len(batches)], noise)
			})
			if recent = cmp.Or(recent, loss); err != nil {
				return err
			}
			recent += (loss - recent) / 50
			last := step == steps-1
			if last || time.Since(logged) > 30*time.Second {
				r.logf("%s: epoch %d of %d, step %d of %d, loss %.3f", l.name, epoch+1, l.epochs, step+1, steps, recent)
				logged = time.Now()
			}
			if last && l.after != nil {
				if err := l.after(epoch); err != nil {
					return err
				}
			}
			if last || ctx.Err() != nil || time.Since(saved) > checkpointEvery {
				if err := cmp.Or(checkpoint(trainer, path, l.state), ctx.Err()); err != nil {
					return err
				}
				saved = time.Now()
			}
		}
	}
	return nil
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

const stateEntry = "state"

func checkpoint(trainer *nn.Trainer, path string, state any) error {
	file, err := trainer.Checkpoint()
	if err != nil {
		return err
	}
	file.Put(stateEntry, state)
	return renameio.WriteFile(path, file.Encode(), 0o644)
}

func resume(trainer *nn.Trainer, path string, state any) error {
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	file, err := nn.Decode(data)
	if err != nil {
		return err
	}
	return cmp.Or(trainer.Resume(file), file.Get(stateEntry, &state))
}
