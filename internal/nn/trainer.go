package nn

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"

	"karl/internal/torch"
)

// Shards is how many batches make one step. They are computed side by side, which for small models is faster than
// spreading each operation over the cores; and a sum of two does not depend on its order, so runs repeat exactly.
const Shards = 2

// cachedElements is how many weights a CPU updates at a time, so that their state stays in its cache.
const cachedElements = 1 << 15

// Trainer takes optimiser steps on a model's weights, with a rate that warms up and then falls to nothing.
type Trainer struct {
	Steps int // taken so far

	params *Params
	adam   *adam
	masks  torch.Tensor
	rate   float64
	total  int
	seed   uint64
}

// NewTrainer prepares for total steps with the given peak rate.
func NewTrainer(params *Params, rate float64, total int, seed uint64) (*Trainer, error) {
	t := &Trainer{params: params, rate: rate, total: total, seed: seed}
	return t, torch.Run(torch.Mode{Device: params.Device}, func(s *torch.Scope) {
		t.adam, t.masks = newAdam(s, params.tensors), dropoutMasks(s, seed).Keep()
	})
}

// Step descends the sum of the shards' losses, and returns their mean.
func (t *Trainer) Step(loss func(s *torch.Scope, shard int, noise *Noise) torch.Tensor) (float64, error) {
	t.Steps++
	var losses [Shards]float64
	err := t.eachShard(true, func(s *torch.Scope, shard int) {
		noise := &Noise{rand.New(rand.NewPCG(t.seed, uint64(t.Steps*Shards+shard))), t.masks}
		l := loss(s, shard, noise)
		l.Backward()
		losses[shard] = float64(l.Floats()[0])
	})
	mean := 0.0
	for _, l := range losses {
		mean += l / Shards
	}
	if err == nil && (math.IsNaN(mean) || math.IsInf(mean, 0)) {
		err = errors.New("the loss is not a number: try a lower learning rate")
	}
	var clipping float64
	if err == nil {
		err = torch.Run(torch.Mode{Device: t.params.Device}, func(s *torch.Scope) { clipping = t.adam.clipping(s) })
	}
	if err != nil {
		return 0, err
	}
	warmUp := min(300, float64(t.total)/10)
	rate := t.rate * min(float64(t.Steps)/warmUp, max(float64(t.total-t.Steps), 1)/(float64(t.total)-warmUp), 1)
	return mean, t.eachShard(false, func(s *torch.Scope, shard int) {
		piece := cachedElements
		if t.params.Device != torch.CPU {
			piece = t.adam.size
		}
		for start := shard * piece; start < t.adam.size; start += Shards * piece {
			t.adam.update(s, start, min(piece, t.adam.size-start), t.Steps, rate, clipping)
		}
	})
}

func (t *Trainer) eachShard(grad bool, f func(s *torch.Scope, shard int)) error {
	mode := torch.Mode{Device: t.params.Device, Threads: runtime.GOMAXPROCS(0) / Shards, Grad: grad}
	var group errgroup.Group
	for shard := range Shards {
		group.Go(func() error { return torch.Run(mode, func(s *torch.Scope) { f(s, shard) }) })
	}
	return group.Wait()
}

// eachState visits every tensor that a checkpoint holds.
func (t *Trainer) eachState(f func(name string, state torch.Tensor)) error {
	return torch.Run(torch.Mode{Device: t.params.Device}, func(s *torch.Scope) {
		for i, name := range t.params.names {
			w := s.Use(t.params.tensors[i])
			f(name, w)
			f(name+":mean", t.adam.part(s.Use(t.adam.mean), i, w))
			f(name+":square", t.adam.part(s.Use(t.adam.square), i, w))
		}
	})
}

// Checkpoint returns the exact state of the training.
func (t *Trainer) Checkpoint() (*File, error) {
	f := NewFile()
	f.Put("steps", t.Steps)
	return f, t.eachState(func(name string, state torch.Tensor) { f.Arrays[name] = ArrayOf(state, false) })
}

// Resume returns the weights and the optimiser to a checkpoint.
func (t *Trainer) Resume(f *File) error {
	var missing error
	err := t.eachState(func(name string, state torch.Tensor) {
		if array := f.Arrays[name]; slices.Equal(array.Shape, state.Shape()) {
			state.Clear()
			state.MoveTowards(array.Tensor(state.Scope()), 1)
		} else {
			missing = fmt.Errorf("it lacks %s of shape %v", name, state.Shape())
		}
	})
	return errors.Join(err, missing, f.Get("steps", &t.Steps))
}

// Close releases the optimiser's state. The weights stay.
func (t *Trainer) Close() {
	t.adam.free()
	t.masks.Free()
}
