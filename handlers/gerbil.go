package handlers

import (
	"context"
	"errors"
	"io"
	"net/http"
	"strconv"
	"strings"

	"karl/answer"
	"karl/graph"
	"karl/query"
)

// Gerbil serves POST /gerbil, the web service protocol of GERBIL QA.
func (h *Handlers) Gerbil(w http.ResponseWriter, r *http.Request) error {
	question, lang, err := gerbilForm(r)
	if err != nil {
		return err
	}
	a, err := h.askForBenchmark(r.Context(), question)
	if err != nil {
		return err
	}
	if lang == "" {
		lang = "en"
	}
	reply := qaldQuestion{
		ID: a.ID, Question: []qaldText{{Language: lang, String: question}}, Answers: []qaldAnswer{newQALDAnswer(a)},
	}
	if a.Query != nil {
		reply.Query.SPARQL = a.Query.String()
	}
	return replyJSON(w, map[string][]qaldQuestion{"questions": {reply}})
}

// askForBenchmark takes a question that is too costly as one with no answer, since a harness gives up on errors.
func (h *Handlers) askForBenchmark(ctx context.Context, question string) (*answer.Answer, error) {
	a, err := h.backend.Ask(ctx, answer.Request{Question: question})
	if errors.Is(err, graph.ErrTooCostly) {
		return &answer.Answer{Source: answer.None}, nil
	}
	return a, err
}

// gerbilForm reads the question and its language. GERBIL's own requests, known by a Content-Type with two charsets,
// look like a form but are not percent-encoded.
func gerbilForm(r *http.Request) (question, lang string, err error) {
	if strings.Count(strings.ToLower(r.Header.Get("Content-Type")), "charset=") < 2 {
		if err := r.ParseForm(); err != nil {
			return "", "", unreadable(err)
		}
		return r.FormValue("query"), r.FormValue("lang"), nil
	}
	body, err := io.ReadAll(r.Body)
	if err != nil {
		return "", "", unreadable(err)
	}
	question, ok := strings.CutPrefix(string(body), "query=")
	if !ok {
		return "", "", badRequest(`The body must start with "query=".`)
	}
	if i := strings.LastIndex(question, "&lang="); i >= 0 {
		return question[:i], strings.TrimSpace(question[i+len("&lang="):]), nil
	}
	return question, "", nil
}

// These types have only the keys that GERBIL knows: any other is fatal to it, and so is null for an array.
type (
	qaldQuestion struct {
		ID       string     `json:"id,omitempty"`
		Question []qaldText `json:"question"`
		Query    struct {
			SPARQL string `json:"sparql"`
		} `json:"query,omitzero"`
		Answers []qaldAnswer `json:"answers"`
	}
	qaldText struct {
		Language string `json:"language"`
		String   string `json:"string"`
	}
	qaldAnswer struct {
		Head struct {
			Vars []string `json:"vars,omitempty"`
		} `json:"head"`
		Results struct {
			Bindings []map[string]qaldTerm `json:"bindings"`
		} `json:"results,omitzero"`
		Boolean    *bool  `json:"boolean,omitempty"`
		Confidence string `json:"confidence,omitempty"`
	}
	qaldTerm struct {
		Type     string `json:"type"`
		Value    string `json:"value"`
		Datatype string `json:"datatype,omitempty"`
		Lang     string `json:"xml:lang,omitempty"`
	}
)

func newQALDAnswer(a *answer.Answer) qaldAnswer {
	var out qaldAnswer
	if a.Source != answer.None {
		out.Confidence = strconv.FormatFloat(a.Confidence, 'f', 3, 64)
	}
	if answered(a, query.Ask) {
		out.Boolean = new(saysYes(a))
		return out
	}
	variable := "answer"
	if answered(a, query.Select) {
		variable = a.Query.Target.Value
	}
	out.Head.Vars = []string{variable}
	out.Results.Bindings = each(a.Values, func(v graph.Value) map[string]qaldTerm {
		t := v.Term
		return map[string]qaldTerm{variable: {Type: termTypes[t.Kind], Value: t.Value, Datatype: t.Datatype, Lang: t.Lang}}
	})
	return out
}

// answered reports whether there is an answer, from a query of the given form.
func answered(a *answer.Answer, form query.Form) bool {
	return len(a.Values) > 0 && a.Query != nil && a.Query.Form == form
}

func saysYes(a *answer.Answer) bool {
	return answered(a, query.Ask) && a.Values[0].Term.Value == "true"
}
