package endpoint_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"karl/graph"
	"karl/query"
)

const films = `
@prefix : <http://dbpedia.org/resource/> . @prefix dbo: <http://dbpedia.org/ontology/> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> . @prefix skos: <http://www.w3.org/2004/02/skos/core#> .
@prefix owl: <http://www.w3.org/2002/07/owl#> .
dbo:Writer rdfs:subClassOf dbo:Person . dbo:director a owl:ObjectProperty ; rdfs:label "director"@en .
dbo:rare a owl:ObjectProperty .
:Stanley_Kubrick rdfs:label "Stanley Kubrick"@en, "Кубрик"@ru ; a dbo:Writer ; dbo:city "Toulouse" .
:Vivian_Kubrick rdfs:label "Vivian Kubrick"@en .
:Shining rdfs:label "The Shining (film)"@en ; dbo:director :Stanley_Kubrick .
:Q1 rdfs:label "LeBron James" ; skos:altLabel "King James"@en .
:Q2 rdfs:label "Örnsköldsvik"@en .
:Q3 skos:prefLabel "Blue Whale"@en .
:NYC rdfs:label "NYC"@en ; dbo:wikiPageRedirects :New_York_City .
:New_York_City rdfs:label "New York City"@en ; dbo:mayor :No_Label .
`

func TestLookupAndHubs(t *testing.T) {
	var hub strings.Builder
	for i := range 300 {
		fmt.Fprintf(&hub, ":a%d dbo:country :Hub ; dbo:wikiPageWikiLink :Hub . :b%[1]d dbo:nation :Hub .\n", i)
	}
	_, remote := graphs(t, "films.ttl", films+hub.String()+":z dbo:rare :Hub ; dbo:undeclared :Hub . :Hub dbo:capital :z .")
	cases := []struct {
		name  graph.Name
		term  query.Term
		label string
		match graph.Match
	}{
		{graph.Name{Text: "stanley kubrick"}, query.IRI(query.DBR + "Stanley_Kubrick"), "Stanley Kubrick", graph.Exact},
		{graph.Name{Text: "lebron james"}, query.IRI(query.DBR + "Q1"), "LeBron James", graph.Exact},
		{graph.Name{Text: "örnsköldsvik"}, query.IRI(query.DBR + "Q2"), "Örnsköldsvik", graph.Exact},
		{graph.Name{Text: "blue whale"}, query.IRI(query.DBR + "Q3"), "Blue Whale", graph.Exact},
		{graph.Name{Text: "no label"}, query.IRI(query.DBR + "No_Label"), "No Label", graph.Exact},
		{graph.Name{Text: "toulouse"}, query.Literal("Toulouse", ""), "Toulouse", graph.Exact},
		{graph.Name{Text: "king james"}, query.IRI(query.DBR + "Q1"), "LeBron James", graph.Alias},
		{graph.Name{Text: "nyc"}, query.IRI(query.DBR + "New_York_City"), "New York City", graph.Alias},
		{graph.Name{Text: "Shining"}, query.IRI(query.DBR + "Shining"), "The Shining (film)", graph.Alias},
		{graph.Name{Text: "the shining"}, query.IRI(query.DBR + "Shining"), "The Shining (film)", graph.Shortened},
		{graph.Name{Text: "kubrick", Loose: true}, query.IRI(query.DBR + "Stanley_Kubrick"), "Stanley Kubrick", graph.Partial},
		{graph.Name{Text: "stanly kubrik", Loose: true}, query.IRI(query.DBR + "Stanley_Kubrick"), "Stanley Kubrick", graph.Misspelt},
		{name: graph.Name{Text: "kubrick"}},
		{name: graph.Name{Text: "director"}},
		{name: graph.Name{Text: ""}},
		{name: graph.Name{Text: `x" } DROP ALL # \u0022 ' > {{.}} 50% [a* ` + "\n\x00\xff", Loose: true}},
	}
	var names []graph.Name
	for _, c := range cases {
		names = append(names, c.name)
	}
	for server, client := range remote {
		t.Run(server+"/lookup", func(t *testing.T) {
			must(client.Schema(t.Context()))(t)
			before := client.RoundTrips()
			found := must(client.Lookup(t.Context(), names))(t)
			if trips := client.RoundTrips() - before; trips != 2 {
				t.Errorf("took %d round trips", trips)
			}
			for i, c := range cases {
				var got graph.Entity
				if len(found[i]) > 0 {
					got = found[i][0]
				}
				if got.Term != c.term || got.Label != c.label || got.Match != c.match {
					t.Errorf("%v: got %v", c.name, found[i])
				}
			}
			if e := found[0]; len(e) != 1 || e[0].Degree != 2 || !slices.Equal(e[0].Classes, []string{query.DBO + "Writer", query.DBO + "Person"}) {
				t.Errorf("got %+v", e)
			}
		})
		t.Run(server+"/hub", func(t *testing.T) {
			client.SetMaxEdges(200)
			profiles := must(client.Relations(t.Context(), []graph.Probe{
				{Focus: query.IRI(query.DBR + "Hub")},
				{Focus: x, Where: query.Group{Patterns: []query.Pattern{{S: y, P: query.IRI(query.DBO + "rare"), O: x}}}},
			}))(t)
			want := []graph.Edge{{Relation: query.DBO + "capital", Count: 1}}
			for _, relation := range []string{"country", "nation", "rare", "undeclared"} {
				want = append(want, graph.Edge{Relation: query.DBO + relation, Inverse: true, Count: 1})
			}
			for _, p := range profiles {
				if p.Size != 1 || !slices.Equal(p.Edges, want) {
					t.Errorf("got %+v", p)
				}
			}
		})
		t.Run(server+"/only a negation", func(t *testing.T) {
			q := must(query.Parse("ASK { FILTER NOT EXISTS { dbr:Shining dbo:director ?d } }"))(t)
			if got := must(client.Run(t.Context(), q))(t); got.Values[0].Label != "false" {
				t.Errorf("got %v", got)
			}
		})
	}
}
