package nn_test

import (
	"bytes"
	"math"
	"reflect"
	"testing"

	"pgregory.net/rapid"

	"karl/internal/nn"
	"karl/internal/torch"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// xor trains a small network from one step to another, starting from a checkpoint if there is one.
func xor(t *testing.T, from *nn.File, until int) (checkpoint *nn.File, loss float64) {
	var net nn.FeedForward
	params := must(nn.Init(torch.CPU, 7, func(b nn.Builder) { net = nn.NewFeedForward(b, 2, 32, 1) }))
	defer params.Free()
	trainer := must(nn.NewTrainer(params, 0.05, 200, 7))
	defer trainer.Close()
	if from != nil {
		if err := trainer.Resume(must(nn.Decode(from.Encode()))); err != nil {
			t.Fatal(err)
		}
	}
	for trainer.Steps < until {
		loss = must(trainer.Step(func(s *torch.Scope, shard int, noise *nn.Noise) torch.Tensor {
			a := float32(shard)
			hidden := noise.Dropout(net.Up.Forward(s.Floats([]float32{a, 0, a, 1}, 2, 2)).Relu())
			miss := net.Down.Forward(hidden).Sub(s.Floats([]float32{a, 1 - a}, 2, 1))
			return miss.Mul(miss).Total()
		}))
	}
	return must(trainer.Checkpoint()), loss
}

func TestTrainingLearnsAndResumesExactly(t *testing.T) {
	whole, loss := xor(t, nil, 200)
	if loss > 0.1 {
		t.Errorf("the loss is still %v", loss)
	}
	half, _ := xor(t, nil, 90)
	if resumed, _ := xor(t, half, 200); !bytes.Equal(resumed.Encode(), whole.Encode()) {
		t.Error("a resumed run ends with other weights than a whole one")
	}
}

func TestFilesRoundTripAndCutOnesAreRefused(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		f := nn.NewFile()
		f.Put("note", rapid.String().Draw(t, "note"))
		for _, name := range rapid.SliceOfN(rapid.StringMatching(`[a-z.]{1,8}`), 1, 4).Draw(t, "names") {
			data := rapid.SliceOfN(rapid.Float32(), 1, 9).Draw(t, "data")
			f.Arrays[name] = nn.Array{Type: "F32", Shape: []int{len(data)}, Data: nn.Cast[byte](data)}
		}
		data := f.Encode()
		if got, err := nn.Decode(data); err != nil || !reflect.DeepEqual(got, f) {
			t.Fatalf("got %v, %v", got, err)
		}
		if _, err := nn.Decode(data[:rapid.IntRange(0, len(data)-1).Draw(t, "cut")]); err == nil {
			t.Fatal("a cut file was read")
		}
	})
}

func TestLoadRefusesWeightsOfAnotherShape(t *testing.T) {
	f := nn.NewFile()
	if err := must(nn.Init(torch.CPU, 1, func(b nn.Builder) { nn.NewLinear(b, 2, 3) })).Save(f); err != nil {
		t.Fatal(err)
	}
	must(nn.Load(torch.CPU, f, func(b nn.Builder) { nn.NewLinear(b, 2, 3) }))
	if _, err := nn.Load(torch.CPU, f, func(b nn.Builder) {
		nn.NewLinear(b, 3, 2)
		t.Error("the constructor went on")
	}); err == nil {
		t.Error("got no error")
	}
}

func TestALoadedModelAnswersByWhatItThenLearns(t *testing.T) {
	var net nn.Linear
	f, construct := nn.NewFile(), func(b nn.Builder) { net = nn.NewLinear(b, 2, 1) }
	if err := must(nn.Init(torch.CPU, 1, construct)).Save(f); err != nil {
		t.Fatal(err)
	}
	params := must(nn.Load(torch.CPU, f, construct))
	defer params.Free()
	slope := func(s *torch.Scope) torch.Tensor { // the bias cancels
		return net.Forward(s.Floats([]float32{1, 1}, 1, 2)).Sub(net.Forward(s.Zeros(1, 2)))
	}
	for _, want := range []float64{3, -2} { // a second trainer takes over from the first
		trainer := must(nn.NewTrainer(params, 0.2, 100, 1))
		for range 100 {
			must(trainer.Step(func(s *torch.Scope, _ int, _ *nn.Noise) torch.Tensor {
				miss := slope(s).Shift(-want)
				return miss.Mul(miss).Total()
			}))
		}
		trainer.Close()
		var got float32
		if err := torch.Run(torch.Mode{}, func(s *torch.Scope) { got = slope(s).Floats()[0] }); err != nil || math.Abs(float64(got)-want) > 0.1 {
			t.Errorf("got %v and the error %v, want %v", got, err, want)
		}
	}
}
