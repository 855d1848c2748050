// Package quant multiplies a few rows of floats by a matrix of 8-bit weights, on a CPU with AVX2 and FMA.
//
// The product of bytes that gotch reaches has one scale for the whole matrix, which is too coarse for BERT. With the
// operations that mend that, the encoder takes half as long again as with this kernel.
package quant

import (
	"math"
	"slices"
)

const (
	panel = 32 // outputs that the kernel computes at once
	run   = 16 // inputs that it takes in one step
)

// A step adds eight products of bytes in each 16-bit lane. That cannot overflow while their positive weights add up to
// 128 at most, and so do the negative ones. Rounding them adds up to 4.
const laneWeight = 124

// Matrix is the weights of a linear map, in the kernel's layout. It is safe for concurrent use.
type Matrix struct {
	in, out int
	weights []int8    // [out/panel, in/4, panel, 4]
	damping []float32 // the factor of each input
	terms   []terms   // for each panel
}

// terms turn a panel's sums of bytes into its outputs.
type terms struct {
	step [panel]float32 // what a weight of 1 stands for
	sum  [panel]float32 // of the output's weights
}

// Fits reports whether Pack takes a matrix of this shape.
func Fits(out, in int) bool { return out%panel == 0 && in%run == 0 }

// Pack rounds weights, which are [out, in]. The typical rows of input show which inputs are to be damped.
func Pack(weights []float32, in int, typical []float32) *Matrix {
	out := len(weights) / in
	m := &Matrix{in, out, make([]int8, out*in), damping(typical, in), make([]terms, out/panel)}
	row := make([]float32, in)
	for o := range out {
		for i := range row {
			row[i] = weights[o*in+i] / m.damping[i]
		}
		step, sum := heaviestLane(row)/laneWeight+1e-20, 0
		packed := m.weights[o/panel*panel*in+o%panel*4:]
		for i, w := range row {
			whole := int(w/step+128.5) - 128
			packed[i/4*panel*4+i%4] = int8(whole)
			sum += whole
		}
		t := &m.terms[o/panel]
		t.step[o%panel], t.sum[o%panel] = step, float32(sum)
	}
	return m
}

// heaviestLane returns the most that the weights of one sign add up to in a lane. The two lanes of a run take its
// inputs by pairs, in turn.
func heaviestLane(row []float32) (most float32) {
	for weights := range slices.Chunk(row, run) {
		var sum, size [2]float64
		for i, w := range weights {
			sum[i/2%2] += float64(w)
			size[i/2%2] += math.Abs(float64(w))
		}
		most = max(most, float32(max(size[0]+math.Abs(sum[0]), size[1]+math.Abs(sum[1]))/2))
	}
	return most
}

// damping moves half of the excess of the largest inputs into the weights, as SmoothQuant does. A few columns of a
// BERT's states are far larger than the rest, and would leave those only a few of the 256 steps.
func damping(typical []float32, in int) []float32 {
	sizes := make([]float32, in)
	for i, x := range typical {
		sizes[i%in] = max(sizes[i%in], x, -x)
	}
	usual := slices.Sorted(slices.Values(sizes))[in*3/4] + 1e-20
	for i, size := range sizes {
		sizes[i] = float32(1 / math.Sqrt(float64(max(size/usual, 1))))
	}
	return sizes
}
