package main

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"

	"karl/dataset"
	"karl/internal/sparqltest"
	"karl/kb"
	"karl/query"
)

// queries times the gold queries. The peers can be reached only over HTTP, so the index is put behind HTTP too, and one
// client asks all three.
func (b *bench) queries(ctx context.Context) error {
	questions, err := b.devQuestions()
	if err != nil {
		return err
	}
	index, err := b.sliceIndex(ctx)
	if err := errors.Join(err, b.loadOxigraph(ctx), b.loadVirtuoso(ctx)); err != nil {
		return err
	}
	k, err := kb.Open(index)
	if err != nil {
		return err
	}
	defer k.Close()
	local := httptest.NewServer(sparqlHandler(k))
	defer local.Close()
	if err := b.stores.oxigraph.Optimize(ctx); err != nil {
		return err
	}
	oxigraph, err := b.stores.oxigraph.Serve(ctx)
	if err != nil {
		return err
	}
	defer oxigraph.Stop()

	servers := []sparqltest.Server{{URL: local.URL}, oxigraph, b.stores.virtuoso.Server}
	names := []string{"karl", "Oxigraph", "Virtuoso"}
	for i, server := range servers {
		answered := b.tryQueries(names[i], server, questions)
		if i == 0 && len(answered) < len(questions) {
			return errors.New("karl failed on a gold query")
		}
		questions = answered // what a peer fails on counts for no one
	}
	times := make([]timings, len(servers))
	for i, server := range servers {
		times[i], err = timeEach(questions, func(q dataset.Question) error {
			_, err := post(server, q.SPARQL)
			return err
		})
		if err != nil {
			return err
		}
		b.note(names[i], "%s in all; %s", short(times[i].total()), times[i])
	}
	ours, first, second := times[0], times[1], times[2]
	b.race("All gold queries", ours.total(), faster(first.total(), second.total()), goal{2, 5})
	b.race("A gold query, median", ours.median(), faster(first.median(), second.median()), goal{2, 5})
	return nil
}

// tryQueries warms a server up, and returns the questions whose gold queries it answers.
func (b *bench) tryQueries(name string, server sparqltest.Server, questions []dataset.Question) (answered []dataset.Question) {
	expected := 0
	for _, q := range questions {
		var reply dataset.Results
		body, err := post(server, q.SPARQL)
		if err == nil {
			err = json.Unmarshal(body, &reply)
		}
		if err != nil {
			b.note(name, "fails on question %s: %v", q.ID, err)
			continue
		}
		if answered = append(answered, q); reply.Boolean != nil || len(reply.Results.Bindings) == len(q.Answers) {
			expected++
		}
	}
	b.note(name, "%d of %d replies have the expected number of rows", expected, len(questions))
	return answered
}

func post(server sparqltest.Server, sparql string) ([]byte, error) {
	form := url.Values{"query": {sparql}}
	if server.DefaultGraph != "" {
		form.Set("default-graph-uri", server.DefaultGraph)
	}
	request, err := http.NewRequest(http.MethodPost, server.URL, strings.NewReader(form.Encode()))
	if err != nil {
		return nil, err
	}
	request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	request.Header.Set("Accept", "application/sparql-results+json")
	return bodyOf(client.Do(request))
}

// sparqlHandler parses a query, runs it on an index and writes its results.
func sparqlHandler(k *kb.KB) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		q, err := query.Parse(r.FormValue("query"))
		if err != nil {
			http.Error(w, err.Error(), http.StatusBadRequest)
			return
		}
		result, err := k.Run(r.Context(), q)
		if err != nil {
			http.Error(w, err.Error(), http.StatusInternalServerError)
			return
		}
		terms := make([]query.Term, len(result.Values))
		for i, v := range result.Values {
			terms[i] = v.Term
		}
		_ = json.NewEncoder(w).Encode(dataset.ResultsOf(terms))
	}
}
