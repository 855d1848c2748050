package answer_test

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"karl/answer"
	"karl/query"
)

func TestGlossary(t *testing.T) {
	s := serve(t, answer.Graphs{Local: index(t, "films.ttl", []byte(`
		PREFIX : <urn:x:>
		PREFIX rdfs: <http://www.w3.org/2000/01/rdf-schema#>
		:C2 rdfs:label "film" ; rdfs:subClassOf :C1 . :C1 rdfs:label "work" . :P1 rdfs:label "runtime (s)" .
		:Alien a :C1, :C2 ; :P1 7020 . :Untyped :P1 60 .`))})
	film, runtime, alien := query.IRI("urn:x:C2"), query.IRI("urn:x:P1"), query.IRI("urn:x:Alien")
	got := must(s.Glossary(t.Context(), []query.Term{film, runtime, alien, query.IRI("urn:x:Untyped"), query.Var("x"), query.Boolean(true)}))
	want := map[query.Term]answer.Gloss{film: {Label: "film"}, runtime: {Label: "runtime", Unit: "s"}, alien: {Class: "film"}}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}
