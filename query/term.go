package query

import (
	"strconv"
	"strings"
)

// Kind says what a Term is. The zero Kind marks an absent term.
type Kind uint8

// The kinds of term.
const (
	KindVariable Kind = iota + 1
	KindIRI
	KindLiteral
	KindBlank
)

var jsonTypes = [...]string{KindIRI: "uri", KindLiteral: "literal", KindBlank: "bnode"}

// JSONType returns the name that SPARQL's JSON results give the kind.
func (k Kind) JSONType() string { return jsonTypes[k] }

// FromJSON returns a term of SPARQL's JSON results. Any type but "uri" and "bnode" is taken for a literal's.
func FromJSON(jsonType, value, datatype, lang string) Term {
	switch {
	case jsonType == KindIRI.JSONType():
		return IRI(value)
	case jsonType == KindBlank.JSONType():
		return Term{Kind: KindBlank, Value: value}
	case lang != "":
		return Tagged(value, lang)
	}
	return Literal(value, datatype)
}

// Term is an RDF term or a query variable. It is comparable, so it can key a map.
type Term struct {
	Kind Kind
	// Value is the IRI, the literal's lexical form, or the name without "?" or "_:".
	Value string
	// Datatype is empty for plain and language-tagged strings.
	Datatype string
	// Lang is a lower-case language tag, or empty.
	Lang string
}

// Var returns the variable ?name.
func Var(name string) Term { return Term{Kind: KindVariable, Value: name} }

// IRI returns the term <iri>.
func IRI(iri string) Term { return Term{Kind: KindIRI, Value: iri} }

// Literal returns a literal of the given datatype. An empty datatype and xsd:string are the same.
func Literal(lexical, datatype string) Term {
	if datatype == XSD+"string" {
		datatype = ""
	}
	return Term{Kind: KindLiteral, Value: lexical, Datatype: datatype}
}

// Tagged returns a string with a language tag.
func Tagged(text, lang string) Term {
	return Term{Kind: KindLiteral, Value: text, Lang: strings.ToLower(lang)}
}

// Boolean returns the xsd:boolean true or false.
func Boolean(b bool) Term { return Literal(strconv.FormatBool(b), XSD+"boolean") }

// Integer returns the xsd:integer n.
func Integer(n int) Term { return Literal(strconv.Itoa(n), XSD+"integer") }

// Numeral returns the literal that a number without quotes stands for.
func Numeral(text string) Term {
	switch {
	case strings.ContainsAny(text, "eE"):
		return Literal(text, XSD+"double")
	case strings.Contains(text, "."):
		return Literal(text, XSD+"decimal")
	}
	return Literal(text, XSD+"integer")
}

// IsVar reports whether t is a variable.
func (t Term) IsVar() bool { return t.Kind == KindVariable }

// IsZero reports whether t is absent.
func (t Term) IsZero() bool { return t.Kind == 0 }
