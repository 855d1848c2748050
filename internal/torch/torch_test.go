package torch_test

import (
	"slices"
	"strings"
	"testing"

	"karl/internal/torch"
)

func TestFailuresBecomeOneError(t *testing.T) {
	for name, f := range map[string]func(*torch.Scope){
		"shapes":         func(s *torch.Scope) { s.Zeros(2, 3).MatMul(s.Zeros(2, 3)) },
		"index":          func(s *torch.Scope) { s.Zeros(2, 3).Rows([]int{2}) },
		"no elements":    func(s *torch.Scope) { s.Zeros(2).Rows(nil) },
		"too few":        func(s *torch.Scope) { s.Floats([]float32{1}, 2, 2) },
		"missing tensor": func(s *torch.Scope) { s.Zeros(2).Add(torch.Tensor{}) },
		"no gradient":    func(s *torch.Scope) { s.Zeros(1).Total().Backward() },
	} {
		if err := torch.Run(torch.Mode{}, f); err == nil || strings.Contains(err.Error(), "\n") {
			t.Errorf("%s: got %q, want an error of one line", name, err)
		}
	}
}

func TestKeptTensorsOutliveTheirScope(t *testing.T) {
	var kept torch.Tensor
	var got []float32
	for _, f := range []func(*torch.Scope){
		func(s *torch.Scope) {
			kept = s.Only(func() torch.Tensor { return s.Floats([]float32{1, 2, 3}, 3).Scale(2) }).Trainable().Keep()
		},
		func(s *torch.Scope) { s.Use(kept).Mul(kept).Total().Backward() },
		func(s *torch.Scope) { got = s.Use(kept).Grad().Floats() },
	} {
		if err := torch.Run(torch.Mode{Grad: true}, f); err != nil {
			t.Fatal(err)
		}
	}
	kept.Free()
	if want := []float32{4, 8, 12}; !slices.Equal(got, want) {
		t.Errorf("got the gradient %v, want %v", got, want)
	}
}

func TestParseDevice(t *testing.T) {
	if d, err := torch.ParseDevice("CPU"); d != torch.CPU || err != nil {
		t.Errorf("got %v, %v", d, err)
	}
	for name, want := range map[string]string{"tpu": "unknown device", "cuda:-1": "unknown device", "cuda:99": "is not there"} {
		if _, err := torch.ParseDevice(name); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", name, err, want)
		}
	}
}
