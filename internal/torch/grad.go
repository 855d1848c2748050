package torch

import "github.com/sugarme/gotch/libtch"

// Trainable makes Backward collect t's gradient, and returns t.
func (t Tensor) Trainable() Tensor {
	return t.s.apply(func(o *handle) { libtch.AtgSetRequiresGrad(o, t.changing().handle(), 1) })
}

// TrainIn moves t's elements into values, and makes it Trainable with its gradient in grads, which is left at zero.
// Both have t's shape, and may be views. The scope must not record gradients.
func (t Tensor) TrainIn(values, grads Tensor) {
	moveTo := func(t, place Tensor) { t.binary(libtch.AtgSetSourceTensor_, place) }
	values.Clear()
	values.MoveTowards(t, 1)
	moveTo(t.Trainable(), values)
	libtch.AtGradSetEnabled(1) // a tensor has a gradient only after a backward pass
	defer libtch.AtGradSetEnabled(0)
	t.Total().Backward()
	libtch.AtGradSetEnabled(0)
	moveTo(t.Grad(), grads)
	grads.Clear()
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
