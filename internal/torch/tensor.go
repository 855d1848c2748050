package torch

import (
	"fmt"
	"unsafe"

	"github.com/sugarme/gotch/libtch"
)

// Tensor is a handle. The result of an operation belongs to the scope of its receiver.
type Tensor struct {
	c      libtch.Ctensor
	s      *Scope
	packed *packing // set by KeepPacked
}

// libtorch's codes for element types.
const (
	sameType  = -1
	int64Type = 4
	halfType  = 5
	floatType = 6
)

// Floats makes a tensor of the given shape from its elements.
func (s *Scope) Floats(data []float32, shape ...int) Tensor {
	return fromData(s, data, floatType, shape)
}

// Halves makes a float tensor from elements in IEEE half precision.
func (s *Scope) Halves(data []uint16, shape ...int) Tensor {
	return fromData(s, data, halfType, shape).as(floatType)
}

// Indices makes a vector of indices.
func (s *Scope) Indices(data []int) Tensor { return fromData(s, data, int64Type, []int{len(data)}) }

// Zeros makes a tensor of zeros.
func (s *Scope) Zeros(shape ...int) Tensor {
	return s.apply(func(o *libtch.Ctensor) { libtch.AtgZeros(o, wide(shape), len(shape), floatType, s.device.code()) })
}

func fromData[T any](s *Scope, data []T, kind int, shape []int) Tensor {
	if len(data) != elements(shape) || len(data) == 0 {
		panic(failure(fmt.Sprintf("%d elements do not make a tensor of shape %v", len(data), shape)))
	}
	size := uint(unsafe.Sizeof(data[0]))
	t := s.own(libtch.AtTensorOfData(unsafe.Pointer(&data[0]), wide(shape), uint(len(shape)), size, kind))
	if s.device == CPU {
		return t
	}
	// The driver takes its own copy before it returns, so there is no need to wait for the GPU's earlier work.
	return s.apply(func(o *libtch.Ctensor) { libtch.AtgToDevice(o, t.c, s.device.code(), int32(kind), 1, 0) })
}

// Floats copies the elements out.
func (t Tensor) Floats() []float32 { return toData[float32](t) }

// Halves copies the elements out in IEEE half precision.
func (t Tensor) Halves() []uint16 { return toData[uint16](t.as(halfType)) }

func toData[T any](t Tensor) []T {
	data := make([]T, t.Size())
	if len(data) > 0 {
		libtch.AtCopyData(t.c, unsafe.Pointer(&data[0]), uint(len(data)), uint(unsafe.Sizeof(data[0])))
		check()
	}
	return data
}

// Native returns t in the precision that its device multiplies fastest: half on a GPU, and full on a CPU.
func (t Tensor) Native() Tensor {
	if t.s.device == CPU {
		return t
	}
	return t.as(halfType)
}

func (t Tensor) as(kind int32) Tensor {
	return t.s.apply(func(o *libtch.Ctensor) { libtch.AtgTotype(o, t.handle(), kind) })
}

// Shape returns the size of each dimension.
func (t Tensor) Shape() []int {
	shape := make([]int, libtch.AtDim(t.handle()))
	if len(shape) > 0 {
		libtch.AtShape(t.c, unsafe.Pointer(&shape[0]))
	}
	return shape
}

// Size returns the number of elements.
func (t Tensor) Size() int { return elements(t.Shape()) }

// Scope returns the scope that t's results belong to.
func (t Tensor) Scope() *Scope { return t.s }

// IsZero reports whether t is the zero Tensor, which holds nothing.
func (t Tensor) IsZero() bool { return t.c == nil }

// Keep returns a handle that outlives the scope, until Free. Any number of scopes may read it at once.
func (t Tensor) Keep() Tensor { return Tensor{c: libtch.AtShallowClone(t.handle())} }

// Free releases a kept tensor.
func (t Tensor) Free() {
	libtch.AtFree(t.c)
	if t.packed != nil {
		t.packed.free()
	}
}

// handle guards libtorch from a null pointer, which would end the process.
func (t Tensor) handle() libtch.Ctensor {
	if t.c == nil {
		panic(failure("a tensor is missing"))
	}
	return t.c
}

func elements(shape []int) int {
	n := 1
	for _, size := range shape {
		n *= size
	}
	return n
}

// wide views sizes as libtorch takes them; int has 64 bits wherever libtorch runs.
func wide(sizes []int) []int64 {
	if len(sizes) == 0 {
		panic(failure("a shape is empty"))
	}
	return unsafe.Slice((*int64)(unsafe.Pointer(&sizes[0])), len(sizes))
}
