package nn

import (
	"math"

	"karl/internal/torch"
)

// adam is AdamW with the Transformer's betas, on gradients clipped to norm 1.
type adam struct {
	weights      []torch.Tensor
	mean, square []torch.Tensor // running means of each gradient and of its square
}

const (
	beta1, beta2 = 0.9, 0.98
	weightDecay  = 0.02
	maxNorm      = 1.0
)

func newAdam(s *torch.Scope, weights []torch.Tensor) *adam {
	a := &adam{weights: weights}
	for _, w := range weights {
		s.Use(w).Trainable()
		a.mean = append(a.mean, s.Zeros(w.Shape()...).Keep())
		a.square = append(a.square, s.Zeros(w.Shape()...).Keep())
	}
	return a
}

// clipping returns the factor that brings the whole gradient within maxNorm.
func (a *adam) clipping(s *torch.Scope) float64 {
	total := s.Zeros(1)
	for _, w := range a.weights {
		if g := s.Use(w).Grad(); !g.IsZero() {
			flat := g.Reshape(-1)
			total = total.Add(flat.MatMul(flat))
		}
	}
	return min(1, maxNorm/math.Sqrt(float64(total.Floats()[0])+1e-12))
}

// update takes step t, counted from 1, for the i-th weight, and clears its gradient.
func (a *adam) update(s *torch.Scope, i, t int, rate, clipping float64) {
	w, mean, square := s.Use(a.weights[i]), s.Use(a.mean[i]), s.Use(a.square[i])
	s.Only(func() torch.Tensor {
		g := w.Grad()
		if g.IsZero() {
			g = s.Zeros(w.Shape()...)
		}
		g.ScaleInPlace(clipping)
		mean.MoveTowards(g, 1-beta1)
		square.MoveTowards(g.Mul(g), 1-beta2)
		g.Clear()
		if len(w.Shape()) > 1 {
			w.ScaleInPlace(1 - rate*weightDecay)
		}
		step := rate * math.Sqrt(1-math.Pow(beta2, float64(t))) / (1 - math.Pow(beta1, float64(t)))
		divisor := square.Shift(1e-16).Sqrt()
		divisor.ScaleInPlace(-1 / step)
		w.AddQuotient(mean, divisor)
		return w
	})
}
