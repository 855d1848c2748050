package quant

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"golang.org/x/sys/cpu"
	"pgregory.net/rapid"
)

// Elements of one sign and size fill the 16-bit lanes the most.
var fillings = []func(*rand.Rand) float64{
	(*rand.Rand).NormFloat64,
	func(*rand.Rand) float64 { return 0 },
	func(*rand.Rand) float64 { return 1 },
	func(*rand.Rand) float64 { return -1 },
	func(r *rand.Rand) float64 { return 1 + r.Float64()/20 },
	func(r *rand.Rand) float64 { return float64(r.IntN(3) - 1) },
	func(r *rand.Rand) float64 { return r.NormFloat64() * math.Exp(2*r.NormFloat64()) },
}

func draw(t *rapid.T, name string, n int) []float32 {
	random := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, name+" seed"), 0))
	fill := fillings[rapid.IntRange(0, len(fillings)-1).Draw(t, name)]
	data := make([]float32, n)
	for i := range data {
		data[i] = float32(fill(random))
	}
	return data
}

func needAVX2(t *testing.T) {
	if !cpu.X86.HasAVX2 || !cpu.X86.HasFMA {
		t.Skip("the kernel needs AVX2 and FMA")
	}
}

func TestAProductIsOffOnlyByItsRounding(t *testing.T) {
	needAVX2(t)
	rapid.Check(t, func(t *rapid.T) {
		rows, in, out := rapid.IntRange(1, 9).Draw(t, "rows"), run*rapid.SampledFrom([]int{1, 2, 7, 24, 96, maxInputs / run}).Draw(t, "in"), panel*rapid.IntRange(1, 3).Draw(t, "out")
		x, weights, bias := draw(t, "x", rows*in), draw(t, "weights", out*in), draw(t, "bias", out)
		m, y := Pack(weights, in, draw(t, "typical", 2*in), nil), make([]float32, rows*out)
		if !m.Multiply(y, x, bias, nil) {
			t.Fatal("the sizes were refused")
		}
		for r := range rows {
			var least, greatest float64
			for i, damping := range m.damping {
				least, greatest = min(least, float64(x[r*in+i]*damping)), max(greatest, float64(x[r*in+i]*damping))
			}
			for o := range out {
				// Each factor is off by half of its step at most.
				offX, step := (greatest-least)/255/2, float64(m.terms[o/panel].step[o%panel])
				want, limit := float64(bias[o]), 1e-6+1e-6*math.Abs(float64(bias[o]))
				for i, damping := range m.damping {
					a, w := float64(x[r*in+i]*damping), float64(weights[o*in+i]/damping)
					offW := step * float64(m.blocks[o/panel*in/run+i/run].scales[o%panel][i/2%2]) / 2
					want += a * w
					limit += 1.01 * (math.Abs(a)*offW + math.Abs(w)*offX + offX*offW)
				}
				if got := float64(y[r*out+o]); !(math.Abs(got-want) <= limit) {
					t.Fatalf("row %d, output %d: got %v, want %v ± %v", r, o, got, want, limit)
				}
			}
		}
	})
}

func TestARowDependsNeitherOnOthersNorOnTheHelper(t *testing.T) {
	needAVX2(t)
	helper := StartHelper()
	defer helper.Stop()
	rapid.Check(t, func(t *rapid.T) {
		rows, in, out := rapid.IntRange(1, 20).Draw(t, "rows"), 8*run, panel*rapid.IntRange(1, 24).Draw(t, "out")
		x, bias := draw(t, "x", rows*in), draw(t, "bias", out)
		m, together, alone := Pack(draw(t, "weights", out*in), in, x, helper), make([]float32, rows*out), make([]float32, out)
		m.Multiply(together, x, bias, helper)
		for r := range rows {
			if !m.Multiply(alone, x[r*in:][:in], bias, nil) || !slices.Equal(alone, together[r*out:][:out]) {
				t.Fatalf("row %d differs", r)
			}
		}
	})
}

func TestSizesThatDoNotFitAreRefused(t *testing.T) {
	m := Pack(make([]float32, panel*run), run, make([]float32, run), nil)
	for _, sizes := range [][3]int{{0, 0, panel}, {panel, run + 1, panel}, {panel, 2 * run, panel}, {panel, run, panel - 1}} {
		if m.Multiply(make([]float32, sizes[0]), make([]float32, sizes[1]), make([]float32, sizes[2]), nil) {
			t.Errorf("y, x and bias of %v elements were taken", sizes)
		}
	}
}
