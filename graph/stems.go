package graph

import (
	"strings"

	"github.com/kljensen/snowball/english"
)

// Stems returns the stems of a text's words, without the stop words.
func Stems(text string) []string {
	var stems []string
	for word := range strings.FieldsSeq(Fold(text)) {
		if !english.IsStopWord(word) {
			stems = append(stems, english.Stem(word, false))
		}
	}
	return stems
}
