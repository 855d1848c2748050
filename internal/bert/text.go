package bert

import (
	"cmp"
	"context"
	"runtime"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/sync/errgroup"

	"karl/internal/nn"
	"karl/internal/torch"
)

// MaxTokens is how many tokens of a text are read, with [CLS] and [SEP].
const MaxTokens = 192

// Text is a text after BERT's one pass over it, which the linker and the translator share.
type Text struct {
	Raw    string
	Tokens []Token
	// States has, for each token, the middle layer's state and then the last one's, in half precision.
	// The middle layer knows more of syntax, and the last more of meaning.
	States []uint16
}

// batchTokens is the size of batch that keeps a layer's activations in the processor's cache.
const batchTokens = 384

// Read encodes texts, in batches of like length on all cores. It calls done, if set, with the size of each batch.
func (m *Model) Read(ctx context.Context, raw []string, done func(n int)) ([]*Text, error) {
	texts := make([]*Text, len(raw))
	for i, text := range raw {
		tokens := m.Tokenize(text)
		if limit := min(MaxTokens, m.Positions); len(tokens) > limit {
			tokens = append(tokens[:limit-1], tokens[len(tokens)-1])
		}
		texts[i] = &Text{Raw: text, Tokens: tokens}
	}
	rest := slices.Clone(texts)
	slices.SortStableFunc(rest, func(a, b *Text) int { return cmp.Compare(len(b.Tokens), len(a.Tokens)) })

	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for len(rest) > 0 && ctx.Err() == nil {
		batch := rest[:min(len(rest), batchTokens/len(rest[0].Tokens))]
		rest = rest[len(batch):]
		group.Go(func() error {
			if done != nil {
				defer done(len(batch))
			}
			return torch.Run(torch.Mode{Device: m.Device}, func(s *torch.Scope) { m.fill(s, batch) })
		})
	}
	return texts, cmp.Or(group.Wait(), ctx.Err())
}

func (m *Model) fill(s *torch.Scope, batch []*Text) {
	states := m.Forward(s, tokensOf(batch))
	both := states[m.Layers/2].Cat(2, states[m.Layers]).Halves()
	for i, text := range batch {
		text.States = both[i*len(both)/len(batch):][:len(text.Tokens)*2*m.Width]
	}
}

func tokensOf(texts []*Text) [][]Token {
	tokens := make([][]Token, len(texts))
	for i, text := range texts {
		tokens[i] = text.Tokens
	}
	return tokens
}

// Spellings is the number of features that say how a token was typed, which an uncased BERT does not see.
const Spellings = 6

// Batch is texts as tensors, padded to one length.
type Batch struct {
	Size, Length int
	IDs          []int        // Size × Length
	States       torch.Tensor // [size, length, 2·width]
	Spelling     torch.Tensor // [size, length, Spellings]
	Mask         torch.Tensor // [size, 1, 1, length]
}

// Batch stacks texts.
func (m *Model) Batch(s *torch.Scope, texts []*Text) Batch {
	ids, lengths, longest := pad(tokensOf(texts))
	states, spelling := make([]uint16, len(ids)*2*m.Width), make([]float32, len(ids)*Spellings)
	for i, text := range texts {
		copy(states[i*longest*2*m.Width:], text.States)
		_, first := utf8.DecodeRuneInString(text.Raw)
		cased := strings.ContainsFunc(text.Raw[first:], unicode.IsUpper) && strings.ContainsFunc(text.Raw, unicode.IsLower)
		for j, token := range text.Tokens {
			piece := text.Raw[token.Start:token.End]
			copy(spelling[(i*longest+j)*Spellings:], nn.Flags(
				cased,
				cased && strings.ContainsFunc(piece, unicode.IsUpper),
				cased && len(piece) > 1 && piece == strings.ToUpper(piece),
				strings.ContainsFunc(piece, unicode.IsDigit),
				token.Continues,
				j > 0 && token.Start == text.Tokens[j-1].End,
			))
		}
	}
	return Batch{
		Size: len(texts), Length: longest, IDs: ids,
		States:   s.Halves(states, len(texts), longest, 2*m.Width),
		Spelling: s.Floats(spelling, len(texts), longest, Spellings),
		Mask:     nn.PaddingMask(s, lengths, longest),
	}
}
