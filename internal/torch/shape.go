package torch

import "github.com/sugarme/gotch/libtch"

// Reshape gives the elements another shape, in which one size may be -1.
func (t Tensor) Reshape(shape ...int) Tensor {
	return t.s.apply(func(o *handle) { libtch.AtgReshape(o, t.handle(), wide(shape), len(shape)) })
}

// Transpose swaps two dimensions.
func (t Tensor) Transpose(a, b int) Tensor {
	return t.s.apply(func(o *handle) { libtch.AtgTranspose(o, t.handle(), int64(a), int64(b)) })
}

// Unsqueeze inserts a dimension of size 1.
func (t Tensor) Unsqueeze(dim int) Tensor {
	return t.s.apply(func(o *handle) { libtch.AtgUnsqueeze(o, t.handle(), int64(dim)) })
}

// Narrow keeps n places of a dimension, from start.
func (t Tensor) Narrow(dim, start, n int) Tensor {
	return t.s.apply(func(o *handle) { libtch.AtgNarrow(o, t.handle(), int64(dim), int64(start), int64(n)) })
}

// Rows picks places of the first dimension.
func (t Tensor) Rows(indices []int) Tensor {
	index := t.s.Indices(indices)
	return t.s.apply(func(o *handle) { libtch.AtgIndexSelect(o, t.handle(), 0, index.c) })
}

// Top returns the k highest elements of the last dimension, the highest first, and their places as floats.
func (t Tensor) Top(k int) (values, places Tensor) {
	values = t.s.apply(func(o *handle) { libtch.AtgTopk(o, t.handle(), int64(k), -1, 1, 1) })
	return values, t.s.own(t.s.out[1]).as(floatType)
}

// Pick returns, for each row of a matrix, its elements at the places that Top gave.
func (t Tensor) Pick(places Tensor) Tensor {
	index := places.as(int64Type)
	return t.s.apply(func(o *handle) { libtch.AtgGather(o, t.handle(), 1, index.c, 0) })
}

// AddRows returns t with rows[i] added to its place indices[i] of the first dimension.
func (t Tensor) AddRows(indices []int, rows Tensor) Tensor {
	index := t.s.Indices(indices)
	return t.s.apply(func(o *handle) { libtch.AtgIndexAdd(o, t.handle(), 0, index.c, rows.handle()) })
}

// Cat joins t and others along a dimension.
func (t Tensor) Cat(dim int, others ...Tensor) Tensor {
	handles := []handle{t.handle()}
	for _, u := range others {
		handles = append(handles, u.handle())
	}
	return t.s.apply(func(o *handle) { libtch.AtgCat(o, handles, len(handles), int64(dim)) })
}
