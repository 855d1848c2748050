package paper

import (
	"context"
	"slices"
	"strings"

	"karl/graph"
	"karl/internal/bert"
	"karl/internal/nn"
	"karl/internal/torch"
)

// encoder makes H⁰ of questions, in which a placeholder stands for the topic.
type encoder interface {
	// prepare does the work that needs no weights of the model's own, and sets each example's length.
	prepare(ctx context.Context, all []*example) error
	// forward returns H⁰, [batch, length, width], and its padding mask.
	forward(s *torch.Scope, batch []*example, noise *nn.Noise) (h0, mask torch.Tensor)
}

// recurrent is the BiGRU over word vectors.
type recurrent struct {
	words   []string
	vectors nn.Embedding
	gru     nn.BiGRU
}

// The rows of the word vectors.
const (
	unknownWord = iota
	topicWord
	firstWord
)

// wordDropout is how often training hides a word, which teaches the vector of the unknown ones.
const wordDropout = 0.02

func newRecurrent(b nn.Builder, words []string, width int) recurrent {
	return recurrent{words, nn.NewEmbedding(b.In("words"), firstWord+len(words), width, 1), nn.NewBiGRU(b.In("gru"), width, width)}
}

// tokens returns a question's folded words, with an empty one for the topic.
func (e *example) tokens() []string {
	before, after := e.around()
	words := slices.Concat(strings.Fields(graph.Fold(before)), []string{""}, strings.Fields(graph.Fold(after)))
	return words[:min(len(words), bert.MaxTokens)]
}

func vocabulary(all []*example) []string {
	var words []string
	for _, e := range all {
		words = append(words, e.tokens()...)
	}
	slices.Sort(words)
	return slices.DeleteFunc(slices.Compact(words), func(word string) bool { return word == "" })
}

func (r recurrent) prepare(_ context.Context, all []*example) error {
	for _, e := range all {
		for _, word := range e.tokens() {
			row := unknownWord
			if i, known := slices.BinarySearch(r.words, word); known {
				row = firstWord + i
			} else if word == "" {
				row = topicWord
			}
			e.words = append(e.words, row)
		}
		e.length = len(e.words)
	}
	return nil
}

func (r recurrent) forward(s *torch.Scope, batch []*example, noise *nn.Noise) (h0, mask torch.Tensor) {
	lengths := make([]int, len(batch))
	for i, e := range batch {
		lengths[i] = e.length
	}
	longest := slices.Max(lengths)
	rows := make([]int, len(batch)*longest)
	for i, e := range batch {
		for j, row := range e.words {
			if row == topicWord || !noise.Chance(wordDropout) {
				rows[i*longest+j] = row
			}
		}
	}
	x := noise.Dropout(r.vectors.Forward(s, rows).Reshape(len(batch), longest, -1))
	return r.gru.Forward(x, lengths), nn.PaddingMask(s, lengths, longest)
}

// pretrained is a frozen BERT under a learned projection.
type pretrained struct {
	bert       *bert.Model
	projection nn.Linear
}

func newPretrained(b nn.Builder, checkpoint *bert.Model, width int) pretrained {
	return pretrained{checkpoint, nn.NewLinear(b.In("projection"), 2*checkpoint.Width, width)}
}

func (p pretrained) prepare(ctx context.Context, all []*example) error {
	masked := make([]string, len(all))
	for i, e := range all {
		before, after := e.around()
		masked[i] = before + "X" + after
	}
	distinct := slices.Compact(slices.Sorted(slices.Values(masked)))
	texts, err := p.bert.Read(ctx, distinct, nil)
	if err != nil {
		return err
	}
	for i, e := range all {
		at, _ := slices.BinarySearch(distinct, masked[i])
		e.text, e.length = texts[at], len(texts[at].Tokens)
	}
	return nil
}

func (p pretrained) forward(s *torch.Scope, batch []*example, noise *nn.Noise) (h0, mask torch.Tensor) {
	texts := make([]*bert.Text, len(batch))
	for i, e := range batch {
		texts[i] = e.text
	}
	stacked := p.bert.Batch(s, texts)
	return p.projection.Forward(noise.Dropout(stacked.States)), stacked.Mask
}
