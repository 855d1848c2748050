package bert_test

import (
	"encoding/json"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"pgregory.net/rapid"

	"karl/internal/bert"
	"karl/internal/bert/berttest"
	"karl/internal/torch"
)

// The reference values are made by scripts/bert_reference.py.
func TestMatchesTransformers(t *testing.T) {
	var reference struct {
		Stride      int
		Checkpoints map[string][]struct {
			Text   string
			IDs    []int
			States []float64
		}
	}
	data, err := os.ReadFile("testdata/reference.json")
	if err != nil {
		t.Fatal(err)
	}
	if err := json.Unmarshal(data, &reference); err != nil {
		t.Fatal(err)
	}
	for _, name := range []string{bert.MiniLM, bert.Base} {
		t.Run(name, func(t *testing.T) {
			m := berttest.Load(t, name)
			var batch [][]bert.Token
			var want [][]float64
			for _, c := range reference.Checkpoints[name] {
				var ids []int
				for _, token := range m.Tokenize(c.Text) {
					ids = append(ids, token.ID)
				}
				if !slices.Equal(ids, c.IDs) {
					t.Errorf("ids of %+q:\n got %v\nwant %v", c.Text, ids, c.IDs)
				}
				if c.States != nil {
					batch, want = append(batch, m.Tokenize(c.Text)), append(want, c.States)
				}
			}
			var got []float32
			tolerance := 1e-4
			if m.Device != torch.CPU {
				tolerance = 0.05 // in half precision
			}
			err := torch.Run(torch.Mode{Device: m.Device, Grad: true}, func(s *torch.Scope) { got = m.LastStates(s, batch) })
			if err != nil {
				t.Fatal(err)
			}
			for i, states := range want {
				for j, state := range states {
					if g := got[i*len(got)/len(want)+j*reference.Stride]; math.Abs(float64(g)-state) > tolerance {
						t.Fatalf("text %d, sample %d: got %v, want %v", i, j, g, state)
					}
				}
			}
		})
	}
}

var questions = []string{
	"Who is the mayor of Berlin?", "Who is the author of Dune?", "birth place", "name a 1994 album by nirvana",
	"What is the alma mater of the scientist who is known for rational analysis?", strings.Repeat("very long, ", 20),
}

func TestReadStaysNearFullPrecision(t *testing.T) {
	for name, limit := range map[string]float64{bert.MiniLM: 0.06, bert.Base: 0.005} {
		m := berttest.Load(t, name)
		texts, err := m.Read(t.Context(), questions, nil)
		if err != nil {
			t.Fatal(err)
		}
		var miss, length float64
		err = torch.Run(torch.Mode{Device: m.Device, Grad: true}, func(s *torch.Scope) {
			for _, text := range texts {
				got := m.Batch(s, []*bert.Text{text}).States.Narrow(2, m.Width, m.Width).Floats()
				for i, want := range m.LastStates(s, [][]bert.Token{text.Tokens}) {
					miss, length = miss+float64((got[i]-want)*(got[i]-want)), length+float64(want*want)
				}
			}
		})
		if off := math.Sqrt(miss / length); err != nil || !(off < limit) {
			t.Errorf("%s: the states are off by %.4f of their length; error %v", name, off, err)
		}
	}
}

func TestStatesDoNotDependOnCompanyOrThreads(t *testing.T) {
	together, err := berttest.Load(t, bert.MiniLM).Read(t.Context(), questions, nil)
	if err != nil {
		t.Fatal(err)
	}
	m := berttest.Load(t, bert.MiniLM)
	check := func(want *bert.Text) {
		if alone, err := m.Read(t.Context(), []string{want.Raw}, nil); err != nil || !slices.Equal(alone[0].States, want.States) {
			t.Errorf("%q has other states alone; error %v", want.Raw, err)
		}
	}
	var group sync.WaitGroup
	for _, want := range together {
		group.Go(func() { check(want) })
	}
	group.Wait()
	for _, want := range together {
		check(want) // with the process to itself, and so on two cores
	}
}

func TestOffsetsLieInOrderInTheText(t *testing.T) {
	m := berttest.Load(t, bert.MiniLM)
	rapid.Check(t, func(t *rapid.T) {
		text, previous := rapid.String().Draw(t, "text"), 0
		for _, token := range m.Tokenize(text) {
			if token.Start < previous || token.End < token.Start || token.End > len(text) {
				t.Fatalf("token %+v after offset %d", token, previous)
			}
			previous = token.Start
		}
	})
}

func TestFolderWithDamagedWeightsIsNamed(t *testing.T) {
	source, dir := filepath.Join(berttest.Cache(t), berttest.Load(t, bert.MiniLM).Name), t.TempDir()
	if err := os.CopyFS(dir, os.DirFS(source)); err != nil {
		t.Fatal(err)
	}
	m, err := bert.Load(t.Context(), dir, bert.Options{})
	if err != nil {
		t.Fatal(err)
	}
	m.Close()
	weights := filepath.Join(dir, "model.safetensors")
	if err := os.Truncate(weights, 1<<20); err != nil {
		t.Fatal(err)
	}
	if _, err := bert.Load(t.Context(), dir, bert.Options{}); err == nil || !strings.Contains(err.Error(), weights) {
		t.Errorf("got %v, want an error that names %s", err, weights)
	}
}

func BenchmarkRead(b *testing.B) {
	m := berttest.Load(b, bert.MiniLM)
	for name, n := range map[string]int{"one": 1, "batch": 32} {
		b.Run(name, func(b *testing.B) {
			texts := slices.Repeat([]string{"Which rivers flow through the capital of the largest country in South America?"}, n)
			for b.Loop() {
				if _, err := m.Read(b.Context(), texts, nil); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
