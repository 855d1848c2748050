package handlers_test

import (
	"context"
	"os"
	"path/filepath"
	"testing"

	"karl/answer"
	"karl/handlers"
	"karl/kb"
)

const films = `@prefix dbr: <http://dbpedia.org/resource/> . @prefix dbo: <http://dbpedia.org/ontology/> .
dbr:Alien dbo:director dbr:Scott ; dbo:starring dbr:Weaver , dbr:Hurt ; dbo:budget [ dbo:amount 11000000 ] .
dbr:Aliens dbo:director dbr:Cameron ; dbo:starring dbr:Weaver ; dbo:writer dbr:Hill .
dbr:Scott dbo:birthYear 1937 . dbr:Cameron dbo:birthYear 1954 .`

func TestEvidenceOnARealGraph(t *testing.T) {
	source, index := filepath.Join(t.TempDir(), "films.ttl"), filepath.Join(t.TempDir(), "index")
	if err := os.WriteFile(source, []byte(films), 0o600); err != nil {
		t.Fatal(err)
	}
	if _, err := kb.Build(t.Context(), []string{source}, index, kb.Options{}); err != nil {
		t.Fatal(err)
	}
	local, err := kb.Open(index)
	if err != nil {
		t.Fatal(err)
	}
	defer local.Close()

	backend := newBackend()
	backend.Run = local.Run
	backend.Ask = func(ctx context.Context, req answer.Request) (*answer.Answer, error) { // the question is SPARQL
		a := &answer.Answer{Source: answer.KARL, Reading: reading("best", "", req.Question, 1)}
		result, err := local.Run(ctx, a.Query)
		if err != nil {
			return nil, err
		}
		a.Values = result.Values
		return a, nil
	}
	s := newService(t, handlers.Site{}, backend)
	for sparql, want := range map[string][]string{
		`SELECT ?x { ?f dbo:starring dbr:Weaver ; dbo:director ?x . ?x dbo:birthYear ?y FILTER (?y > 1950) }`: {
			"Aliens starring Weaver", "Aliens director Cameron", "Cameron birth year 1954"},
		`SELECT ?x { { ?x dbo:director dbr:Hill } UNION { ?x dbo:writer dbr:Hill } }`: {"Aliens writer Hill"},
		`SELECT ?x { dbr:Alien dbo:budget ?b . ?b dbo:amount ?x }`: {
			"Alien budget something unnamed", "something unnamed amount 11,000,000"},
		`SELECT (COUNT(DISTINCT ?x) AS ?n) { ?x dbo:starring dbr:Hurt }`: {"Alien starring Hurt"},
		`SELECT (COUNT(DISTINCT ?x) AS ?n) { ?x dbo:starring dbr:Hill }`: nil,
		`ASK { dbr:Alien dbo:director dbr:Cameron }`:                     nil,
	} {
		s.ask(t, sparql).want("#evidence li", want...).want(".note")
	}
}
