package endpoint_test

import (
	"flag"
	"log"
	"slices"
	"strconv"
	"testing"

	"karl/graph"
	"karl/query"
)

type failer interface {
	Helper()
	Fatal(...any)
}

// must turns a call's results into its value, and fails the test on an error.
func must[T any](value T, err error) func(failer) T {
	return func(t failer) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
}

func termsOf(result *graph.Result) []query.Term {
	var terms []query.Term
	for _, v := range result.Values {
		terms = append(terms, v.Term)
	}
	return terms
}

// spell writes a term so that servers' different spellings of one value are the same.
func spell(t query.Term) string {
	if n, ok := t.Number(); ok {
		return strconv.FormatFloat(n, 'g', 6, 64)
	}
	if year, ok := t.Year(); ok && t.Datatype == query.XSD+"gYear" {
		return strconv.Itoa(year)
	}
	return t.String()
}

func canonical(terms []query.Term) []string {
	var spelt []string
	for _, t := range terms {
		spelt = append(spelt, spell(t))
	}
	slices.Sort(spelt)
	return slices.Compact(spelt)
}

// TestMain seeds the property tests; -rapid.seed still chooses another seed.
func TestMain(m *testing.M) {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		log.Fatal(err)
	}
	m.Run()
}
