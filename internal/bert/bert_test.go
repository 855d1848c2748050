package bert_test

import (
	"encoding/json"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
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
			err := torch.Run(torch.Mode{Device: m.Device, Grad: true}, func(s *torch.Scope) { got = m.Forward(s, batch)[m.Layers].Floats() })
			if err != nil {
				t.Fatal(err)
			}
			for i, states := range want {
				for j, state := range states {
					if g := got[i*len(got)/len(want)+j*reference.Stride]; math.Abs(float64(g)-state) > 1e-4 {
						t.Fatalf("text %d, sample %d: got %v, want %v", i, j, g, state)
					}
				}
			}
		})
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
	for name, n := range map[string]int{"one": 1, "many": 256} {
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
