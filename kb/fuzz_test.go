package kb

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/zeebo/xxh3"

	"karl/graph"
	"karl/query"
)

const fuzzedGraph = `
:City rdfs:subClassOf :Place .
:Paris a :City ; rdfs:label "Paris"@en ; :country :France ; :population 2100000 ; :founded "0052"^^xsd:gYear .
:Lyon a :City ; rdfs:label "Lyon" ; :country :France ; :population 520000 ; :address [ :street "Rue Neuve" ] .
:France a :Place ; rdfs:label "French Republic" ; :capital :Paris .
:Lutetia dbo:wikiPageRedirects :Paris .`

// FuzzOpen overwrites a part of an index, cuts its end, and mends its checksum. The index is then refused with its
// name, or else every call on it returns.
func FuzzOpen(f *testing.F) {
	folder := f.TempDir()
	whole, err := LoadBytes(f.Context(), "graph.ttl", []byte(prefixes+fuzzedGraph), folder)
	check(f, err)
	sound := bytes.Clone(whole.file[:len(whole.file)-checksumSize])
	check(f, whole.Close())
	queries := []*query.Query{
		parse(f, `SELECT ?x { ?x a/rdfs:subClassOf* :Place ; :population ?n FILTER (?n > 5) } ORDER BY DESC(?n) LIMIT 1`),
		parse(f, `SELECT (COUNT(DISTINCT ?x) AS ?n) { ?x :country ?y . ?y :capital :Paris }`),
		parse(f, `SELECT ?o { :Lyon ?p ?o }`),
		parse(f, `ASK { ?x :population 520000 }`),
	}
	f.Add(uint16(0), []byte{}, uint16(0))
	f.Add(uint16(2*word), []byte{0xff, 0xff}, uint16(word))
	for at := 0; at < len(sound); at += 5 * word {
		f.Add(uint16(at), []byte{0x7f, 0, 0, 0x7f}, uint16(0))
	}

	f.Fuzz(func(t *testing.T, at uint16, patch []byte, cut uint16) {
		data := bytes.Clone(sound)
		copy(data[int(at)%len(data):], patch)
		data = data[:len(data)-int(cut)%len(data)]
		sum, path := xxh3.Hash128(data).Bytes(), filepath.Join(folder, "fuzzed.idx")
		check(t, os.WriteFile(path, append(data, sum[:]...), 0o600))
		k, err := Open(path)
		if err != nil {
			if !strings.Contains(err.Error(), path) {
				t.Errorf("%q does not name the file", err)
			}
			return
		}
		defer k.Close()
		k.Suggest("par", 5)
		_, _ = k.Lookup(t.Context(), []graph.Name{{Text: "Lutetia"}, {Text: "Frnech Republic", Loose: true}, {Text: "Republic", Loose: true}})
		_, _ = k.Relations(t.Context(), []graph.Probe{
			{Focus: query.IRI(ex + "Paris")}, {Where: queries[1].Where, Focus: query.Var("x"), Other: query.IRI(ex + "France")},
		})
		for _, q := range queries {
			_, _ = k.Run(t.Context(), q)
		}
	})
}
