package gfc_test

import (
	"math/rand/v2"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"karl/gfc"
	"karl/internal/nn"
	"karl/internal/torch"
)

func TestPaddingChangesNoHop(t *testing.T) {
	const width, hops, length, padded = 8, 3, 4, 7
	var flow gfc.Flow
	var encoder nn.BiGRU
	defer got(nn.Init(torch.CPU, 1, func(b nn.Builder) {
		flow, encoder = gfc.NewFlow(b.In("flow"), width, hops), nn.NewBiGRU(b.In("gru"), width, width)
	})).Free()
	random, x := rand.New(rand.NewPCG(1, 1)), make([]float32, padded*width)
	for i := range x {
		x[i] = float32(random.NormFloat64())
	}
	err := torch.Run(torch.Mode{}, func(s *torch.Scope) {
		read := func(longest int) [][]float32 {
			h0 := encoder.Forward(s.Floats(x[:longest*width], 1, longest, width), []int{length})
			h := flow.Forward(h0, nn.PaddingMask(s, []int{length}, longest))
			return [][]float32{h.Questions.Floats(), h.Weights.Floats(), h.Attention.Narrow(2, 0, length).Floats()}
		}
		if diff := cmp.Diff(read(length), read(padded), cmpopts.EquateApprox(0, 1e-5)); diff != "" {
			t.Error(diff)
		}
	})
	if err != nil {
		t.Fatal(err)
	}
}

func TestBackpropagateHandsOnTheMeanLoss(t *testing.T) {
	losses := []gfc.Loss{{}, {Value: 3, R: [][]float32{{2, -4}}, A: []float32{6}}}
	err := torch.Run(torch.Mode{Grad: true}, func(s *torch.Scope) {
		r, a := s.Floats([]float32{0.1, 0.2, 0.3, 0.4}, 2, 1, 2).Trainable(), s.Floats([]float32{1, 1}, 2, 1).Trainable()
		mean := gfc.Backpropagate(r, a, losses)
		mean.Backward()
		want := [][]float32{{1.5}, {0, 0, 1, -2}, {0, 3}}
		if diff := cmp.Diff(want, [][]float32{mean.Floats(), r.Grad().Floats(), a.Grad().Floats()}, cmpopts.EquateApprox(0, 1e-6)); diff != "" {
			t.Error(diff)
		}
	})
	if err != nil {
		t.Fatal(err)
	}
}
