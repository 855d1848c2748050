package nn

import (
	"math"

	"karl/internal/torch"
)

// Linear is an affine map of the last dimension.
type Linear struct {
	Weight, Bias torch.Tensor
}

// NewLinear makes a Linear whose outputs start with about half the deviation of its inputs.
func NewLinear(b Builder, in, out int) Linear {
	return Linear{b.Weight("weight", 0, 0.5/math.Sqrt(float64(in)), out, in), b.Weight("bias", 0, 0, out)}
}

// Forward maps [..., in] to [..., out].
func (l Linear) Forward(x torch.Tensor) torch.Tensor { return x.Linear(l.Weight, l.Bias) }
