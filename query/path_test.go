package query_test

import (
	"testing"

	"karl/query"
)

func TestPathBetweenGoesThroughVariablesInEitherDirection(t *testing.T) {
	q, err := query.Parse(`SELECT ?x { ?film a dbo:Film ; dbo:starring dbr:Cher ; dbo:director ?d . ?x dbo:child ?d . dbr:Oslo dbo:mayor ?m }`)
	if err != nil {
		t.Fatal(err)
	}
	path, ok := query.PathBetween(q.Where.Patterns, query.IRI(query.DBR+"Cher"), q.Target)
	if !ok || len(path) != 3 || path[0].P.Value != query.DBO+"starring" || path[2].Across(query.Var("d")) != q.Target {
		t.Errorf("got %v", path)
	}
	for _, from := range []string{query.DBR + "Oslo", query.DBO + "Film"} {
		if path, ok := query.PathBetween(q.Where.Patterns, query.IRI(from), q.Target); ok {
			t.Errorf("from %s: got %v", from, path)
		}
	}
}
