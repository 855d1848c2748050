package query

import (
	"strings"
	"unicode"
)

const notInIRI = "<>\"{}|^`\\"

// span returns the length of the start of text that has only characters of a class.
func span(text string, in func(rune) bool) int {
	for i, r := range text {
		if !in(r) {
			return i
		}
	}
	return len(text)
}

func isWordChar(r rune) bool {
	return 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9' || r == '_'
}

func isIRIChar(r rune) bool { return isWordChar(r) || r > ' ' && !strings.ContainsRune(notInIRI, r) }

func isPrefixChar(r rune) bool {
	return unicode.IsLetter(r) || unicode.IsNumber(r) || r == '_' || r == '-'
}

// isNameChar reports whether r can be in the name of a variable or a blank node.
func isNameChar(r rune) bool {
	return unicode.IsLetter(r) || unicode.IsNumber(r) || r == '_' || r == '·' || r > unicode.MaxASCII && unicode.IsMark(r)
}
