package nn

import (
	"math"

	"karl/internal/torch"
)

// adam is AdamW with the Transformer's betas, on gradients clipped to norm 1. It moves all weights into one vector,
// and their gradients into another, so that a step is a few operations and not a few for each weight.
type adam struct {
	weights, grads torch.Tensor
	mean, square   torch.Tensor // running means of each gradient and of its square
	starts         []int        // of each weight in those vectors
	size, decayed  int          // the matrices come first, and only they decay
}

const (
	beta1, beta2 = 0.9, 0.98
	weightDecay  = 0.02
	maxNorm      = 1.0

	alignment = 16 // elements, as the fastest kernels want
)

func newAdam(s *torch.Scope, weights []torch.Tensor) *adam {
	a := &adam{starts: make([]int, len(weights))}
	for _, matrices := range []bool{true, false} {
		a.decayed = a.size
		for i, w := range weights {
			if (len(w.Shape()) > 1) == matrices {
				a.starts[i] = a.size
				a.size += (w.Size() + alignment - 1) / alignment * alignment
			}
		}
	}
	a.weights, a.grads, a.mean, a.square = s.Zeros(a.size).Keep(), s.Zeros(a.size).Keep(), s.Zeros(a.size).Keep(), s.Zeros(a.size).Keep()
	for i, w := range weights {
		s.Use(w).TrainIn(a.part(s.Use(a.weights), i, w), a.part(s.Use(a.grads), i, w))
	}
	return a
}

// part returns the view of one of the vectors that belongs to w, the i-th weight.
func (a *adam) part(vector torch.Tensor, i int, w torch.Tensor) torch.Tensor {
	return vector.Narrow(0, a.starts[i], w.Size()).Reshape(w.Shape()...)
}

// clipping returns the factor that brings the whole gradient within maxNorm.
func (a *adam) clipping(s *torch.Scope) float64 {
	return min(1, maxNorm/math.Sqrt(float64(s.Use(a.grads).MatMul(a.grads).Floats()[0])+1e-12))
}

// update takes step t, counted from 1, for n elements from start, and clears their gradient.
func (a *adam) update(s *torch.Scope, start, n, t int, rate, clipping float64) {
	s.Only(func() torch.Tensor {
		piece := func(vector torch.Tensor) torch.Tensor { return s.Use(vector).Narrow(0, start, n) }
		w, g, mean, square := piece(a.weights), piece(a.grads), piece(a.mean), piece(a.square)
		g.ScaleInPlace(clipping)
		mean.MoveTowards(g, 1-beta1)
		square.MoveTowards(g.Mul(g), 1-beta2)
		g.Clear()
		if start < a.decayed {
			w.Narrow(0, 0, min(n, a.decayed-start)).ScaleInPlace(1 - rate*weightDecay)
		}
		step := rate * math.Sqrt(1-math.Pow(beta2, float64(t))) / (1 - math.Pow(beta1, float64(t)))
		divisor := square.Shift(1e-16).Sqrt()
		divisor.ScaleInPlace(-1 / step)
		w.AddQuotient(mean, divisor)
		return w
	})
}

func (a *adam) free() {
	for _, vector := range []torch.Tensor{a.weights, a.grads, a.mean, a.square} {
		vector.Free()
	}
}
