package torch

import "github.com/sugarme/gotch/libtch"

// Log returns the natural logarithm of t.
func (t Tensor) Log() Tensor { return t.unary(libtch.AtgLog) }
