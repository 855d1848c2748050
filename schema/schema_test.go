package schema_test

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"

	"karl/graph"
	"karl/internal/bert"
	"karl/internal/bert/berttest"
	"karl/internal/nn"
	"karl/kb"
	"karl/query"
	"karl/schema"
)

const ex = "http://example.org/"

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// catalogOf describes a graph in which a person has each of some relations to a place.
func catalogOf(t *testing.T, labels *schema.Labels, familiar []graph.Relation, relations ...string) *schema.Catalog {
	var turtle strings.Builder
	fmt.Fprintf(&turtle, "<%sAda> a <%sPerson> . <%[1]sLondon> a <%[2]sPlace> .\n", ex, query.DBO)
	for _, iri := range relations {
		fmt.Fprintf(&turtle, "<%sAda> <%s> <%[1]sLondon> .\n", ex, iri)
	}
	k := must(kb.LoadBytes(context.Background(), "graph.ttl", []byte(turtle.String()), t.TempDir()))
	t.Cleanup(func() { k.Close() })
	c := must(schema.NewCatalog(t.Context(), k, labels, familiar))
	t.Cleanup(c.Close)
	return c
}

func find(c *schema.Catalog, iri string) *schema.Item {
	if i := slices.IndexFunc(c.Relations.Items, func(item *schema.Item) bool { return item.IRI == iri }); i >= 0 {
		return c.Relations.Items[i]
	}
	return nil
}

// ofPeople returns relations of DBpedia's from a person to a place, and their IRIs.
func ofPeople(names ...string) (relations []graph.Relation, iris []string) {
	for _, name := range names {
		iri := query.DBO + name
		iris = append(iris, iri)
		relations = append(relations, graph.Relation{IRI: iri, Label: graph.Words(iri), Domain: query.DBO + "Person", Range: query.DBO + "Place"})
	}
	return relations, iris
}

func TestAFamiliarRelationGivesWayOnlyToALikelyHeir(t *testing.T) {
	labels := schema.NewLabels(berttest.Load(t, bert.MiniLM))
	familiar, iris := ofPeople("birthPlace", "deathPlace", "residence", "restingPlace", "nationality")

	c := catalogOf(t, labels, familiar, append(iris[1:], ex+"bornIn", ex+"visited")...)
	if heir := find(c, ex+"bornIn"); heir.Known != iris[0] || heir.Label != "born in" || find(c, iris[0]) != nil {
		t.Errorf("the heir is %+v", heir.Relation)
	}
	if other := find(c, ex+"visited"); other.Known != other.IRI {
		t.Errorf("a second relation took the place of %s", other.Known)
	}

	familiar[0].Domain, familiar[0].Range = query.DBO+"Ship", query.DBO+"Port"
	if c = catalogOf(t, labels, familiar, append(iris[1:], ex+"visited")...); find(c, iris[0]) == nil {
		t.Error("a fact that the graph lacks can no longer be asked for")
	}
}

func TestARenamedRelationIsScoredAsBeforeAndIsStoredSo(t *testing.T) {
	encoder := berttest.Load(t, bert.MiniLM)
	labels := schema.NewLabels(encoder)
	familiar, iris := ofPeople("birthPlace", "deathPlace")
	before := catalogOf(t, labels, familiar, iris...)

	labels.Rename(iris[0], "birth place", ex+"P1")
	labels.Rename(iris[1], "death place", ex+"P2")
	labels.Rename(ex+"P2", "p2", ex+"diedIn")
	file, stored := nn.NewFile(), schema.NewLabels(encoder)
	if err := labels.Save(file, before); err != nil {
		t.Fatal(err)
	}
	if err := stored.Load(must(nn.Decode(file.Encode()))); err != nil {
		t.Fatal(err)
	}
	after := catalogOf(t, stored, familiar, ex+"P1", ex+"diedIn")
	for i, want := range [][2]string{{"P1", "birth place"}, {"diedIn", "died in"}} {
		item, was := find(after, ex+want[0]), find(before, iris[i])
		if item.Label != want[1] || item.Known != was.IRI || item.Similarity(was) < 0.999 || !item.Twins(was) || find(after, was.IRI) != nil {
			t.Errorf("%s is %+v, known as %s", want[0], item.Relation, item.Known)
		}
		if item.Covered(was.Stems) != 1 || item.Covered(graph.Stems(want[1])) != 1 {
			t.Errorf("%s is not named by both its old words and its new", want[0])
		}
	}
	if find(catalogOf(t, stored, familiar, iris...), iris[0]) == nil {
		t.Error("the model no longer serves the graph before")
	}
	if stored.Rename(ex+"P1", "p1", iris[0]); len(stored.Aliases()) != 1 {
		t.Errorf("a rename that was undone leaves %v", stored.Aliases())
	}
}
