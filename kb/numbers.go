package kb

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"karl/query"
)

// plainNumber returns the value of a literal that has one of XSD's numeric datatypes, and so no unit.
// A number too large for a float64 to tell from the next integer has none.
func plainNumber(t query.Term) (float64, bool) {
	if !strings.HasPrefix(t.Datatype, query.XSD) {
		return 0, false
	}
	n, ok := t.Number()
	return n, ok && math.Abs(n) < 1<<53
}

// sortNumbers lists the plain numbers by value.
func (x *index) sortNumbers() {
	type number struct {
		value float64
		term  id
	}
	var all []number
	for n := range x.terms.count() {
		if value, ok := plainNumber(x.terms.view(n)); ok {
			all = append(all, number{value, n})
		}
	}
	slices.SortFunc(all, func(a, b number) int { return cmp.Or(cmp.Compare(a.value, b.value), cmp.Compare(a.term, b.term)) })
	x.byValue = make([]id, len(all))
	for i, n := range all {
		x.byValue[i] = n.term
	}
}

// spellings returns the terms that a constant stands for in a pattern, sorted: itself or, for a plain number, each
// literal of the same value. So 1 finds "1"^^xsd:nonNegativeInteger, as it does on a SPARQL server.
func (s *search) spellings(t query.Term) []id {
	if want, ok := plainNumber(t); ok {
		valueOf := func(n id) float64 {
			value, _ := s.terms.view(n).Number()
			return value
		}
		equal := span(s.byValue, func(n id) bool { return valueOf(n) < want }, func(n id) bool { return valueOf(n) == want })
		if len(equal) > 0 {
			return equal
		}
	}
	return []id{s.constant(t)}
}
