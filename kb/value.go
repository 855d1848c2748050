package kb

import (
	"cmp"
	"strings"

	"karl/query"
)

// value is a term as filters and ORDER BY see it.
type value struct {
	sort   valueSort
	number float64 // of a number, a date or a boolean
	text   string  // of anything else
	tag    string  // the language or datatype that tells equal texts apart
}

// valueSort is what a value can be compared with. The sorts are listed as ORDER BY places them.
type valueSort uint8

const (
	noValue valueSort = iota // unbound, or a function that does not apply
	blankValue
	iriValue
	numberValue
	dateValue
	booleanValue
	stringValue
	taggedValue
	opaqueValue // a literal of an unknown datatype, or an ill-formed one
)

func readValue(t query.Term, as query.Func) value {
	switch {
	case as == query.Itself:
		return ownValue(t)
	case as == query.Text && t.Kind != query.KindBlank:
		return value{sort: stringValue, text: t.Value}
	case as == query.Number:
		if n, ok := t.SpelledNumber(); ok {
			return value{sort: numberValue, number: n}
		}
	case as == query.Year:
		if year, _, ok := readDate(t); ok {
			return value{sort: numberValue, number: float64(year)}
		}
	}
	return value{}
}

func ownValue(t query.Term) value {
	switch {
	case t.Kind == query.KindBlank:
		return value{sort: blankValue, text: t.Value}
	case t.Kind == query.KindIRI:
		return value{sort: iriValue, text: t.Value}
	case t.Lang != "":
		return value{sort: taggedValue, text: t.Value, tag: t.Lang}
	case t.Datatype == "":
		return value{sort: stringValue, text: t.Value}
	case t.Datatype == query.XSD+"boolean" && (t.Value == "true" || t.Value == "1"):
		return value{sort: booleanValue, number: 1}
	case t.Datatype == query.XSD+"boolean" && (t.Value == "false" || t.Value == "0"):
		return value{sort: booleanValue}
	}
	if n, ok := t.Number(); ok {
		return value{sort: numberValue, number: n}
	}
	if _, instant, ok := readDate(t); ok {
		return value{sort: dateValue, number: instant}
	}
	return value{sort: opaqueValue, text: t.Value, tag: t.Datatype}
}

// order is a total order of values.
func (a value) order(b value) int {
	return cmp.Or(cmp.Compare(a.sort, b.sort), cmp.Compare(a.number, b.number),
		strings.Compare(a.text, b.text), strings.Compare(a.tag, b.tag))
}

// rank is the order of ORDER BY. SPARQL leaves open how literals of different sorts compare. Here numbers and dates lead
// in both directions, so that a stray text among them is neither the largest nor the smallest.
func (a value) rank(b value, descending bool) int {
	if descending && (a.sort == b.sort || min(a.sort, b.sort) <= iriValue) {
		return b.order(a)
	}
	return a.order(b)
}

// holds reports whether a op b is true. What SPARQL calls a type error is false, since no filter negates.
func (a value) holds(op query.Op, b value) bool {
	switch {
	case a.sort == noValue || b.sort == noValue:
		return false
	case op == query.Ne && min(a.sort, b.sort) > iriValue && (a.sort == opaqueValue || b.sort == opaqueValue):
		return a.sort == taggedValue || b.sort == taggedValue // two spellings of an unknown datatype may be one value
	case op == query.Eq || op == query.Ne:
		return satisfies(a.order(b), op)
	}
	ordered := a.sort == b.sort && a.tag == b.tag && a.sort > iriValue && a.sort < opaqueValue
	return ordered && satisfies(a.order(b), op)
}

// satisfies reports whether the sign of a comparison meets an operator.
func satisfies(sign int, op query.Op) bool {
	switch op {
	case query.Eq:
		return sign == 0
	case query.Ne:
		return sign != 0
	case query.Lt:
		return sign < 0
	case query.Le:
		return sign <= 0
	case query.Gt:
		return sign > 0
	}
	return op == query.Ge && sign >= 0
}
