package rdfio

import (
	"fmt"
	"regexp"
	"strings"

	"karl/query"
)

var number = regexp.MustCompile(`^[+-]?(?:(?:[0-9]+\.?[0-9]*|\.[0-9]+)[eE][+-]?[0-9]+|[0-9]*\.[0-9]+|[0-9]+)`)

func (t *turtle) predicate() (string, error) {
	if t.next() == 'a' && t.keyword("a") {
		return query.Type, nil
	}
	return t.name("a predicate")
}

func (t *turtle) object() (query.Term, error) {
	switch c := t.next(); {
	case c == '"' || c == '\'':
		text, err := t.anyString()
		if err != nil {
			return query.Term{}, err
		}
		return t.literal(text, func() (string, error) { return t.name("a datatype") })
	case c == '+' || c == '-' || c == '.' || '0' <= c && c <= '9':
		return t.number()
	case c == 't' && t.keyword("true"):
		return query.Boolean(true), nil
	case c == 'f' && t.keyword("false"):
		return query.Boolean(false), nil
	}
	return t.resource("an object")
}

// resource reads any term but a literal.
func (t *turtle) resource(what string) (term query.Term, err error) {
	switch t.next() {
	case '<', '_':
		term.Kind, term.Value, err = t.node(what)
	case '[', '(':
		return t.nested()
	default:
		term.Kind = query.KindIRI
		term.Value, err = t.name(what)
	}
	return term, err
}

// keyword passes a word if it comes next and does not merely begin a prefixed name.
func (t *turtle) keyword(word string) bool {
	rest, found := strings.CutPrefix(t.chunk[t.pos:], word)
	return found && nameLength(t.chunk[t.pos:], false) == len(word) && !strings.HasPrefix(rest, ":") && t.take(word)
}

// prefix passes "prefix:" if that comes next.
func (t *turtle) prefix() (prefix string, found bool) {
	rest := t.chunk[t.pos:]
	n := nameLength(rest, false)
	if n == len(rest) || rest[n] != ':' {
		return "", false
	}
	t.pos += n + 1
	return rest[:n], true
}

// name reads an IRI, in angle brackets or as a prefixed name.
func (t *turtle) name(what string) (string, error) {
	if t.next() == '<' {
		return t.iri()
	}
	prefix, found := t.prefix()
	if !found {
		return "", t.expected(what)
	}
	namespace, found := t.prefixes[prefix]
	if !found {
		return "", t.errorf("the prefix %.40q is not declared", prefix+":")
	}
	rest := t.chunk[t.pos:]
	local := rest[:nameLength(rest, true)]
	t.pos += len(local)

	if t.arena.Cap()-t.arena.Len() < len(namespace)+len(local) {
		t.arena.Reset()
		t.arena.Grow(chunkSize / 4)
	}
	start := t.arena.Len()
	t.arena.WriteString(namespace)
	t.arena.WriteString(strings.ReplaceAll(local, `\`, ""))
	return t.arena.String()[start:], nil
}

func (t *turtle) number() (query.Term, error) {
	text := number.FindString(t.chunk[t.pos:])
	if text == "" {
		return query.Term{}, t.expected("an object")
	}
	t.pos += len(text)
	return query.Numeral(text), nil
}

// anyString reads a string in single or triple quotes. In the latter CRLF is LF, as on the system that it came from.
func (t *turtle) anyString() (string, error) {
	quotes := `"""`
	if !t.take(quotes) {
		if quotes = `'''`; !t.take(quotes) {
			return t.quoted()
		}
	}
	var raw []byte
	for first := t.line; ; {
		switch {
		case !t.more():
			return "", &syntaxError{first, "a string has no closing " + quotes, true}
		case len(raw) > maxText:
			return "", &syntaxError{first, fmt.Sprintf("a string is longer than %d MiB", maxText>>20), true}
		case t.take(quotes):
			t.spent = t.line
			return t.stringValue(string(raw))
		}
		from := t.pos
		switch c := t.chunk[from]; {
		case c == '\r' || c == '\n':
			t.nextLine()
			from = t.pos - 1
		case t.take(`\\`), t.take(`\"`), t.take(`\'`):
		default:
			t.pos += 1 + longStringBytes.span(t.chunk[from+1:])
			if err := t.checkText(t.chunk[from:t.pos]); err != nil {
				return "", &syntaxError{t.line, notUTF8, true}
			}
		}
		raw = append(raw, t.chunk[from:t.pos]...)
	}
}

// longStringBytes are the bytes with no special meaning between triple quotes.
var longStringBytes = allBut(0, "\"'\\\r\n")
