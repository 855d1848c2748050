package dataset

import (
	"math"
	"regexp"
	"slices"
	"strings"

	"karl/query"
)

// value is an answer as scoring sees it: text, or a number where its datatype is numeric.
type value struct {
	class  class
	text   string
	number float64
}

type class uint8

const (
	textual class = iota
	whole         // equal only to the same number
	rounded       // equal to any number within tolerance
)

// tolerance is relative. Virtuoso prints six digits of a double.
const tolerance = 1e-5

var (
	floatingType = regexp.MustCompile(`#(double|float)$|/datatype/`)
	exactType    = regexp.MustCompile(`#(decimal|long|int|\w*[iI]nteger)$`)
)

func valueOf(t query.Term) value {
	n, ok := spelledNumber(t.Value)
	switch {
	case ok && exactType.MatchString(t.Datatype) && !strings.Contains(t.Value, "."):
		return value{class: whole, number: n}
	case ok && (exactType.MatchString(t.Datatype) || floatingType.MatchString(t.Datatype)):
		return value{class: rounded, number: n}
	}
	return value{text: t.Value}
}

func spelledNumber(text string) (float64, bool) {
	return query.Literal(text, query.XSD+"double").Number()
}

// valueSet holds distinct answers.
type valueSet struct {
	values []value
	seen   map[value]bool // keyed without the class of a number, so that 1 and 1.0 are one answer
	// numbers holds, sorted, the numbers of each class. Text counts where it spells one, since
	// QALD's published numbers have no datatype.
	numbers [rounded + 1][]float64
}

func newValueSet(terms []query.Term) *valueSet {
	s := &valueSet{seen: map[value]bool{}}
	for _, t := range terms {
		v := valueOf(t)
		key := v
		key.class = min(v.class, whole)
		if s.seen[key] {
			continue
		}
		s.seen[key] = true
		s.values = append(s.values, v)
		if n, ok := spelledNumber(t.Value); ok {
			s.numbers[v.class] = append(s.numbers[v.class], n)
		}
	}
	for _, numbers := range s.numbers {
		slices.Sort(numbers)
	}
	return s
}

// has reports whether s holds v. Two texts must be spelled alike; a number is compared by value.
func (s *valueSet) has(v value) bool {
	switch v.class {
	case textual:
		n, ok := spelledNumber(v.text)
		return s.seen[v] || ok && (near(s.numbers[whole], n, 0) || near(s.numbers[rounded], n, tolerance))
	case whole:
		return near(s.numbers[textual], v.number, 0) || near(s.numbers[whole], v.number, 0) ||
			near(s.numbers[rounded], v.number, tolerance)
	}
	return slices.ContainsFunc(s.numbers[:], func(numbers []float64) bool { return near(numbers, v.number, tolerance) })
}

// within counts the values of s that other has.
func (s *valueSet) within(other *valueSet) (n int) {
	for _, v := range s.values {
		if other.has(v) {
			n++
		}
	}
	return n
}

func near(sorted []float64, x, relative float64) bool {
	i, _ := slices.BinarySearch(sorted, x)
	return slices.ContainsFunc(sorted[max(i-1, 0):min(i+1, len(sorted))], func(y float64) bool {
		return math.Abs(x-y) <= relative*max(math.Abs(x), math.Abs(y))
	})
}
