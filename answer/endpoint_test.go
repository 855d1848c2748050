package answer_test

import (
	"errors"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"testing"

	"github.com/klauspost/compress/zstd"

	"karl/answer"
	"karl/endpoint"
	"karl/graph"
	"karl/internal/sparqltest"
	"karl/models"
)

func TestOnVirtuoso(t *testing.T) {
	triples, file := must(must(zstd.NewReader(nil)).DecodeAll(models.Sample, nil)), filepath.Join(t.TempDir(), "sample.nt")
	if err := os.WriteFile(file, triples, 0o644); err != nil {
		t.Fatal(err)
	}
	server := sparqltest.Virtuoso(t, file)
	remote := must(endpoint.New(endpoint.Config{URL: server.URL, DefaultGraph: server.DefaultGraph}))

	t.Run("alone", func(t *testing.T) {
		s := serve(t, answer.Graphs{Endpoint: remote})
		wantAnswers(t, s, onTheSample)
		wantPaths(t, s)
	})

	t.Run("with a stale and partial local graph", func(t *testing.T) {
		local := regexp.MustCompile(`(/Canada> <\S+/capital> <\S+/)Ottawa`).ReplaceAll(triples, []byte("${1}Montreal"))
		local = regexp.MustCompile(`(?m)^<\S+/Peru> <\S+/currency> .*$`).ReplaceAll(local, nil)
		stale := index(t, "stale.nt", local)
		wantAnswers(t, serve(t, answer.Graphs{Local: stale}), map[string]string{
			"What is the capital of Canada?": "Montreal", "What is the currency of Peru?": "no_fact",
		})
		s := serve(t, answer.Graphs{Local: stale, Endpoint: remote})
		wantAnswers(t, s, onTheSample)
		if a := must(s.Ask(t.Context(), answer.Request{Question: "What is the currency of Peru?"})); len(a.Values) != 1 || a.ExecutedOn != "endpoint" {
			t.Errorf("got %s from %q", labels(a), a.ExecutedOn)
		}
	})
}

func TestAnOutageIsNeverNoAnswer(t *testing.T) {
	down := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusServiceUnavailable) }))
	defer down.Close()
	s := serve(t, answer.Graphs{Local: sample(t), Endpoint: must(endpoint.New(endpoint.Config{URL: down.URL}))})
	if a := must(s.Ask(t.Context(), answer.Request{Question: "What is the capital of Canada?"})); labels(a) != "Ottawa" || a.ExecutedOn != "local" || a.Source != answer.GFC || len(a.Notes) != 1 {
		t.Errorf("got %s from %s on %q, with %q", labels(a), a.Source, a.ExecutedOn, a.Notes)
	}
	// What no path answers still comes from KARL's query, run on the local graph.
	wantAnswers(t, s, map[string]string{"How many countries border Germany?": "9"})
	for _, question := range []string{"Is Toronto the capital of Canada?", "Who is Ridley Scott married to?"} {
		if a, err := s.Ask(t.Context(), answer.Request{Question: question}); !errors.Is(err, graph.ErrUnavailable) {
			t.Errorf("%q: got %+v, %v", question, a, err)
		}
	}
}
