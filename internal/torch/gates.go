package torch

import "github.com/sugarme/gotch/libtch"

// Sigmoid returns 1 / (1 + e⁻ᵗ).
func (t Tensor) Sigmoid() Tensor { return t.unary(libtch.AtgSigmoid) }
