package torch

import "github.com/sugarme/gotch/libtch"

type handle = libtch.Ctensor

func (t Tensor) unary(op func(*handle, handle)) Tensor {
	return t.s.apply(func(o *handle) { op(o, t.handle()) })
}

func (t Tensor) binary(op func(*handle, handle, handle), u Tensor) Tensor {
	return t.s.apply(func(o *handle) { op(o, t.handle(), u.handle()) })
}

func (t Tensor) withScalar(op func(*handle, handle, libtch.Cscalar), x float64) Tensor {
	scalar := libtch.AtsFloat(x)
	defer libtch.AtsFree(scalar)
	return t.s.apply(func(o *handle) { op(o, t.handle(), scalar) })
}

// Add returns t + u. Like the other elementwise operations, it broadcasts.
func (t Tensor) Add(u Tensor) Tensor { return t.binary(libtch.AtgAdd, u) }

// Sub returns t − u.
func (t Tensor) Sub(u Tensor) Tensor { return t.binary(libtch.AtgSub, u) }

// Mul returns t ⊙ u.
func (t Tensor) Mul(u Tensor) Tensor { return t.binary(libtch.AtgMul, u) }

// Div returns t / u.
func (t Tensor) Div(u Tensor) Tensor { return t.binary(libtch.AtgDiv, u) }

// Scale returns x·t.
func (t Tensor) Scale(x float64) Tensor { return t.withScalar(libtch.AtgMulScalar, x) }

// Shift returns t + x.
func (t Tensor) Shift(x float64) Tensor { return t.withScalar(libtch.AtgAddScalar, x) }

// Sqrt returns √t.
func (t Tensor) Sqrt() Tensor { return t.unary(libtch.AtgSqrt) }

// Above returns 1 where t > x, and else 0. No gradient passes through it.
func (t Tensor) Above(x float64) Tensor { return t.withScalar(libtch.AtgGt, x).as(floatType) }

// Log returns the natural logarithm of t.
func (t Tensor) Log() Tensor { return t.unary(libtch.AtgLog) }

// Relu returns max(t, 0).
func (t Tensor) Relu() Tensor { return t.unary(libtch.AtgRelu) }

// Gelu returns the exact Gaussian error linear unit of t.
func (t Tensor) Gelu() Tensor { return t.unary(gelu) }

// Softplus returns log(1 + eᵗ).
func (t Tensor) Softplus() Tensor { return t.unary(libtch.AtgSoftplus) }

// MatMul returns the matrix product of the last two dimensions.
func (t Tensor) MatMul(u Tensor) Tensor { return t.binary(libtch.AtgMatmul, u) }

// Sum adds along a dimension, which goes.
func (t Tensor) Sum(dim int) Tensor {
	return t.s.apply(func(o *handle) { libtch.AtgSumDimIntlist(o, t.handle(), []int64{int64(dim)}, 1, 0, sameType) })
}

// Total adds all of the elements.
func (t Tensor) Total() Tensor {
	return t.s.apply(func(o *handle) { libtch.AtgSum(o, t.handle(), sameType) })
}

// CumSum returns the running sums along a dimension.
func (t Tensor) CumSum(dim int) Tensor {
	return t.s.apply(func(o *handle) { libtch.AtgCumsum(o, t.handle(), int64(dim), sameType) })
}

// Softmax normalises the last dimension.
func (t Tensor) Softmax() Tensor {
	return t.s.apply(func(o *handle) { libtch.AtgSoftmax(o, t.handle(), -1, sameType) })
}

// LogSoftmax returns the logarithm of Softmax.
func (t Tensor) LogSoftmax() Tensor {
	return t.s.apply(func(o *handle) { libtch.AtgLogSoftmax(o, t.handle(), -1, sameType) })
}

// Unit scales the last dimension to length 1.
func (t Tensor) Unit() Tensor { return t.Div(t.Mul(t).Sum(-1).Shift(1e-8).Sqrt().Unsqueeze(-1)) }

// LayerNorm normalises the last dimension, then scales and shifts it.
func (t Tensor) LayerNorm(weight, bias Tensor, eps float64) Tensor {
	return t.s.apply(func(o *handle) {
		libtch.AtgLayerNorm(o, t.handle(), wide(weight.Shape()), 1, weight.handle(), bias.handle(), eps, 0)
	})
}

// Attend returns softmax(t·keysᵀ/√d + mask)·values.
func (t Tensor) Attend(keys, values, mask Tensor) Tensor {
	return t.s.apply(func(o *handle) {
		libtch.AtgScaledDotProductAttention(o, t.handle(), keys.handle(), values.handle(), mask.handle(), 0, 0, 0, 1)
	})
}
