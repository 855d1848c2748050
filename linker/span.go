// Package linker finds the names and numbers in a question, and the entities that each name may mean.
package linker

import (
	"math"
	"regexp"
	"strings"
	"unicode"

	"karl/internal/bert"
)

// maxSpan is the length of the longest name, in tokens.
const maxSpan = 24

// Span is a run of whole words in a question.
type Span struct {
	First, Last int     // tokens
	Start, End  int     // bytes
	Score       float32 // the tagger's log-odds that it is a name
}

// IsZero reports whether the span is absent.
func (s Span) IsZero() bool { return s.First == 0 }

// Chance is the probability that the span is a name.
func (s Span) Chance() float64 {
	if s.IsZero() {
		return 0
	}
	return 1 / (1 + math.Exp(-float64(s.Score)))
}

// Overlaps reports whether two spans share a token.
func (s Span) Overlaps(other Span) bool { return s.First <= other.Last && other.First <= s.Last }

// In returns the span's text.
func (s Span) In(text *bert.Text) string { return text.Raw[s.Start:s.End] }

// possessive is the "'s" of "Luke's", with which no name starts.
var possessive = regexp.MustCompile(`^'[sS]( |$)`)

// spans lists every run of words that could be a name.
func spans(text *bert.Text) []Span {
	var all []Span
	tokens := text.Tokens
	for first := 1; first < len(tokens)-1; first++ {
		if possessive.MatchString(text.Raw[max(tokens[first].Start-1, 0):]) || possessive.MatchString(text.Raw[tokens[first].Start:]) {
			continue
		}
		for last := first; !tokens[first].Continues && last < min(len(tokens)-1, first+maxSpan); last++ {
			span := Span{First: first, Last: last, Start: tokens[first].Start, End: tokens[last].End}
			if !tokens[last+1].Continues && strings.ContainsFunc(span.In(text), isAlphanumeric) {
				all = append(all, span)
			}
		}
	}
	return all
}

// spanAt returns the words that hold the bytes from start to end.
func spanAt(text *bert.Text, start, end int) (Span, bool) {
	tokens, first, last := text.Tokens, 0, 0
	for i := 1; i < len(tokens)-1; i++ {
		if tokens[i].End > start && tokens[i].Start < end {
			if last = i; first == 0 {
				first = i
			}
		}
	}
	for tokens[first].Continues {
		first--
	}
	for tokens[last+1].Continues {
		last++
	}
	return Span{First: first, Last: last, Start: tokens[first].Start, End: tokens[last].End}, first > 0
}

func isAlphanumeric(r rune) bool { return unicode.IsLetter(r) || unicode.IsNumber(r) }
