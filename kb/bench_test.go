package kb

import (
	"slices"
	"strings"
	"testing"
	"time"

	"karl/graph"
	"karl/query"
)

func BenchmarkOpen(b *testing.B) {
	path := slice(b).Path()
	for b.Loop() {
		k, err := Open(path)
		check(b, err)
		check(b, k.Close())
	}
}

// BenchmarkGoldQueries parses and runs the gold queries of the dev sets in turn.
func BenchmarkGoldQueries(b *testing.B) {
	k := slice(b)
	var texts []string
	for file, questions := range goldQuestions(b) {
		for _, q := range questions {
			if q.Query != nil && strings.HasSuffix(file, ".dev.json") {
				texts = append(texts, q.SPARQL)
			}
		}
	}
	var times []time.Duration
	for i := 0; b.Loop(); i++ {
		start := time.Now()
		q, err := query.Parse(texts[i%len(texts)])
		if err == nil {
			_, err = k.Run(b.Context(), q)
		}
		times = append(times, time.Since(start))
		check(b, err)
	}
	slices.Sort(times)
	b.ReportMetric(float64(times[len(times)/2]), "median-ns")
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
