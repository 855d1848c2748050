package query_test

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"karl/internal/sparqltest"
	"karl/query"
)

const awkward = "a \"b\" \\u0022 \\ \n\t é 😀 } #"

var facts = `@prefix : <http://dbpedia.org/resource/> . @prefix dbo: <http://dbpedia.org/ontology/> .
@prefix xsd: <http://www.w3.org/2001/XMLSchema#> . @prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
:Date dbo:when "1994-03-01"^^xsd:date . :Time dbo:when "1994-12-31T23:30:00-05:00"^^xsd:dateTime .
:Year dbo:when "1994"^^xsd:gYear . :Zoned dbo:when "1994+02:00"^^xsd:gYear . :Month dbo:when "1994-01"^^xsd:gYearMonth .
:Early dbo:when "0800-12-25"^^xsd:date . :Ancient dbo:when "-0044-03-15"^^xsd:date .
:Words dbo:when "some day"@en . :Link dbo:when :Date . :Blank dbo:when "" .
:Integer dbo:when 1994 . :Title dbo:when "1994 in film"@en . :Day dbo:when "--03-01"^^xsd:gMonthDay .
:A dbo:budget "1.5E7"^^<http://dbpedia.org/datatype/usDollar> . :B dbo:budget 900 . :C dbo:budget "unknown"@en .
:Bad dbo:when "unknown"^^xsd:date . :F dbo:budget "12 apples" . :D dbo:budget 20.5 . :E dbo:budget :A .
:A dbo:starring :P, :Q, :R ; dbo:runtime 90 . :B dbo:starring :P, :Q ; dbo:runtime 120 . :C dbo:starring :P ; dbo:runtime 60 .
:A a dbo:Film . :B a dbo:Work . dbo:Film rdfs:subClassOf dbo:Work .
:A rdfs:label "a \"b\" \u005Cu0022 \\ \n\t é 😀 } #"@en .
`

// answers holds queries with their answers, sorted unless the query has an order.
var answers = map[string]string{
	`SELECT ?x { ?x dbo:when ?v FILTER(YEAR(?v) = 1994) }`:                                        "Date Month Time Year Zoned",
	`SELECT ?x { ?x dbo:when ?v FILTER(YEAR(?v) < 1000) }`:                                        "Ancient Early",
	`SELECT ?x { ?x dbo:when ?v FILTER(YEAR(?v) = -44 || YEAR(?v) = 800) }`:                       "Ancient Early",
	`SELECT ?x { ?x dbo:when ?v FILTER(YEAR(?v) != 1994) } ORDER BY DESC(YEAR(?v))`:               "Early Ancient",
	`SELECT ?x { dbr:Year dbo:when ?w . ?x dbo:when ?v FILTER(YEAR(?v) < YEAR(?w)) }`:             "Ancient Early",
	`SELECT ?x { ?x dbo:budget ?v FILTER(xsd:double(?v) > 100) }`:                                 "A B",
	`SELECT ?x { ?x dbo:budget ?v FILTER(xsd:double(?v) < 100) }`:                                 "D",
	`SELECT ?x { ?x dbo:budget ?v FILTER(xsd:double(?v) > 0) } ORDER BY DESC(xsd:double(?v))`:     "A B D",
	`SELECT ?x { ?x dbo:runtime ?v } ORDER BY DESC(?v) LIMIT 1 OFFSET 1`:                          "A",
	`SELECT ?x { ?x dbo:runtime ?v } ORDER BY ?v OFFSET 1`:                                        "A B",
	`SELECT ?x { ?x dbo:starring ?p } ORDER BY DESC(COUNT(?p)) LIMIT 2`:                           "A B",
	`SELECT ?x { ?x dbo:starring ?p } HAVING (COUNT(?p) > 1)`:                                     "A B",
	`SELECT ?x { ?x dbo:starring ?p ; dbo:runtime ?v } HAVING (COUNT(?p) > 1) ORDER BY DESC(?v)`:  "B A",
	`SELECT COUNT(?x) { SELECT ?x { ?x dbo:starring ?p } GROUP BY ?x HAVING (COUNT(?p) >= 2) }`:   "2",
	`SELECT COUNT(?count) { ?x dbo:starring ?count }`:                                             "3",
	`SELECT ?x { ?x a/rdfs:subClassOf* dbo:Work }`:                                                "A B",
	`SELECT ?x { { ?x a dbo:Film } UNION { ?x dbo:runtime 60 } }`:                                 "A C",
	`SELECT ?x { ?x dbo:runtime ?v FILTER NOT EXISTS { ?x dbo:starring dbr:Q } }`:                 "C",
	`SELECT ?x { VALUES ?x { dbr:A dbr:P } ?x dbo:runtime ?v }`:                                   "A",
	`SELECT ?x { ?x rdfs:label ` + query.Tagged(awkward, "en").String() + ` }`:                    "A",
	`SELECT ?x { ?x rdfs:label ` + query.IRI("http://example.org/> } \\u003E \"").String() + ` }`: "",
	`SELECT ?x { ?x dbo:budget ?v } ORDER BY DESC(xsd:double(?v)) LIMIT 1`:                        "A",
	`SELECT ?x { ?x dbo:when ?v FILTER(YEAR(?v) < 3000) } ORDER BY ASC(YEAR(?v)) LIMIT 1`:         "Ancient",
	`ASK { dbr:A dbo:runtime ?v FILTER(?v > 80.5 && STR(?v) = "90") }`:                            "true",
}

func TestServersAnswerPrintedQueries(t *testing.T) {
	path := filepath.Join(t.TempDir(), "facts.ttl")
	if err := os.WriteFile(path, []byte(facts), 0o600); err != nil {
		t.Fatal(err)
	}
	for name, start := range map[string]func(testing.TB, ...string) sparqltest.Server{
		"Oxigraph": sparqltest.Oxigraph, "Virtuoso": sparqltest.Virtuoso,
	} {
		t.Run(name, func(t *testing.T) {
			server := start(t, path)
			for text, want := range answers {
				q := parse(t, text)
				got, err := run(server, q)
				if q.Order == nil {
					slices.Sort(got)
				}
				if err != nil || strings.Join(got, " ") != want {
					t.Errorf("%s\ngave %q, %v; want %q", q, got, err, want)
				}
			}
		})
	}
}

func run(server sparqltest.Server, q *query.Query) (values []string, err error) {
	form := url.Values{"query": {q.String()}}
	if server.DefaultGraph != "" {
		form.Set("default-graph-uri", server.DefaultGraph)
	}
	request, err := http.NewRequest(http.MethodGet, server.URL+"?"+form.Encode(), nil)
	if err != nil {
		return nil, err
	}
	request.Header.Set("Accept", "application/sparql-results+json")
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	var reply struct {
		Boolean bool
		Results struct {
			Bindings []map[string]struct{ Value string }
		}
	}
	if body, _ := io.ReadAll(response.Body); json.Unmarshal(body, &reply) != nil {
		return nil, fmt.Errorf("%s: %.200s", response.Status, body)
	}
	if q.Form == query.Ask { // Virtuoso 7.2.5 says yes with a row
		return []string{fmt.Sprint(reply.Boolean || len(reply.Results.Bindings) > 0)}, nil
	}
	for _, row := range reply.Results.Bindings {
		for _, term := range row {
			values = append(values, strings.TrimPrefix(term.Value, query.DBR))
		}
	}
	return values, nil
}
