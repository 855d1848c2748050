package kb

import (
	"fmt"
	"strings"
	"testing"

	"karl/graph"
	"karl/query"
)

const ex = "http://example.org/"

const prefixes = `
PREFIX : <http://example.org/>
PREFIX rdf: <http://www.w3.org/1999/02/22-rdf-syntax-ns#>
PREFIX rdfs: <http://www.w3.org/2000/01/rdf-schema#>
PREFIX owl: <http://www.w3.org/2002/07/owl#>
PREFIX xsd: <http://www.w3.org/2001/XMLSchema#>
PREFIX skos: <http://www.w3.org/2004/02/skos/core#>
PREFIX foaf: <http://xmlns.com/foaf/0.1/>
PREFIX dct: <http://purl.org/dc/terms/>
PREFIX dbo: <http://dbpedia.org/ontology/>
PREFIX dbr: <http://dbpedia.org/resource/>
`

type failer interface {
	Helper()
	Fatal(...any)
}

func check(t failer, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// turtle indexes a graph that uses the common prefixes.
func turtle(t *testing.T, text string) *KB {
	t.Helper()
	k, err := LoadBytes(t.Context(), "graph.ttl", []byte(prefixes+text), t.TempDir())
	check(t, err)
	t.Cleanup(func() { check(t, k.Close()) })
	return k
}

func parse(t testing.TB, text string) *query.Query {
	t.Helper()
	q, err := query.Parse(prefixes + text)
	check(t, err)
	return q
}

func termsOf(r *graph.Result) []query.Term {
	var terms []query.Term
	for _, v := range r.Values {
		terms = append(terms, v.Term)
	}
	return terms
}

// labels returns the labels of a query's values, in order.
func labels(t *testing.T, k *KB, text string) []string {
	t.Helper()
	result, err := k.Run(t.Context(), parse(t, text))
	check(t, err)
	var found []string
	for _, v := range result.Values {
		found = append(found, v.Label)
	}
	return found
}

func lookup(t testing.TB, k *KB, text string, loose bool) []graph.Entity {
	t.Helper()
	found, err := k.Lookup(t.Context(), []graph.Name{{Text: text, Loose: loose}})
	check(t, err)
	return found[0]
}

// describe spells each entity as its kind of match and its label, which for a literal is in quotes.
func describe(entities []graph.Entity) []string {
	var lines []string
	for _, e := range entities {
		format := "%s %s"
		if e.Term.Kind == query.KindLiteral {
			format = "%s %q"
		}
		lines = append(lines, fmt.Sprintf(format, [...]string{"exact", "alias", "shortened", "partial", "misspelt"}[e.Match], e.Label))
	}
	return lines
}

// probe makes a probe of a group. Its focus is ?x, or a constant when the group is only that.
func probe(t testing.TB, where, other string) graph.Probe {
	t.Helper()
	term := func(text string) query.Term { return parse(t, "ASK { ?s ?p "+text+" }").Where.Patterns[0].O }
	var p graph.Probe
	if strings.Contains(where, "?x") {
		p.Where, p.Focus = parse(t, "ASK { "+where+" }").Where, query.Var("x")
	} else {
		p.Focus = term(where)
	}
	if other != "" {
		p.Other = term(other)
	}
	return p
}
