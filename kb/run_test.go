package kb

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"karl/graph"
	"karl/query"
)

func TestRun(t *testing.T) {
	k := turtle(t, `
:a :size 9 ; :born "-0044-03-15"^^xsd:date ; :tag "x" ; :price "1.5E3"^^:dollar .
:b :size "10.0"^^xsd:double ; :born "1999"^^xsd:gYear ; :tag "x"@en ; :price "200" ; :knows :a, :c, :d .
:c :size "010"^^xsd:nonNegativeInteger ; :born "2000-01-01T00:30:00+01:00"^^xsd:dateTime ; :knows :d .
:d :size "huge" ; rdfs:label "Dee"@en, "De"@fr .`)
	for text, want := range map[string]string{
		`SELECT ?x { ?x :size ?n }`:                                               "b a c d",
		`SELECT ?x { ?x :size 10 }`:                                               "b c",
		`SELECT ?n { :c :size ?n }`:                                               "010",
		`SELECT ?x { ?x :size ?n FILTER(?n > 9) }`:                                "b c",
		`SELECT ?x { ?x :size ?n } ORDER BY ?n`:                                   "a b c d",
		`SELECT ?x { ?x :size ?n } ORDER BY DESC(?n) LIMIT 2 OFFSET 1`:            "c a",
		`SELECT ?x { ?x :price ?n FILTER(?n > 100) }`:                             "a",
		`SELECT ?x { ?x :price ?n FILTER(xsd:double(STR(?n)) > 100) }`:            "b a",
		`SELECT ?x { ?x :born ?d FILTER(?d < "2000-01-01"^^xsd:date) }`:           "b a c",
		`SELECT ?x { ?x :born ?d FILTER(YEAR(?d) = 2000 || YEAR(?d) < 0) }`:       "a c",
		`SELECT ?x { ?x :tag ?t FILTER(?t = "x") }`:                               "a",
		`SELECT ?x { ?x :tag ?t FILTER(STR(?t) = "x") }`:                          "b a",
		`SELECT ?x { ?x :size ?n FILTER NOT EXISTS { ?x :knows ?y } }`:            "a d",
		`SELECT ?x { ?x :knows ?y } GROUP BY ?x HAVING(COUNT(DISTINCT ?y) < 2)`:   "c",
		`SELECT ?y { ?x :knows ?y } GROUP BY ?y ORDER BY DESC(COUNT(?x)) LIMIT 1`: "d",
		`SELECT (COUNT(DISTINCT ?y) AS ?n) { ?x :knows ?y }`:                      "3",
		`SELECT ?x { VALUES ?x { :Not_There } }`:                                  "Not There",
		`ASK { :a :knows :b }`:                                                    "false",
		`ASK { :b :knows :a }`:                                                    "true",
	} {
		if got := strings.Join(labels(t, k, text), " "); got != strings.ReplaceAll(want, "d", "Dee") {
			t.Errorf("%s gives %q, want %q", text, got, want)
		}
	}
}

func TestYearAgreesWithQuery(t *testing.T) {
	for _, datatype := range []string{"date", "dateTime", "gYear", "gYearMonth", "integer"} {
		for _, text := range []string{"1999", "-0044-03-15", "2001-02", "1999Z", "1999+01:00", "2000-01-01T00:00:00.5Z", "", "-", "--01-29", "19x"} {
			term := query.Literal(text, query.XSD+datatype)
			want, wantOK := term.Year()
			if got, _, ok := readDate(term); got != want || ok != wantOK {
				t.Errorf("%v has year %d, %t; want %d, %t", term, got, ok, want, wantOK)
			}
		}
	}
}

func TestPaddedYearHasNoZone(t *testing.T) {
	k := turtle(t, `:padded :in "1999-01-01"^^xsd:gYear . :zoned :in "1999-01:01"^^xsd:gYear .`)
	if got := labels(t, k, `SELECT ?x { ?x :in ?y FILTER(?y = "1999"^^xsd:gYear) }`); !slices.Equal(got, []string{"padded"}) {
		t.Errorf("got %q", got)
	}
}

// crowd has 12,000 people who live in one place. Every third is a pilot, and the last alone has a rank there.
func crowd(t *testing.T) *KB {
	var text strings.Builder
	text.WriteString(":Pilot rdfs:subClassOf :Person . :p11999 :mayorOf :place .\n")
	for i := range 12_000 {
		class := map[bool]string{true: "Pilot", false: "Person"}[i%3 == 0]
		fmt.Fprintf(&text, ":p%d a :%s ; :in :place ; :number %d ; :half%d :team%d .\n", i, class, i, i/6000, i/1000)
	}
	return turtle(t, text.String())
}

func TestRunIsBounded(t *testing.T) {
	k := crowd(t)
	result, err := k.Run(t.Context(), parse(t, `SELECT ?x { ?x :in ?p . ?y :in ?p }`))
	check(t, err)
	if len(result.Values) != graph.MaxRows || !result.Partial {
		t.Errorf("got %d values, partial %t", len(result.Values), result.Partial)
	}
	if got := labels(t, k, `SELECT ?x { ?x a :Pilot ; :in :place ; :number ?n } ORDER BY DESC(?n) LIMIT 2`); !slices.Equal(got, []string{"p11997", "p11994"}) {
		t.Errorf("got %v", got)
	}
	endless := parse(t, `ASK { ?x :in ?p . ?y :in ?p . ?z :in ?p . FILTER(?unbound = 1) }`)
	wide := &query.Query{Form: query.Ask, Where: query.Group{Patterns: slices.Repeat(endless.Where.Patterns, maxParts)}}
	for _, q := range []*query.Query{endless, wide, parse(t, `SELECT ?x { ?x :in ?p . ?y :in ?p } ORDER BY ?y`)} {
		if _, err := k.Run(t.Context(), q); !errors.Is(err, graph.ErrTooCostly) {
			t.Errorf("%s\ngives %v", q, err)
		}
	}
}

func TestCallsFailOnceCancelledOrClosed(t *testing.T) {
	k := turtle(t, `:a :p :b .`)
	calls := func(ctx context.Context) []error {
		_, lookupErr := k.Lookup(ctx, []graph.Name{{Text: "a"}})
		_, relationsErr := k.Relations(ctx, []graph.Probe{probe(t, ":a", "")})
		_, runErr := k.Run(ctx, parse(t, `ASK { :a :p :b }`))
		return []error{lookupErr, relationsErr, runErr}
	}
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	_, schemaErr := k.Schema(cancelled)
	for i, err := range append(calls(cancelled), schemaErr) {
		if !errors.Is(err, context.Canceled) {
			t.Errorf("cancelled call %d gives %v", i, err)
		}
	}
	before := lookup(t, k, "a", false)
	check(t, k.Close())
	for i, err := range calls(t.Context()) {
		if !errors.Is(err, graph.ErrUnavailable) {
			t.Errorf("call %d after Close gives %v", i, err)
		}
	}
	if before[0].Term != query.IRI(ex+"a") || before[0].Label != "a" || k.Suggest("a", 1) != nil {
		t.Errorf("after Close: %v", before)
	}
}
