package kb

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"karl/graph"
	"karl/query"
)

// counts returns a probe's profile, and its counts by local name, with ^ before an inverse relation.
func counts(t *testing.T, k *KB, where, other string) (graph.Profile, map[string]int) {
	t.Helper()
	profiles, err := k.Relations(t.Context(), []graph.Probe{probe(t, where, other)})
	check(t, err)
	byName := map[string]int{}
	for _, e := range profiles[0].Edges {
		byName[map[bool]string{true: "^"}[e.Inverse]+graph.LocalName(e.Relation)] = e.Count
	}
	for _, c := range profiles[0].Classes {
		byName[graph.LocalName(c.Class)] = c.Count
	}
	return profiles[0], byName
}

func TestRelationsOfLargeSets(t *testing.T) {
	k := crowd(t)
	for _, where := range []string{"?x a/rdfs:subClassOf* :Person", ":p1 :in ?p . ?x :in ?p", "?x :number ?n"} {
		profile, n := counts(t, k, where, "")
		if profile.Size != graph.MaxSample || !profile.Sampled || profile.Typed != profile.Size || n["Person"] != profile.Size {
			t.Errorf("%s: %+v", where, profile)
		}
		if n["half0"] < 90 || n["half1"] < 90 || n["Pilot"] < 50 || n["Pilot"] > 85 {
			t.Errorf("%s: the sample is uneven: %v", where, n)
		}
	}
	for _, c := range []struct{ where, other, want string }{
		{":place", "", "map[^in:1 ^mayorOf:1]"},
		{"7.0", "", "map[^number:1]"},
		{":nowhere", "", "map[]"},
		{"?y :half0 ?x", "", "map[^half0:6]"},
		{":place", ":p11999", "map[^in:1 ^mayorOf:1]"},
		{"?x a :Person", ":place", "map[in:200 mayorOf:1]"},
		{"?x a :Pilot", ":place", "map[in:200]"},
		{"?x :half1 :team11", ":place", "map[in:1000 mayorOf:1]"},
		{"?x :number ?n", ":place", "map[in:200 mayorOf:1]"},
		{"?x a :Pilot", "11997", "map[number:1]"},
	} {
		if _, got := counts(t, k, c.where, c.other); fmt.Sprint(got) != c.want {
			t.Errorf("%s with %q: got %v, want %s", c.where, c.other, got, c.want)
		}
	}
}

func TestSampleSpreadsOverBranches(t *testing.T) {
	var text strings.Builder
	for i := range 3000 {
		fmt.Fprintf(&text, ":club%d a :Club ; :member :m%d . :m%d a :Kind%d .\n", i/300, i, i, i/300)
	}
	if _, n := counts(t, turtle(t, text.String()), "?c a :Club . ?c :member ?x", ""); len(n) != 1+10 {
		t.Errorf("not every club is in the sample: %v", n)
	}
}

func TestSchema(t *testing.T) {
	k := turtle(t, `
:a a :Pilot, owl:Thing ; :flies :b, :c ; :age "41" ; :born "1980"^^xsd:gYear ; :homeTown "Oslo" ; dbo:wikiPageID 1 .
:b a :Person .
:flies rdfs:label "pilote"@fr, "flies with"@en ; rdfs:domain :Pilot ; rdfs:range :Person .
:mass a owl:DatatypeProperty ; rdfs:range xsd:double .
:Pilot rdfs:subClassOf :Person, owl:Thing . :SpaceShip a owl:Class ; rdfs:label "Raumschiff"@de .`)
	got, err := k.Schema(t.Context())
	check(t, err)
	want := &graph.Schema{
		Relations: []graph.Relation{
			{IRI: ex + "flies", Label: "flies with", Domain: ex + "Pilot", Range: ex + "Person", Count: 2},
			{IRI: ex + "age", Label: "age", Values: graph.Numbers, Count: 1},
			{IRI: ex + "born", Label: "born", Values: graph.Dates, Count: 1},
			{IRI: ex + "homeTown", Label: "home town", Values: graph.Texts, Count: 1},
			{IRI: ex + "mass", Label: "mass", Values: graph.Numbers, Range: query.XSD + "double"},
		},
		Classes: []graph.Class{
			{IRI: ex + "Person", Label: "person", Count: 2, Implicit: true},
			{IRI: ex + "Pilot", Label: "pilot", Count: 1, Parents: []string{ex + "Person"}},
			{IRI: ex + "SpaceShip", Label: "space ship"},
		},
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}
