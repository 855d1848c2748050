package torch

import "github.com/sugarme/gotch/libtch"

// Trainable makes Backward collect t's gradient, and returns t.
func (t Tensor) Trainable() Tensor {
	return t.s.apply(func(o *handle) { libtch.AtgSetRequiresGrad(o, t.changing().handle(), 1) })
}

// Backward adds the gradient of the scalar t to that of each trainable tensor behind it.
// Several scopes may do so at once.
func (t Tensor) Backward() {
	libtch.AtBackward(t.handle(), 0, 0)
	check()
}

// Grad returns the gradient collected so far, or the zero Tensor before the first Backward that reaches t.
func (t Tensor) Grad() Tensor {
	grad := t.unary(libtch.AtgGrad)
	if !libtch.AtDefined(grad.c) {
		return Tensor{}
	}
	return grad
}

// Clear sets t to zero, in place.
func (t Tensor) Clear() { t.changing().unary(libtch.AtgZero_) }

// ScaleInPlace multiplies t by x.
func (t Tensor) ScaleInPlace(x float64) { t.changing().withScalar(libtch.AtgMulScalar_, x) }

// MoveTowards moves t the given share of the way to u, in place.
func (t Tensor) MoveTowards(u Tensor, share float64) {
	t.changing().withScalar(func(o *handle, c handle, x libtch.Cscalar) { libtch.AtgLerp_(o, c, u.handle(), x) }, share)
}

// AddQuotient adds u / v to t, in place.
func (t Tensor) AddQuotient(u, v Tensor) {
	t.s.apply(func(o *handle) { libtch.AtgAddcdiv_(o, t.changing().handle(), u.handle(), v.handle()) })
}
