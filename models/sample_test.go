package models

import (
	"bytes"
	"slices"
	"strings"
	"testing"

	"karl/graph"
	"karl/internal/rdfio"
	"karl/query"
)

// readSample returns the sample's objects by subject and predicate.
func readSample(t *testing.T) map[[2]string][]query.Term {
	objects := map[[2]string][]query.Term{}
	_, err := rdfio.Read(t.Context(), SampleName, bytes.NewReader(Sample), rdfio.Options{}, func(s, p, o query.Term) error {
		key := [2]string{s.Value, p.Value}
		objects[key] = append(objects[key], o)
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return objects
}

func TestSampleIsSmallAndWhole(t *testing.T) {
	objects, facts := readSample(t), 0
	labelled := func(iri string) bool { return len(objects[[2]string{iri, query.Label}]) == 1 }
	for key, values := range objects {
		subject, predicate := key[0], key[1]
		if !labelled(subject) {
			t.Errorf("%s needs one label", subject)
		}
		if !strings.HasPrefix(predicate, query.DBO) && !strings.HasPrefix(predicate, query.DBP) {
			continue
		}
		facts += len(values)
		if !labelled(predicate) {
			t.Errorf("%s needs one label", predicate)
		}
		for _, value := range values {
			switch {
			case value.Kind == query.KindIRI && !labelled(value.Value):
				t.Errorf("%s needs one label", value.Value)
			case value.Datatype != "" && len(values) > 1:
				t.Errorf("%v has several values: two things have one name", key)
			case predicate == query.DBP+"borders" && !slices.Contains(objects[[2]string{value.Value, predicate}], query.IRI(subject)):
				t.Errorf("%s borders %s, but not the other way round", subject, value.Value)
			}
		}
	}
	if facts < 10_000 || len(Sample) > 1e6 {
		t.Errorf("%d facts in %d bytes", facts, len(Sample))
	}
}

func TestSampleFacts(t *testing.T) {
	objects := readSample(t)
	for _, c := range []struct{ subject, predicate, want string }{
		{"Canada", query.DBO + "capital", "Ottawa"},
		{"Ottawa", query.DBO + "country", "Canada"},
		{"London", query.DBO + "country", "United Kingdom"},
		{"London,_Ontario", query.DBO + "country", "Canada"},
		{"Córdoba,_Spain", query.DBO + "country", "Spain"},
		{"Texas", query.DBO + "capital", "Austin"},
		{"Portugal", query.DBP + "borders", "Spain"},
		{"Austria", query.DBO + "language", "German language"},
		{"Japan", query.DBO + "currency", "Japanese yen"},
		{"The_Matrix", query.DBO + "director", "Lana Wachowski; Lilly Wachowski"},
		{"Brazil_(film)", query.DBO + "director", "Terry Gilliam"},
		{"Titanic", query.DBO + "runtime", "11640.0"},
		{"Jaws", query.DBO + "releaseDate", "1975-06-20"},
		{"Gone_with_the_Wind", query.DBO + "releaseDate", ""}, // 2039 in the source
	} {
		var names []string
		for _, value := range objects[[2]string{query.DBR + c.subject, c.predicate}] {
			names = append(names, graph.LocalName(value.Value))
		}
		if got := strings.Join(names, "; "); got != c.want {
			t.Errorf("%s of %s: got %q, want %q", graph.Words(c.predicate), c.subject, got, c.want)
		}
	}
}
