package bert

import (
	"strings"
	"unicode"
	"unicode/utf8"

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
	tokens := tokensOf(texts)
	longest := longestOf(tokens)
	ids, lengths := pad(tokens, longest)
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
