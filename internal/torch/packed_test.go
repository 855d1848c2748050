package torch_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"pgregory.net/rapid"

	"karl/internal/torch"
)

func normal(s *torch.Scope, random *rand.Rand, shape ...int) torch.Tensor {
	data := make([]float32, shape[0]*shape[1])
	for i := range data {
		data[i] = float32(random.NormFloat64())
	}
	return s.Floats(data, shape...)
}

func TestPackedProductsAreNearPlainOnes(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		random := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
		rows, in, out := rapid.IntRange(1, 30).Draw(t, "rows"), 8*rapid.IntRange(1, 70).Draw(t, "in"), 16*rapid.IntRange(1, 6).Draw(t, "out")
		err := torch.Run(torch.Mode{}, func(s *torch.Scope) {
			x, w, bias := normal(s, random, in, rows).Transpose(0, 1), normal(s, random, out, in), normal(s, random, 1, out).Reshape(out)
			want := x.Linear(w, bias).Floats()
			for precision, limit := range map[torch.Precision]float64{torch.Half: 0.005, torch.Byte: 0.2} {
				packed := w.KeepPacked(precision)
				got := x.Linear(packed, bias).Floats()
				for i := range got {
					if !(math.Abs(float64(got[i]-want[i])) < limit*math.Sqrt(float64(in))) {
						t.Fatalf("precision %d: got %v, want %v", precision, got[i], want[i])
					}
				}
				packed.Free()
			}
		})
		if err != nil {
			t.Fatal(err)
		}
	})
}

func TestAChangedMatrixIsNotUsedAsItWasPacked(t *testing.T) {
	for name, change := range map[string]func(w torch.Tensor){
		"cleared":  torch.Tensor.Clear,
		"scaled":   func(w torch.Tensor) { w.ScaleInPlace(0) },
		"moved":    func(w torch.Tensor) { w.MoveTowards(w.Scale(0), 1) },
		"added to": func(w torch.Tensor) { w.AddQuotient(w.Scale(-1), w.Div(w)) },
		"trained":  func(w torch.Tensor) { w.Trainable().Clear() },
	} {
		err := torch.Run(torch.Mode{}, func(s *torch.Scope) {
			x, w := s.Floats([]float32{1, 2}, 1, 2), s.Floats([]float32{3, 4}, 1, 2).KeepPacked(torch.Half)
			defer w.Free()
			before := x.Linear(w, torch.Tensor{}).Floats()[0]
			change(s.Use(w))
			if after := x.Linear(w, torch.Tensor{}).Floats()[0]; before != 11 || after != 0 {
				t.Errorf("%s: got %v and then %v, want 11 and 0", name, before, after)
			}
		})
		if err != nil {
			t.Fatal(err)
		}
	}
}
