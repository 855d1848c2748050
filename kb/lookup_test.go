package kb

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/hbollon/go-edlib"
	"pgregory.net/rapid"

	"karl/graph"
	"karl/query"
)

const namedGraph = `
:kubrick a :Director ; rdfs:label "Kubrick, Stanley"@de, "Stanley Kubrick"@en ; foaf:nick "The Master" ;
	:title "Auteur" ; :agentName "Louis Blau" ; :made :lolita, :shining ; :born "1928-07-26"^^xsd:date .
:Director rdfs:subClassOf :Person ; rdfs:label "director" .
:made rdfs:label "made" .
:lolita rdfs:label "Lolita (1962 film)" ; :genre :Drama ; :length "152" ; :blurb "one two three four five six seven" .
:shining dct:title "The Shining" ; a :Drama .
:usa skos:prefLabel "United States" ; skos:altLabel "America" ; :demonym "American" ; :isoCode "US" ; :areaCode "x1" .
:States dbo:wikiPageRedirects :U.S.A . :U.S.A dbo:wikiPageRedirects :usa .
:loop1 dbo:wikiPageRedirects :loop2 ; rdfs:label "Round" . :loop2 dbo:wikiPageRedirects :loop1 .
:p17 a :Product ; :productName "Flux Valve" ; :productId "FV-17" ; :madeIn [ :city "Toulouse" ] .
:p18 :name "Gear Box" .
:wien rdfs:label "Wien"@de .
:toulouse rdfs:label "Toulouse" .
:lakeSuperior :feeds :New_River .
:fisher rdfs:label "Jimmie Lou Fisher" . :nicki rdfs:label "Nicki Richards" . :nicky rdfs:label "Nicky Hayden" .
:apollo rdfs:label "Apollo 11" . :berry rdfs:label "Blackberry" .
`

func TestLookup(t *testing.T) {
	k := turtle(t, namedGraph)
	for text, want := range map[string][]string{
		"stanley KUBRICK?": {"exact Stanley Kubrick"},
		"Kubrick Stanley":  {"alias Stanley Kubrick"},
		"the master":       {`exact "The Master"`, "alias Stanley Kubrick"},
		"auteur":           {`exact "Auteur"`},
		"Louis Blau":       {`exact "Louis Blau"`},
		"Lolita":           {"shortened Lolita (1962 film)"},
		"shining":          {"shortened The Shining"},
		"America":          {`exact "America"`, "alias United States"},
		"american":         {`exact "American"`, "alias United States"},
		"US":               {`exact "US"`, "alias United States"},
		"x1":               {`exact "x1"`},
		"states":           {"alias United States"},
		"round":            {"exact Round"},
		"Flux Valve":       {"exact Flux Valve"},
		"fv-17":            {`exact "FV-17"`, "alias Flux Valve"},
		"gear box":         {"exact Gear Box"},
		"wien":             {"exact Wien"},
		"Toulouse":         {"exact Toulouse", `exact "Toulouse"`},
		"lake superior":    {"exact lakeSuperior"},
		"new river":        {"exact New River"},
		"drama":            {"exact Drama"},
		"director":         nil, "person": nil, "made": nil, "152": nil, "1928-07-26": nil, "Kubrick": nil, "": nil, "?": nil,
		"one two three four five six seven": nil,
	} {
		if got := describe(lookup(t, k, text, false)); !slices.Equal(got, want) {
			t.Errorf("%q gives %q, want %q", text, got, want)
		}
	}
}

func TestLookupDescribesEntities(t *testing.T) {
	k := turtle(t, namedGraph)
	got, err := k.Lookup(t.Context(), []graph.Name{{Text: "kubrick stanley"}, {Text: "u.s.a."}, {Text: "Apollo 11"}})
	check(t, err)
	want := [][]graph.Entity{
		{{
			Term: query.IRI(ex + "kubrick"), Label: "Stanley Kubrick", Name: "Kubrick, Stanley", Match: graph.Alias,
			Degree: 6, Classes: []string{ex + "Director", ex + "Person"},
		}},
		{{Term: query.IRI(ex + "usa"), Label: "United States", Name: "U.S.A", Match: graph.Alias, Degree: 5}},
		{{Term: query.IRI(ex + "apollo"), Label: "Apollo 11", Name: "Apollo 11"}},
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestLooseLookup(t *testing.T) {
	k := turtle(t, namedGraph)
	for text, want := range map[string]string{
		"Kubrick": "partial Stanley Kubrick", "Jimmie Fisher": "partial Jimmie Lou Fisher",
		"stanely kubrik": "misspelt Stanley Kubrick", "nicky richards": "misspelt Nicki Richards",
		"tuluse": "", "toolooze": "", "tooloose": "misspelt Toulouse", "lolitta": "misspelt Lolita (1962 film)",
		"blackberries": "misspelt Blackberry", "black berry": "misspelt Blackberry", "gearbox": "misspelt Gear Box",
		"Mister Stanley Kubrick": "misspelt Stanley Kubrick", "Kubrik": "misspelt Stanley Kubrick",
		"Apollo 12": "", "apolo 11": "misspelt Apollo 11", "Louis Blue": "",
	} {
		if got := strings.Join(describe(lookup(t, k, text, true)), ", "); got != want {
			t.Errorf("%q gives %q, want %q", text, got, want)
		}
	}
}

func TestLooseLookupKeepsRoomForEachKind(t *testing.T) {
	text := `:university rdfs:label "Yale University" ; :in :haven . :school rdfs:label "Yale School" .`
	for i := range 30 {
		text += fmt.Sprintf(`:town%d rdfs:label "Yale, State %d" .`, i, i)
	}
	got := describe(lookup(t, turtle(t, text), "Yale", true))
	if len(got) != graph.MaxMatches || got[0] != "shortened Yale, State 0" || !slices.Contains(got, "partial Yale University") {
		t.Errorf("got %q", got)
	}
}

func TestSuggest(t *testing.T) {
	text := `:hub rdfs:label "Name 999 hub" ; skos:altLabel "name of the hub" ; :p :n500, "name in a literal" .`
	for i := range 1000 {
		text += fmt.Sprintf(`:n%d rdfs:label "Name %d" .`, i, i)
	}
	k := turtle(t, text)
	want := []string{"exact Name 999 hub", "exact Name 500", "exact Name 0"}
	if got := describe(k.Suggest("NAM", 3)); !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
	if n := len(k.Suggest("name 12", 50)); n != 11 {
		t.Errorf("got %d names that start with 12, want 11", n)
	}
	if got := slices.Concat(k.Suggest("", 3), k.Suggest("zzz", 3), k.Suggest("name", 0)); got != nil {
		t.Errorf("got %v", got)
	}
}

func TestNeighboursAreAllCloseWords(t *testing.T) {
	someWord := rapid.StringMatching(`[abc]{5,7}`)
	rapid.Check(t, func(t *rapid.T) {
		var x index
		x.terms.intern("entity", tagIRI)
		for _, w := range rapid.SliceOfN(someWord, 50, 100).Draw(t, "words") {
			x.names.add(w, entry{})
		}
		x.names.finish(&x.terms)
		text, edits := someWord.Draw(t, "text"), rapid.IntRange(1, 2).Draw(t, "edits")
		var want []uint32
		for w := range x.names.words.count() {
			if edlib.OSADamerauLevenshteinDistance(text, x.names.words.at(w)) <= edits {
				want = append(want, w)
			}
		}
		if got := x.names.neighbours(text, edits); !slices.Equal(got, want) {
			t.Fatalf("got %v, want %v", got, want)
		}
	})
}
