package handlers

import (
	"net/http"
	"slices"
	"strings"
)

// noResults stands in where a question has no reading, since the caller runs whatever it gets.
const noResults = "SELECT ?answer WHERE { FILTER (1 = 0) }"

// Text2SPARQL serves GET /text2sparql, the protocol of the TEXT2SPARQL challenge.
func (h *Handlers) Text2SPARQL(w http.ResponseWriter, r *http.Request) error {
	params := r.URL.Query()
	dataset, question := params.Get("dataset"), params.Get("question")
	if dataset == "" {
		return badRequest(`The parameter "dataset" is missing.`)
	}
	if err := h.site.checkDataset(dataset); err != nil {
		return err
	}
	a, err := h.askForBenchmark(r.Context(), question)
	if err != nil {
		return err
	}
	sparql := noResults
	if a.Query != nil {
		sparql = a.Query.String()
	}
	return replyJSON(w, map[string]string{"dataset": dataset, "question": question, "query": sparql})
}

func (s Site) checkDataset(iri string) error {
	known, accepted := slices.Contains(s.Datasets, iri), strings.Join(s.Datasets, ", ")
	if len(s.Datasets) == 0 {
		known = strings.HasSuffix(iri, "/dbpedia/") || strings.HasSuffix(iri, "/corporate/")
		accepted = "IRIs that end in /dbpedia/ or /corporate/"
	}
	if known {
		return nil
	}
	return &Error{Status: http.StatusNotFound, Code: "unknown_dataset", Detail: "Unknown dataset. Accepted: " + accepted}
}
