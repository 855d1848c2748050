package query_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"karl/query"
)

func parse(t testing.TB, text string) *query.Query {
	t.Helper()
	q, err := query.Parse(text)
	if err != nil {
		t.Fatalf("%s\n%v", text, err)
	}
	return q
}

func TestParseAndPrint(t *testing.T) {
	q := parse(t, "\ufeff"+`prefix o: <http://dbpedia.org/ontology/> # a comment
		select $x where { values ?c { res:Oslo res:St\._Ives } ?x a/rdfs:subClassOf* o:Film; o:city ?c, 'Bergen'@NB.
		{?x o:gross ?g} union {?x o:budget ?g} filter(?g>=1e6&&(?x!=?c||?g<-2.5))
		filter not exists {?x o:award 3.} } order by desc(count(?c)) offset 1 limit 5`)
	want := `PREFIX dbo: <http://dbpedia.org/ontology/>
PREFIX dbr: <http://dbpedia.org/resource/>
PREFIX rdfs: <http://www.w3.org/2000/01/rdf-schema#>
PREFIX xsd: <http://www.w3.org/2001/XMLSchema#>
SELECT DISTINCT ?x WHERE {
  VALUES ?c { dbr:Oslo <http://dbpedia.org/resource/St._Ives> }
  ?x a/rdfs:subClassOf* dbo:Film .
  ?x dbo:city ?c .
  ?x dbo:city "Bergen"@nb .
  {
    ?x dbo:gross ?g .
  }
  UNION {
    ?x dbo:budget ?g .
  }
  FILTER(?g >= "1e6"^^xsd:double && (?x != ?c || ?g < -2.5))
  FILTER NOT EXISTS {
    ?x dbo:award 3 .
  }
}
GROUP BY ?x
ORDER BY DESC(COUNT(DISTINCT ?c))
LIMIT 5
OFFSET 1`
	if diff := cmp.Diff(want, q.String()); diff != "" {
		t.Error(diff)
	}
	if inside := q.Where.String(); !query.Equal(parse(t, "ASK {"+inside+"}"), &query.Query{Form: query.Ask, Where: q.Where}) ||
		strings.Contains(inside, "xsd:") || strings.Contains(inside, "rdfs:") || strings.Contains(inside, "dbo:") {
		t.Errorf("the group alone:\n%s", inside)
	}
}

// synonyms holds queries with a plainer spelling of each.
var synonyms = map[string]string{
	`SELECT DISTINCT COUNT(?x) { ?x <p> <o> }`:                                     `SELECT (COUNT(DISTINCT ?x) AS ?n) { ?x <p> <o> }`,
	`SELECT COUNT(*) AS ?n { ?x <p> [] } LIMIT 1`:                                  `SELECT COUNT(?x) { ?x <p> ?y }`,
	`SELECT xsd:date(?d) FROM <http://dbpedia.org> { <s> <p> ?d }`:                 `SELECT ?d { <s> <p> ?d }`,
	`SELECT * { <s> <p>/^<q> ?v1 }`:                                                `SELECT ?x { <s> <p> ?y . ?x <q> ?y }`,
	`SELECT ?x ?unused { { ?x <p> _:b ; } _:b <q> """a"b""" }`:                     `SELECT ?x { ?x <p> ?y . ?y <q> "a\"b"^^xsd:string }`,
	`SELECT ?x { ?x <p> ?y OPTIONAL { ?x <q> ?z } FILTER(!bound(?z)) }`:            `SELECT ?x { ?x <p> ?y FILTER(NOT EXISTS { ?x <q> ?z }) }`,
	`SELECT ?x { ?x <p> ?y OPTIONAL { ?x <q> ?z FILTER(LANG(?z) = "en") } }`:       `SELECT ?x { ?x <p> ?y }`,
	`SELECT ?x { VALUES (?x) { (<a>) (1) } FILTER(?x IN (<a>, <b>)) }`:             `SELECT ?x { VALUES ?x { 1 <a> } FILTER(?x = <a> || ?x = <b>) }`,
	`SELECT ?x { ?x <p> ?y FILTER(?y NOT IN (1, 2 * 1.5)) } ORDER BY xsd:date(?y)`: `SELECT ?x { ?x <p> ?y FILTER(?y != 1 && ?y != 3) } ORDER BY ASC(?y)`,
	`ASK { <s> <p> ?d FILTER(?d > xsd:date("2000-01-01")) }`:                       `ASK { <s> <p> ?d FILTER(?d > "2000-01-01"^^xsd:date) }`,
}

func TestSynonyms(t *testing.T) {
	for a, b := range synonyms {
		if !query.Equal(parse(t, a), parse(t, b)) {
			t.Errorf("%s\nwas read as\n%s", a, parse(t, a))
		}
	}
}

func TestRefusedByName(t *testing.T) {
	const p = "SELECT ?x { ?x <p> ?y "
	for text, want := range map[string]string{
		`CONSTRUCT { ?s ?p ?o } { ?s ?p ?o }`:                       "CONSTRUCT",
		`DELETE WHERE { ?s ?p ?o }`:                                 "DELETE",
		`SELECT ?x FROM <g> { ?x <p> ?y }`:                          "FROM",
		`SELECT ?x ?y { ?x <p> ?y }`:                                "column",
		`SELECT * { ?x <p> ?y }`:                                    "*",
		`SELECT ?z { ?x <p> ?y }`:                                   "?z",
		`SELECT (SUM(?y) AS ?n) { ?x <p> ?y }`:                      "SUM",
		`SELECT ((?y * 2) AS ?n) { ?x <p> ?y }`:                     "expression",
		`SELECT ?x { ?x <p>+ ?y }`:                                  "path with +",
		`SELECT ?x { ?x <p>|<q> ?y }`:                               "path with |",
		`SELECT ?x { ?x bif:contains "a" }`:                         "bif:contains",
		`SELECT ?z { ?x <p> ?y OPTIONAL { ?x <q> ?z } }`:            "OPTIONAL",
		p + `OPTIONAL { ?x <q> ?z } FILTER(!BOUND(?y)) }`:           "BOUND",
		p + `OPTIONAL { ?x <q> ?z } ?z <r> ?x FILTER(!BOUND(?z)) }`: "OPTIONAL",
		p + `MINUS { ?x <q> ?y } }`:                                 "MINUS",
		p + `SERVICE <s> { ?x <q> ?y } }`:                           "SERVICE",
		p + `BIND(1 AS ?z) }`:                                       "BIND",
		p + `{ SELECT ?x { ?x <q> ?z } } }`:                         "sub-select",
		p + `FILTER regex(?y, "a") }`:                               "REGEX",
		p + `FILTER(!isIRI(?y)) }`:                                  "ISIRI",
		p + `FILTER(<f>(?y) = 1) }`:                                 "<f>",
		p + `FILTER(?y -1 > 1) }`:                                   "arithmetic",
		p + `FILTER(?y * 2 > 1) }`:                                  "arithmetic",
		p + `FILTER EXISTS { ?x <q> ?y } }`:                         "EXISTS",
		p + `} GROUP BY ?y`:                                         "GROUP BY",
		p + `} ORDER BY ?x ?y`:                                      "more than one key",
		p + `} ORDER BY DESC(MAX(?y))`:                              "MAX",
		p + `} LIMIT 0`:                                             "LIMIT 0",
		"ASK " + strings.Repeat("{", query.MaxDepth+1):              "nesting",
		"ASK {}" + strings.Repeat(" ", query.MaxLength):             "longer",
	} {
		_, err := query.Parse(text)
		if e, ok := errors.AsType[*query.UnsupportedError](err); !ok || !strings.Contains(e.Feature, want) {
			t.Errorf("%.80s: got %v, want %s refused", text, err, want)
		}
	}
}

func TestSyntaxErrors(t *testing.T) {
	for text, offset := range map[string]int{
		"": 0, "OUT OF SCOPE": 0, "ASK {": 5, "ASK {} }": 7, "ASK { no:a ?p ?o }": 6, `ASK { ?s ?p "a }`: 12,
		"ASK { ?s ?p ?o ?s ?p ?o }": 15, `ASK { ?s ?p "\x" }`: 16, "ASK { \xff }": 0,
		"PREFIXé: <a> ASK {}": 0, "ASK { OPTIONAL { _a } }": 17, "ASK { ?s ?p $ }": 12,
	} {
		_, err := query.Parse(text)
		if e, ok := errors.AsType[*query.SyntaxError](err); !ok || e.Offset != offset {
			t.Errorf("%q: got %v, want a syntax error at %d", text, err, offset)
		}
	}
}

func FuzzParse(f *testing.F) {
	for text := range answers {
		f.Add(text)
	}
	for text := range synonyms {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		q, err := query.Parse(text)
		if err != nil || len(text) > 1000 { // a long query may be printed past MaxLength
			return
		}
		if printed := q.String(); parse(t, printed).String() != printed {
			t.Errorf("%s\nreads back as\n%s", printed, parse(t, printed))
		}
	})
}

func BenchmarkParse(b *testing.B) {
	for b.Loop() {
		parse(b, `SELECT DISTINCT ?uri WHERE { ?x <http://dbpedia.org/ontology/director> dbr:Stanley_Kubrick . ?x dbo:starring ?uri }`)
	}
}
