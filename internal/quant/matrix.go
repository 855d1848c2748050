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

const (
	// A step adds eight products of bytes in each 16-bit lane. That cannot overflow while their positive weights add up
	// to 128 at most, and so do the negative ones. Rounding them adds up to 4.
	laneWeight = 124
	// Each lane's sum is then multiplied by a scale of its own, and added in 32 bits, which hold those of maxInputs.
	maxScale, maxInputs = 64, 8192
)

// Matrix is the weights of a linear map, in the kernel's layout. It is safe for concurrent use.
type Matrix struct {
	in, out int
	blocks  []block   // [out/panel, in/run]
	terms   []terms   // for each panel
	damping []float32 // the factor of each input
}

// block is a panel's weights for one run. Each output has two lanes, which take the inputs by pairs, in turn.
type block struct {
	weights [run / 4][panel][4]int8
	scales  [panel][2]int16
}

// terms turn a panel's sums of whole numbers into its outputs.
type terms struct {
	step [panel]float32 // what a scaled weight of 1 stands for
	sum  [panel]float32 // of the output's scaled weights
}

// Fits reports whether Pack takes a matrix of this shape.
func Fits(out, in int) bool { return out%panel == 0 && in%run == 0 && in <= maxInputs }

// Pack rounds weights, which are [out, in]. The typical rows of input show which inputs are to be damped. The helper
// may be nil.
func Pack(weights []float32, in int, typical []float32, helper *Helper) *Matrix {
	out := len(weights) / in
	m := &Matrix{in, out, make([]block, out/panel*in/run), make([]terms, out/panel), damping(typical, in)}
	helper.share(len(m.terms), func(p, _ int) {
		row, loads := make([]float32, in), make([]float32, 2*in/run)
		for o := range panel {
			for i, w := range weights[(p*panel+o)*in:][:in] {
				row[i] = w / m.damping[i]
			}
			for lane := range loads {
				loads[lane] = load(row[lane/2*run+lane%2*2:])
			}
			m.terms[p].step[o], m.terms[p].sum[o] = packOutput(m.blocks[p*in/run:], o, row, loads)
		}
	})
	return m
}

// packOutput rounds the weights of a panel's output o into its blocks, given the load of each lane.
func packOutput(blocks []block, o int, weights, loads []float32) (step, sum float32) {
	step, total := slices.Max(loads)/(laneWeight*maxScale)+1e-20, 0
	for lane, load := range loads {
		b, scale := &blocks[lane/2], min(int(load/step/laneWeight)+1, maxScale)
		b.scales[o][lane%2] = int16(scale)
		perUnit, first := 1/(step*float32(scale)), lane%2*2
		for _, i := range laneInputs {
			whole := int(weights[lane/2*run+first+int(i)]*perUnit+128.5) - 128
			b.weights[i/4][o][first+int(i%4)] = int8(whole)
			total += whole * scale
		}
	}
	return step, float32(total)
}

// laneInputs are the places of a lane's inputs, from its first.
var laneInputs = [...]uint8{0, 1, 4, 5, 8, 9, 12, 13}

// load returns the most that a lane's weights of one sign add up to.
func load(weights []float32) float32 {
	var sum, size float64
	for _, i := range laneInputs {
		sum, size = sum+float64(weights[i]), size+math.Abs(float64(weights[i]))
	}
	return float32(size+math.Abs(sum)) / 2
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
