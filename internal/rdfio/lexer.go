package rdfio

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"karl/query"
)

// lexer reads the terms that N-Triples, N-Quads and Turtle share. A method that reads a term starts at its first byte.
type lexer struct {
	*document
	lines
}

var (
	spaceBytes = setOf(" \t")
	nameBytes  = setOf(letters + digits + "_-")
	tagBytes   = setOf(letters + digits + "-")

	// nameLetters are the characters past ASCII that Turtle allows in a name.
	nameLetters = &unicode.RangeTable{
		R16: []unicode.Range16{
			{0xB7, 0xB7, 1}, {0xC0, 0xD6, 1}, {0xD8, 0xF6, 1}, {0xF8, 0x37D, 1}, {0x37F, 0x1FFF, 1},
			{0x200C, 0x200D, 1}, {0x203F, 0x2040, 1}, {0x2070, 0x218F, 1}, {0x2C00, 0x2FEF, 1},
			{0x3001, 0xD7FF, 1}, {0xF900, 0xFDCF, 1}, {0xFDF0, 0xFFFD, 1},
		},
		R32: []unicode.Range32{{0x10000, 0xEFFFF, 1}},
	}
)

// peek passes spaces and tabs and returns the next byte. The last line, too, ends in a line feed.
func (l *lexer) peek() byte {
	for ; l.pos < len(l.chunk); l.pos++ {
		if c := l.chunk[l.pos]; !spaceBytes.holds(c) {
			return c
		}
	}
	return '\n'
}

// isLineEnd reports whether nothing but a comment is left of a line that goes on with c.
func isLineEnd(c byte) bool { return c == '\n' || c == '\r' || c == '#' }

// take passes text if it comes next.
func (l *lexer) take(text string) bool {
	found := strings.HasPrefix(l.chunk[l.pos:], text)
	if found {
		l.pos += len(text)
	}
	return found
}

// expected returns the error for finding something else than what.
func (l *lexer) expected(what string) error {
	rest := l.rest()
	if rest == "" {
		return l.errorf("expected %s, found the end of the line", what)
	}
	if err := l.checkText(rest); err != nil {
		return err
	}
	return l.errorf("expected %s, found %.40q", what, rest)
}

// iri reads <iri>. It percent-encodes the characters that an IRI must not have, as real dumps have some.
func (l *lexer) iri() (string, error) {
	rest := l.chunk[l.pos+1:]
	end := strings.IndexByte(rest[:min(len(rest), 512)], '>')
	iri := rest[:max(end, 0)]
	if end < 0 || !iriBytes.holdsAll(iri) { // a long, escaped or invalid one
		if end = strings.IndexAny(rest, "<>\r\n"); end < 0 || rest[end] != '>' {
			return "", l.errorf("an IRI has no closing >: %.40q", l.rest())
		}
		iri, _ = unescape(rest[:end], "")
		iri = percentEncode(iri, &iriBytes)
	}
	l.pos += end + 2
	if !strings.HasPrefix(iri, "http:") { // spares most IRIs a call
		iri = resolve(l.base, iri)
	}
	return iri, l.checkText(iri)
}

// nameLength returns the length of the name that s starts with. A name does not start with "-" or ".", or end with ".".
// The local part of a prefixed name may also have colons, %XX and backslash escapes.
func nameLength(s string, local bool) int {
	end := 0
	for i := 0; i < len(s); {
		switch c := s[i]; {
		case (c == '-' || c == '.') && i == 0:
			return 0
		case nameBytes.holds(c), local && c == ':':
			i++
		case c == '.':
			i++
			continue
		case local && c == '%' && hexValue(s[i+1:], 2) >= 0:
			i += 3
		case local && c == '\\' && i+1 < len(s) && strings.IndexByte("_~.-!$&'()*+,;=/?#@%", s[i+1]) >= 0:
			i += 2
		default:
			r, size := utf8.DecodeRuneInString(s[i:])
			if size == 1 || !unicode.Is(nameLetters, r) {
				return end
			}
			i += size
		}
		end = i
	}
	return end
}

// blankLabel reads _:label.
func (l *lexer) blankLabel() (string, error) {
	rest, found := strings.CutPrefix(l.chunk[l.pos:], "_:")
	n := nameLength(rest, false)
	if !found || n == 0 {
		return "", l.expected("a blank node such as _:b1")
	}
	l.pos += 2 + n
	return rest[:n], nil
}

// quoted reads a string on one line, up to the same quote as it opens with.
func (l *lexer) quoted() (string, error) {
	quote, rest := l.chunk[l.pos], l.chunk[l.pos+1:]
	for i := 0; i < len(rest) && rest[i] != '\n' && rest[i] != '\r'; i++ {
		if rest[i] == quote {
			l.pos += i + 2
			return l.stringValue(rest[:i])
		}
		if rest[i] == '\\' && i+1 < len(rest) && (rest[i+1] == quote || rest[i+1] == '\\') {
			i++
		}
	}
	return "", l.errorf("a string has no closing quote: %.40q", l.rest())
}

func (l *lexer) stringValue(raw string) (string, error) {
	text, bad := unescape(raw, stringEscapes)
	if bad != "" {
		return "", l.errorf("a string has an unknown escape: %.10q", bad)
	}
	return text, l.checkText(text)
}

// literal reads what follows a string: a language tag, a datatype or neither.
func (l *lexer) literal(text string, datatype func() (string, error)) (query.Term, error) {
	switch {
	case l.peek() == '@':
		rest := l.chunk[l.pos+1:]
		tag := rest[:tagBytes.span(rest)]
		if tag == "" || !letterBytes.holds(tag[0]) {
			return query.Term{}, l.expected("a language tag such as @en")
		}
		l.pos += 1 + len(tag)
		return query.Tagged(text, tag), nil
	case l.take("^^"):
		iri, err := datatype()
		return query.Literal(text, iri), err
	}
	return query.Literal(text, ""), nil
}
