package nn

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"time"

	"github.com/google/renameio/v2"

	"karl/internal/torch"
)

const (
	checkpointEvery = 2 * time.Minute
	logEvery        = 30 * time.Second
	stateEntry      = "state"
)

// Course is the training of some weights, in epochs, on batches of type B.
type Course[B any] struct {
	Params  *Params
	Rate    float64
	Epochs  int
	Seed    uint64
	Batches func(epoch int) []B // as many in each epoch, and at least one
	Loss    func(s *torch.Scope, batch B, noise *Noise) torch.Tensor
	// After, if set, is called at the end of each epoch. State points to what it changes, which checkpoints keep too.
	After      func(epoch int) error
	State      any
	Checkpoint string // a file
	Logf       func(format string, args ...any)
}

// Run trains from the checkpoint, if there is one. It writes that after each epoch, every two minutes, and when the
// context ends.
func (c Course[B]) Run(ctx context.Context) error {
	steps := (len(c.Batches(0)) + Shards - 1) / Shards
	trainer, err := NewTrainer(c.Params, c.Rate, steps*c.Epochs, c.Seed)
	if err != nil {
		return err
	}
	defer trainer.Close()
	if err := c.resume(trainer); err != nil {
		return fmt.Errorf("checkpoint %s cannot be used: %w", c.Checkpoint, err)
	}
	if trainer.Steps > 0 {
		c.Logf("resuming at step %d", trainer.Steps)
	}

	saved, logged, recent := time.Now(), time.Now(), 0.0
	for epoch := trainer.Steps / steps; epoch < c.Epochs; epoch++ {
		batches := c.Batches(epoch)
		for step := trainer.Steps % steps; step < steps; step++ {
			loss, err := trainer.Step(func(s *torch.Scope, shard int, noise *Noise) torch.Tensor {
				return c.Loss(s, batches[(step*Shards+shard)%len(batches)], noise)
			})
			if recent = cmp.Or(recent, loss); err != nil {
				return err
			}
			recent += (loss - recent) / 50
			last := step == steps-1
			if last || time.Since(logged) > logEvery {
				c.Logf("epoch %d of %d, step %d of %d, loss %.3f", epoch+1, c.Epochs, step+1, steps, recent)
				logged = time.Now()
			}
			if last && c.After != nil {
				if err := c.After(epoch); err != nil {
					return err
				}
			}
			if last || ctx.Err() != nil || time.Since(saved) > checkpointEvery {
				if err := cmp.Or(c.save(trainer), ctx.Err()); err != nil {
					return err
				}
				saved = time.Now()
			}
		}
	}
	return nil
}

func (c Course[B]) save(trainer *Trainer) error {
	file, err := trainer.Checkpoint()
	if err != nil {
		return err
	}
	file.Put(stateEntry, c.State)
	return renameio.WriteFile(c.Checkpoint, file.Encode(), 0o644)
}

func (c Course[B]) resume(trainer *Trainer) error {
	data, err := os.ReadFile(c.Checkpoint)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	file, err := Decode(data)
	if err != nil {
		return err
	}
	return cmp.Or(trainer.Resume(file), file.Get(stateEntry, &c.State))
}
