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
func (l *lexer) statement(quads bool) (err error) {
	var s, o query.Term
	if s.Kind, s.Value, err = l.node("a subject"); err != nil {
		return err
	}
	p, err := l.nextIRI()
	if err != nil {
		return err
	}
	if l.peek() != '"' {
		o.Kind, o.Value, err = l.node("an object")
	} else if o.Value, err = l.quoted(); err == nil {
		o, err = l.literal(o.Value, l.nextIRI)
	}
	if err == nil && quads && l.peek() != '.' {
		_, _, err = l.node(`a graph or "."`)
	}
	if err != nil {
		return err
	}
	if l.peek() != '.' {
		return l.expected(`"."`)
	}
	if l.pos++; !isLineEnd(l.peek()) {
		return l.expected("the end of the line")
	}
	return l.emit(s, query.Term{Kind: query.KindIRI, Value: p}, o)
}

func (l *lexer) nextIRI() (string, error) {
	if l.peek() != '<' {
		return "", l.expected("an IRI")
	}
	return l.iri()
}

// node reads an IRI or a blank node. It returns the term's parts, which pass in registers as a whole term does not.
func (l *lexer) node(what string) (kind query.Kind, value string, err error) {
	switch l.peek() {
	case '<':
		value, err = l.iri()
		return query.KindIRI, value, err
	case '_':
		value, err = l.blankLabel()
		return query.KindBlank, value, err
	}
	return 0, "", l.expected(what)
}
