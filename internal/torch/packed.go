package torch

import (
	"math"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/sugarme/gotch/libtch"
	"golang.org/x/sys/cpu"
)

// Precision is how finely a packed matrix holds its elements.
type Precision int

const (
	// Half is IEEE half precision, which loses nothing of a model file's weights.
	Half Precision = iota
	// Byte is faster, but also rounds the input, to 256 steps between its least and its greatest element, so each row
	// of a product depends a little on the others. The first input shows which columns are to be damped before that:
	// it should be a typical one, and always the same.
	Byte
)

// packing is a copy of a kept matrix in the layout of FBGEMM's kernels. A plain product copies its weights to such a
// layout each time, which for the few rows of one question takes as long as the arithmetic.
type packing struct {
	precision Precision
	once      sync.Once
	stale     atomic.Bool // the matrix has changed, or is being trained

	matrix, zeros Tensor
	// For Byte: the factor of each column of the input; and what 1 stands for in each row, and the row's sum.
	damping, steps, sums Tensor
}

// KeepPacked is Keep for a matrix that is a weight of Linear. On a CPU with AVX2, scopes that record no gradient then
// multiply by a packed copy, which is made at the first use. Once the matrix is changed or made Trainable, they use
// the matrix itself.
func (t Tensor) KeepPacked(precision Precision) Tensor {
	kept := t.Keep()
	if t.s.device == CPU && cpu.X86.HasAVX2 && cpu.X86.HasFMA {
		kept.packed = &packing{precision: precision}
	}
	return kept
}

// changing must be called before t is written to.
func (t Tensor) changing() Tensor {
	if t.packed != nil {
		t.packed.stale.Store(true)
	}
	return t
}

// Linear returns t·weightᵀ + bias. The bias may be the zero Tensor.
func (t Tensor) Linear(weight, bias Tensor) Tensor {
	if p := weight.packed; p != nil && t.s != nil && !t.s.grad && !p.stale.Load() && libtch.AtDim(t.handle()) > 1 {
		p.once.Do(func() { t.s.Only(func() Tensor { return p.pack(t.s.Use(weight), t) }) })
		return p.multiply(t, weight, bias)
	}
	return t.s.apply(func(o *handle) { libtch.AtgLinear(o, t.handle(), weight.handle(), bias.c) })
}

// byteRange keeps weights to seven bits. AVX2 adds two products of bytes in 16 bits, and with eight they can overflow.
const byteRange = 63

// pack makes and returns the copy of w, whose first input is x.
func (p *packing) pack(w, x Tensor) Tensor {
	p.zeros = w.s.Zeros(w.Shape()[0]).Keep()
	if p.precision == Half {
		p.matrix = w.unary(libtch.AtgFbgemmPackGemmMatrixFp16).Keep()
		return p.matrix
	}
	p.damping = damping(x.Reshape(-1, w.Shape()[1])).Keep()
	w = w.Div(p.damping)
	steps := w.largest(1).Shift(1e-20).Scale(1.0 / byteRange)
	whole := w.Div(steps.Unsqueeze(1)).unary(libtch.AtgRound_)
	p.steps, p.sums = steps.Keep(), whole.Sum(1).as(int32Type).Keep()
	p.matrix = whole.as(int8Type).unary(libtch.AtgFbgemmPackQuantizedMatrix).Keep()
	return p.matrix
}

// damping moves half of the excess of x's largest columns into the weights, as SmoothQuant does. A few columns of a
// BERT's states are far larger than the rest, and would leave those only a few of the 256 steps.
func damping(x Tensor) Tensor {
	sizes := x.largest(0).Floats()
	usual := slices.Sorted(slices.Values(sizes))[len(sizes)*3/4] + 1e-20
	for i, size := range sizes {
		sizes[i] = float32(1 / math.Sqrt(float64(max(size/usual, 1))))
	}
	return x.s.Floats(sizes, len(sizes))
}

// largest returns the greatest magnitude along a dimension, which goes.
func (t Tensor) largest(dim int64) Tensor {
	sizes := t.unary(libtch.AtgAbs)
	return t.s.apply(func(o *handle) { libtch.AtgAmax(o, sizes.c, []int64{dim}, 1, 0) })
}

var one, zero = libtch.AtsFloat(1), libtch.AtsInt(0)

func (p *packing) multiply(x, weight, bias Tensor) Tensor {
	matrix := p.matrix.handle()
	if bias.IsZero() {
		bias = p.zeros
	}
	if p.precision == Half {
		return x.s.apply(func(o *handle) { libtch.AtgFbgemmLinearFp16WeightFp32Activation(o, x.c, matrix, bias.c) })
	}
	x = x.Mul(p.damping)
	y := x.s.apply(func(o *handle) {
		libtch.AtgFbgemmLinearInt8WeightFp32Activation(o, x.c, weight.c, matrix, p.sums.c, one, zero, p.zeros.c)
	})
	return x.s.apply(func(o *handle) { libtch.AtgAddcmulOut(o, y.c, bias.c, y.c, p.steps.c) })
}

func (p *packing) free() {
	for _, t := range []Tensor{p.matrix, p.zeros, p.damping, p.steps, p.sums} {
		t.Free()
	}
}
