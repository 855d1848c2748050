package graph

import (
	"strings"

	"karl/query"
)

// Range is a kind of object.
type Range uint8

// The kinds of object.
const (
	Entities Range = iota // IRIs and blank nodes
	Numbers               // literals that read as numbers, whatever their datatype
	Dates                 // dates, times and years
	Texts                 // any other literal
)

// RangeOf returns the kind of an object.
func RangeOf(object query.Term) Range {
	if object.Kind != query.KindLiteral {
		return Entities
	}
	if isTemporal(object.Datatype) {
		return Dates
	}
	if _, ok := object.SpelledNumber(); ok {
		return Numbers
	}
	return Texts
}

// DeclaredRange says what a relation's objects would be, from its rdfs:range, which may be empty, and from whether it
// is an owl:DatatypeProperty.
func DeclaredRange(declared string, datatypeProperty bool) Range {
	xsd := strings.HasPrefix(declared, query.XSD)
	_, numeric := query.Literal("0", declared).Number()
	switch {
	case isTemporal(declared):
		return Dates
	case xsd && numeric, strings.HasPrefix(declared, "http://dbpedia.org/datatype/"):
		return Numbers
	case xsd, datatypeProperty, declared == query.RDF+"langString", declared == query.RDFS+"Literal":
		return Texts
	}
	return Entities
}

func isTemporal(datatype string) bool {
	name, ok := strings.CutPrefix(datatype, query.XSD)
	return ok && (strings.HasPrefix(name, "date") || strings.HasPrefix(name, "g") || name == "time")
}
