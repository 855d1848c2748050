package linker

import (
	"cmp"
	"slices"

	"karl/internal/bert"
	"karl/internal/nn"
	"karl/internal/torch"
)

const taggerWidth, taggerLayers = 128, 3

// Tagger scores each run of words in a question as a name.
type Tagger struct {
	encoder *bert.Model
	in, out nn.Linear
	layers  []taggerLayer
}

type taggerLayer struct {
	window nn.Linear // over a token and its two neighbours
	norm   nn.LayerNorm
}

// NewTagger makes a tagger over an encoder's states.
func NewTagger(b nn.Builder, encoder *bert.Model) *Tagger {
	t := &Tagger{
		encoder: encoder,
		in:      nn.NewLinear(b.In("in"), 2*encoder.Width+bert.Spellings, taggerWidth),
		out:     nn.NewLinear(b.In("out"), taggerWidth, 3),
	}
	for i := range taggerLayers {
		t.layers = append(t.layers, taggerLayer{
			nn.NewLinear(b.In(i).In("window"), 3*taggerWidth, taggerWidth), nn.NewLayerNorm(b.In(i).In("norm"), taggerWidth),
		})
	}
	return t
}

// forward returns the log-odds of the span from each token to each token: [texts, length, length].
func (t *Tagger) forward(s *torch.Scope, texts []*bert.Text, noise *nn.Noise) torch.Tensor {
	batch := t.encoder.Batch(s, texts)
	n, edge := batch.Length, s.Zeros(batch.Size, 1, taggerWidth)
	present := batch.Mask.Reshape(batch.Size, n, 1).Shift(1).Relu()
	x := t.in.Forward(noise.Dropout(batch.States).Cat(2, batch.Spelling)) // [texts, length, width]
	for _, l := range t.layers {
		x = x.Mul(present)
		window := edge.Cat(1, x.Narrow(1, 0, n-1)).Cat(2, x, x.Narrow(1, 1, n-1).Cat(1, edge))
		x = l.norm.Forward(x.Add(noise.Dropout(l.window.Forward(window).Relu())))
	}
	scores := t.out.Forward(x).Scale(2)
	opens, closes, inside := scores.Narrow(2, 0, 1), scores.Narrow(2, 1, 1), scores.Narrow(2, 2, 1)
	upTo := inside.CumSum(1)
	return opens.Sub(upTo).Add(inside).Add(closes.Add(upTo).Transpose(1, 2)).Shift(-4)
}

// Tag returns the spans of each text, the likeliest names first.
func (t *Tagger) Tag(texts []*bert.Text) ([][]Span, error) {
	tagged := make([][]Span, len(texts))
	return tagged, torch.Run(torch.Mode{Device: t.encoder.Device}, func(s *torch.Scope) {
		out := t.forward(s, texts, nil)
		n, scores := out.Shape()[1], out.Floats()
		for i, text := range texts {
			all := spans(text)
			for j, span := range all {
				all[j].Score = scores[(i*n+span.First)*n+span.Last]
			}
			slices.SortStableFunc(all, func(a, b Span) int { return cmp.Compare(b.Score, a.Score) })
			tagged[i] = slices.Clone(all[:min(len(all), maxNames)])
		}
	})
}

// Loss is the mean over texts of the cross-entropy of all their spans, given which are names.
func (t *Tagger) Loss(s *torch.Scope, texts []*bert.Text, names [][]Span, noise *nn.Noise) torch.Tensor {
	out := t.forward(s, texts, noise)
	n := out.Shape()[1]
	valid, gold := make([]float32, len(texts)*n*n), make([]float32, len(texts)*n*n)
	for i, text := range texts {
		for _, span := range spans(text) {
			valid[(i*n+span.First)*n+span.Last] = 1
		}
		for _, span := range names[i] {
			gold[(i*n+span.First)*n+span.Last] = 1
		}
	}
	losses := out.Softplus().Sub(out.Mul(s.Floats(gold, len(texts), n, n)))
	return losses.Mul(s.Floats(valid, len(texts), n, n)).Total().Scale(1 / float64(len(texts)))
}
