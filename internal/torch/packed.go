package torch

import (
	"cmp"
	"fmt"
	"sync"
	"sync/atomic"
	"unsafe"

	"github.com/sugarme/gotch/libtch"
	"golang.org/x/sys/cpu"

	"karl/internal/quant"
)

// Precision is how finely a packed matrix holds its elements.
type Precision int

const (
	// Half is IEEE half precision, which loses nothing of a model file's weights.
	Half Precision = iota
	// Byte is faster, but also rounds each row of the input, to 256 steps. The first input shows which columns are to be
	// damped before that: it should be a typical one, and always the same. A shape that quant does not take gets Half.
	Byte
)

// packing is a copy of a kept matrix in the layout of FBGEMM's kernels, or of quant's. A plain product copies its
// weights to such a layout each time, which for the few rows of one question takes as long as the arithmetic.
type packing struct {
	precision Precision
	once      sync.Once
	stale     atomic.Bool // the matrix has changed, or is being trained

	halves, zeros Tensor
	bytes         *quant.Matrix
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
		p.once.Do(func() { p.pack(t.s.Use(weight), t) })
		return p.multiply(t, cmp.Or(bias, p.zeros))
	}
	return t.s.apply(func(o *handle) { libtch.AtgLinear(o, t.handle(), weight.handle(), bias.c) })
}

// pack makes the copy of w, whose first input is x.
func (p *packing) pack(w, x Tensor) {
	out, in := w.Shape()[0], w.Shape()[1]
	p.zeros = w.s.Zeros(out).Keep()
	if p.precision == Byte && quant.Fits(out, in) {
		p.bytes = quant.Pack(w.view(), in, x.view(), x.s.helper)
	} else {
		p.halves = w.unary(libtch.AtgFbgemmPackGemmMatrixFp16).Keep()
	}
}

func (p *packing) multiply(x, bias Tensor) Tensor {
	if p.bytes == nil {
		return x.s.apply(func(o *handle) { libtch.AtgFbgemmLinearFp16WeightFp32Activation(o, x.c, p.halves.handle(), bias.c) })
	}
	shape, shifts := x.Shape(), x.s.Use(bias).view()
	shape[len(shape)-1] = len(shifts)
	y := x.s.apply(func(o *handle) { libtch.AtgEmpty(o, wide(shape), len(shape), floatType, CPU.code()) })
	if !p.bytes.Multiply(y.view(), x.view(), shifts, x.s.helper) {
		panic(failure(fmt.Sprintf("an input of shape %v does not fit its weights", x.Shape())))
	}
	return y
}

// view returns the elements of a float tensor on the CPU, with no copy if they are in order. They last as long as its scope.
func (t Tensor) view() []float32 {
	if !libtch.AtIsContiguous(t.c) {
		t = t.unary(libtch.AtgContiguous)
	}
	return unsafe.Slice((*float32)(libtch.AtDataPtr(t.c)), t.Size())
}

func (p *packing) free() {
	p.halves.Free()
	p.zeros.Free()
}
