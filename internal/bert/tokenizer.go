package bert

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// Token is a word piece.
type Token struct {
	ID         int
	Start, End int  // byte offsets in the text; both 0 for [CLS], and both the text's length for [SEP]
	Continues  bool // it is not the first piece of its word
}

// Tokenizer is BERT's WordPiece, with the ids of Hugging Face's. Text that spells a special token, such as "[SEP]",
// stays ordinary text.
type Tokenizer struct {
	vocabulary        map[string]int
	uncased           bool
	unknown, cls, sep int
}

// maxWord is the length in characters past which a word is unknown.
const maxWord = 100

// NewTokenizer reads a vocab.txt. An uncased tokenizer folds case and accents.
func NewTokenizer(vocabulary string, uncased bool) (*Tokenizer, error) {
	t := &Tokenizer{vocabulary: map[string]int{}, uncased: uncased}
	for id, piece := range strings.Split(vocabulary, "\n") {
		t.vocabulary[strings.TrimSuffix(piece, "\r")] = id
	}
	for piece, id := range map[string]*int{"[UNK]": &t.unknown, "[CLS]": &t.cls, "[SEP]": &t.sep} {
		var ok bool
		if *id, ok = t.vocabulary[piece]; !ok {
			return nil, fmt.Errorf("it lacks %s", piece)
		}
	}
	return t, nil
}

// letter is a normalised character with the place of the one that it came from.
type letter struct {
	r          rune
	start, end int
}

// Tokenize returns the pieces of a text between [CLS] and [SEP].
func (t *Tokenizer) Tokenize(text string) []Token {
	tokens := []Token{{ID: t.cls}}
	var word []letter
	flush := func() {
		tokens = append(tokens, t.pieces(word)...)
		word = word[:0]
	}
	for start, end := 0, 0; start < len(text); start = end {
		original, size := utf8.DecodeRuneInString(text[start:])
		end = start + size
		for _, r := range t.normalise(original) {
			switch {
			case unicode.IsSpace(r):
				flush()
			case isPunctuation(r) || isHan(r):
				flush()
				word = append(word, letter{r, start, end})
				flush()
			default:
				word = append(word, letter{r, start, end})
			}
		}
	}
	flush()
	return append(tokens, Token{ID: t.sep, Start: len(text), End: len(text)})
}

func (t *Tokenizer) normalise(r rune) string {
	switch {
	case r == '\t' || r == '\n' || r == '\r':
		return " "
	case r == utf8.RuneError || unicode.In(r, unicode.Cc, unicode.Cf, unicode.Co):
		return ""
	case !t.uncased:
		return string(r)
	}
	return strings.Map(func(r rune) rune {
		if unicode.Is(unicode.Mn, r) {
			return -1
		}
		return unicode.ToLower(r)
	}, norm.NFD.String(string(r)))
}

// pieces cuts a word into the longest pieces that the vocabulary has, from the left.
func (t *Tokenizer) pieces(word []letter) []Token {
	runes := make([]rune, len(word))
	for i, l := range word {
		runes[i] = l.r
	}
	var tokens []Token
	for from, prefix := 0, ""; from < len(word); prefix = "##" {
		to, id, found := len(word)+1, 0, false
		for !found && to > from+1 && len(word) <= maxWord {
			to--
			id, found = t.vocabulary[prefix+string(runes[from:to])]
		}
		if !found {
			return []Token{{ID: t.unknown, Start: word[0].start, End: word[len(word)-1].end}}
		}
		tokens = append(tokens, Token{id, word[from].start, word[to-1].end, from > 0})
		from = to
	}
	return tokens
}

func isPunctuation(r rune) bool {
	return unicode.IsPunct(r) || r < utf8.RuneSelf && unicode.IsSymbol(r)
}

// hanBlocks are the ideographs that BERT takes one at a time.
var hanBlocks = [][2]rune{
	{0x3400, 0x4DBF}, {0x4E00, 0x9FFF}, {0xF900, 0xFAFF}, {0x20000, 0x2A6DF}, {0x2A700, 0x2B81F}, {0x2B920, 0x2CEAF},
	{0x2F800, 0x2FA1F},
}

func isHan(r rune) bool {
	for _, block := range hanBlocks {
		if block[0] <= r && r <= block[1] {
			return true
		}
	}
	return false
}
