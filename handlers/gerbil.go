package handlers

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"net/http"
	"strings"

	"karl/answer"
	"karl/dataset"
	"karl/graph"
	"karl/query"
	"karl/rewards"
)

// formMemory is more than the server lets a body be, so no part of a form goes to disk.
const formMemory = 1 << 20

// Gerbil serves POST /gerbil, the web service protocol of GERBIL QA.
func (h *Handlers) Gerbil(w http.ResponseWriter, r *http.Request) error {
	question, err := gerbilQuestion(r)
	if err != nil {
		return err
	}
	a, err := h.askForBenchmark(r.Context(), question)
	if err != nil {
		return err
	}
	terms := each(a.Values, func(v graph.Value) query.Term { return v.Term })
	var body bytes.Buffer
	err = dataset.WriteQALD(&body, []dataset.Question{{ID: a.ID, Text: question, Query: a.Query, Answers: terms, HasAnswers: true}})
	if err != nil {
		return err
	}
	write(w, http.StatusOK, jsonType, body.Bytes())
	return nil
}

// askForBenchmark takes a question that is too costly as one with no answer, since a harness gives up on errors.
func (h *Handlers) askForBenchmark(ctx context.Context, question string) (*answer.Answer, error) {
	a, err := h.ask(ctx, answer.Request{Question: question}, rewards.Harness)
	if errors.Is(err, graph.ErrTooCostly) {
		return &answer.Answer{Source: answer.None}, nil
	}
	return a, err
}

// gerbilQuestion reads the form's question. GERBIL's own requests, known by a Content-Type with two charsets, look
// like a form but are not percent-encoded.
func gerbilQuestion(r *http.Request) (string, error) {
	if strings.Count(strings.ToLower(r.Header.Get("Content-Type")), "charset=") < 2 {
		err := cmp.Or(r.ParseForm(), r.ParseMultipartForm(formMemory))
		if err != nil && !errors.Is(err, http.ErrNotMultipart) {
			return "", unreadable(err)
		}
		return r.FormValue("query"), nil
	}
	body, err := io.ReadAll(r.Body)
	if err != nil {
		return "", unreadable(err)
	}
	question, ok := strings.CutPrefix(string(body), "query=")
	if !ok {
		return "", badRequest(`The body must start with "query=".`)
	}
	if i := strings.LastIndex(question, "&lang="); i >= 0 {
		question = question[:i]
	}
	return question, nil
}
