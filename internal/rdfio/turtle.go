package rdfio

import (
	"errors"
	"fmt"
	"strings"

	"karl/query"
)

// turtle parses Turtle by recursive descent, and emits each triple as soon as it is whole.
type turtle struct {
	lexer
	prefixes map[string]string
	arena    strings.Builder // holds the IRIs of prefixed names
	depth    int
	spent    int // the last line that must not be read again: it began a statement, or gave a triple or a long string
}

func parseTurtle(d *document) error {
	t := &turtle{lexer: lexer{d, newLines(d.text)}, prefixes: map[string]string{}}
	for t.next(); t.more(); t.next() {
		first := t.line
		t.spent = first
		err := t.sentence()
		if err == nil || t.failure() != nil {
			continue
		}
		if !d.forgive(err) {
			if broken, ok := errors.AsType[*syntaxError](err); ok && broken.line > first {
				broken.message += fmt.Sprintf(", in the statement that begins on line %d", first)
			}
			return err
		}
		t.resume()
	}
	return t.failure()
}

// next passes white space and comments and returns the next byte, or a line feed at the end of the file.
func (t *turtle) next() byte {
	for t.more() {
		if c := t.peek(); !isLineEnd(c) {
			return c
		}
		t.nextLine()
	}
	return '\n'
}

// resume moves on from a fault to where a statement is likely to begin: a line that is not indented, or one after a
// line that ends in a full stop. That may be the line of the fault, when the line before it was cut short.
func (t *turtle) resume() {
	flush := func() bool {
		return t.start < len(t.chunk) && !spaceBytes.holds(t.chunk[t.start]) && !isLineEnd(t.chunk[t.start])
	}
	if t.line > t.spent && flush() {
		t.pos = t.start
		return
	}
	for ended := false; !ended; {
		ended = strings.HasSuffix(strings.TrimSpace(t.nextLine()), ".") || !t.more() || flush()
	}
}

// closing checks that one of the marks comes next. It blames their lack on the line that should have had one.
func (t *turtle) closing(marks string) error {
	line := t.line
	if strings.IndexByte(marks, t.next()) >= 0 {
		return nil
	}
	what := `"` + strings.Join(strings.Split(marks, ""), `" or "`) + `"`
	if t.line > line {
		return &syntaxError{line: line, message: "expected " + what + ", found the end of the line"}
	}
	return t.expected(what)
}

// end passes the mark that must come next.
func (t *turtle) end(mark string) error {
	err := t.closing(mark)
	if err == nil {
		t.pos++
	}
	return err
}

// sentence reads a directive or a subject with all that is said of it.
func (t *turtle) sentence() error {
	at := t.take("@")
	rest := t.chunk[t.pos:]
	word := rest[:nameLength(rest, false)]
	if (at || !strings.HasPrefix(rest[len(word):], ":")) &&
		(strings.EqualFold(word, "prefix") || strings.EqualFold(word, "base")) {
		t.pos += len(word)
		if err := t.directive(strings.EqualFold(word, "prefix")); err != nil || !at {
			return err
		}
		return t.end(".")
	} else if at {
		return t.expected(`"prefix" or "base" after "@"`)
	}
	subject, err := t.resource("a subject")
	if err != nil {
		return err
	}
	if rest[0] != '[' || t.next() != '.' {
		if err := t.properties(subject); err != nil {
			return err
		}
	}
	return t.end(".")
}

func (t *turtle) directive(isPrefix bool) error {
	t.next()
	var prefix string
	if isPrefix {
		var found bool
		if prefix, found = t.prefix(); !found {
			return t.expected("a prefix such as ex:")
		}
		t.next()
	}
	iri, err := t.nextIRI()
	switch {
	case err != nil:
		return err
	case len(iri) > maxStem:
		return &syntaxError{t.line, fmt.Sprintf("a prefix or base is longer than %d bytes", maxStem), true}
	case isPrefix:
		t.prefixes[strings.Clone(prefix)] = strings.Clone(iri)
	default:
		t.base = strings.Clone(iri)
	}
	return nil
}

// properties reads a subject's predicates and their objects.
func (t *turtle) properties(subject query.Term) error {
	marks := ".;,"
	if t.depth > 0 {
		marks = "];,"
	}
	for {
		predicate, err := t.predicate()
		if err != nil {
			return err
		}
		for more := true; more; more = t.take(",") {
			object, err := t.object()
			if err != nil {
				return err
			}
			if err := t.closing(marks); err != nil {
				return err
			}
			t.spent = t.line
			if err := t.emit(subject, query.IRI(predicate), object); err != nil {
				return err
			}
		}
		for t.take(";") {
			t.next()
		}
		if c := t.next(); c == marks[0] {
			return nil
		}
	}
}

// nested reads [ properties ] or ( items ).
func (t *turtle) nested() (query.Term, error) {
	if t.depth == maxDepth {
		return query.Term{}, &syntaxError{t.line, fmt.Sprintf("brackets are nested more than %d deep", maxDepth), true}
	}
	t.depth++
	defer func() { t.depth-- }()
	if t.take("(") {
		return t.list(func() (query.Term, error) {
			if t.next(); t.take(")") {
				return query.Term{}, nil
			}
			return t.object()
		})
	}
	t.pos++
	node := t.newBlank()
	if t.next() != ']' {
		if err := t.properties(node); err != nil {
			return node, err
		}
	}
	return node, t.end("]")
}
