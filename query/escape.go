package query

import (
	"fmt"
	"regexp"
	"strings"
	"unicode/utf8"
)

// String spells t as SPARQL and N-Triples do, with full IRIs. Whatever t holds, the result is one
// term: characters that an IRI cannot have are percent-encoded, those that a name cannot have are
// written in hexadecimal, and a malformed language tag becomes "und". An absent term is UNDEF.
func (t Term) String() string {
	switch t.Kind {
	case KindVariable:
		return "?" + escapeName(t.Value)
	case KindBlank:
		return "_:" + escapeName(t.Value)
	case KindIRI:
		return bracket(t.Value)
	case KindLiteral:
		return t.literal(bracket)
	}
	return "UNDEF"
}

const langPattern = `[a-zA-Z]+(?:-[a-zA-Z0-9]+)*`

var langTag = regexp.MustCompile(`^` + langPattern + `$`)

// literal spells a literal, and its datatype with iri.
func (t Term) literal(iri func(string) string) string {
	text := quote(t.Value)
	switch {
	case t.Lang != "" && langTag.MatchString(t.Lang):
		return text + "@" + t.Lang
	case t.Lang != "":
		return text + "@und"
	case t.Datatype != "":
		return text + "^^" + iri(t.Datatype)
	}
	return text
}

// bracket spells an IRI in full. A \u escape would not do here: SPARQL undoes those before it parses.
func bracket(iri string) string {
	var b strings.Builder
	b.Grow(len(iri) + 2)
	b.WriteByte('<')
	for len(iri) > 0 {
		r, size := utf8.DecodeRuneInString(iri)
		if !isIRIChar(r) || r == 0x7f || r == utf8.RuneError && size == 1 {
			fmt.Fprintf(&b, "%%%02X", iri[0])
		} else {
			b.WriteString(iri[:size])
		}
		iri = iri[size:]
	}
	b.WriteByte('>')
	return b.String()
}

// The characters that have an escape of one letter, and those letters.
const (
	escapedChars  = "\"\\\n\r\t\b\f'"
	escapeLetters = `"\nrtbf'`
)

func quote(text string) string {
	var b strings.Builder
	b.Grow(len(text) + 2)
	b.WriteByte('"')
	var previous rune
	for _, r := range text {
		switch i := strings.IndexRune(escapedChars, r); {
		case i >= 0 && r != '\'':
			b.WriteByte('\\')
			b.WriteByte(escapeLetters[i])
		// A parser that undoes \u escapes first would find one in `\\u0022`, so that u is escaped too.
		case r < ' ' || r == 0x7f || previous == '\\' && (r == 'u' || r == 'U'):
			fmt.Fprintf(&b, `\u%04X`, r)
		default:
			b.WriteRune(r)
		}
		previous = r
	}
	b.WriteByte('"')
	return b.String()
}

func escapeName(name string) string {
	if name == "" {
		return "_"
	}
	var b strings.Builder
	for _, c := range []byte(name) {
		if isWordChar(rune(c)) {
			b.WriteByte(c)
		} else {
			fmt.Fprintf(&b, "_%02X", c)
		}
	}
	return b.String()
}
