package rdfio

import "karl/query"

func parseNTriples(d *document) error { return parseStatements(d, false) }

// parseNQuads merges the graphs of an N-Quads file.
func parseNQuads(d *document) error { return parseStatements(d, true) }

func parseStatements(d *document, quads bool) error {
	l := &lexer{d, newLines(d.text)}
	for ; l.more(); l.nextLine() {
		if isLineEnd(l.peek()) {
			continue
		}
		if err := l.statement(quads); err != nil && !d.forgive(err) {
			return err
		}
	}
	return l.failure()
}

// statement reads a line's triple, and emits it if all of the line is right.
func (l *lexer) statement(quads bool) error {
	s, err := l.node("a subject")
	if err != nil {
		return err
	}
	p, err := l.nextIRI()
	if err != nil {
		return err
	}
	o, err := l.value()
	if err != nil {
		return err
	}
	if quads && l.peek() != '.' {
		if _, err := l.node(`a graph or "."`); err != nil {
			return err
		}
	}
	if l.peek() != '.' {
		return l.expected(`"."`)
	}
	if l.pos++; !isLineEnd(l.peek()) {
		return l.expected("the end of the line")
	}
	return l.emit(s, p, o)
}

func (l *lexer) nextIRI() (query.Term, error) {
	if l.peek() != '<' {
		return query.Term{}, l.expected("an IRI")
	}
	return l.iri()
}

func (l *lexer) node(what string) (query.Term, error) {
	switch l.peek() {
	case '<':
		return l.iri()
	case '_':
		return l.blankNode()
	}
	return query.Term{}, l.expected(what)
}

func (l *lexer) value() (query.Term, error) {
	if l.peek() != '"' {
		return l.node("an object")
	}
	text, err := l.quoted()
	if err != nil {
		return query.Term{}, err
	}
	return l.literal(text, l.nextIRI)
}
