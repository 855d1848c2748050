package kb

import (
	"testing"

	"karl/graph"
)

func BenchmarkGoldQueries(b *testing.B) {
	k := slice(b)
	for file, questions := range goldQuestions(b) {
		if len(questions) == 0 {
			continue
		}
		b.Run(file, func(b *testing.B) {
			for i := 0; b.Loop(); i++ {
				if q := questions[i%len(questions)].Query; q != nil {
					_, err := k.Run(b.Context(), q)
					check(b, err)
				}
			}
		})
	}
}

func BenchmarkRelations(b *testing.B) {
	k := slice(b)
	for _, c := range []struct{ name, where, other string }{
		{"entity", "dbr:Stanley_Kubrick", ""},
		{"hub", "dbr:United_States", ""},
		{"class", "?x a/rdfs:subClassOf* dbo:Person", ""},
		{"class of hubs", "?x a dbo:Country", ""},
		{"around a hub", "?x dbo:country dbr:United_States", ""},
		{"two hops", "?y dbo:birthPlace dbr:United_States . ?y dbo:team ?x", ""},
		{"few of many", "?y a dbo:Person . ?y dbo:nationality ?x", ""},
		{"empty join", "?x a dbo:Person . ?x dbo:country dbr:United_States . ?x dbo:elevation ?e", ""},
		{"hub to hub", "dbr:United_States", "dbr:English_language"},
		{"class to entity", "?x a dbo:Film", "dbr:Stanley_Kubrick"},
		{"few to hub", "?x dbo:director dbr:Stanley_Kubrick", "dbr:United_States"},
		{"class to hub", "?x a/rdfs:subClassOf* dbo:Person", "dbr:United_States"},
		{"small class to hub", "?x a dbo:River", "dbr:United_States"},
		{"chain to hub", "?y dbo:birthPlace dbr:England . ?y dbo:team ?x", "dbr:Germany"},
	} {
		probes := []graph.Probe{probe(b, c.where, c.other)}
		b.Run(c.name, func(b *testing.B) {
			for b.Loop() {
				_, err := k.Relations(b.Context(), probes)
				check(b, err)
			}
		})
	}
}

func BenchmarkLookup(b *testing.B) {
	k := slice(b)
	for _, name := range []graph.Name{
		{Text: "is the capital"}, {Text: "Stanley Kubrick"}, {Text: "Paris"},
		{Text: "Kubrick", Loose: true}, {Text: "nueromancer", Loose: true}, {Text: "john smiht", Loose: true},
		{Text: "university of the state", Loose: true}, {Text: "of the", Loose: true},
	} {
		b.Run(name.Text, func(b *testing.B) {
			for b.Loop() {
				lookup(b, k, name.Text, name.Loose)
			}
		})
	}
}

func BenchmarkSuggest(b *testing.B) {
	k := slice(b)
	for b.Loop() {
		k.Suggest("s", 10)
	}
}
