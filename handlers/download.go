package handlers

import (
	"bytes"
	"encoding/csv"
	"net/http"
	"strings"
	"unicode"

	"karl/query"
	"karl/rewards"
)

// byteOrderMark makes spreadsheets read a CSV file as UTF-8.
const byteOrderMark = "\uFEFF"

// JSON serves GET /answer.json: the API's reply to the page's question, as a file.
func (h *Handlers) JSON(w http.ResponseWriter, r *http.Request) error {
	a, err := h.ask(r.Context(), pageRequest(r), rewards.User)
	if err != nil {
		return err
	}
	attach(w, "answer.json")
	return replyJSON(w, NewReply(a))
}

// CSV serves GET /answer.csv: the values that answer the page's question, or the items behind its count.
func (h *Handlers) CSV(w http.ResponseWriter, r *http.Request) error {
	a, err := h.backend.Ask(r.Context(), pageRequest(r))
	if err != nil {
		return err
	}
	items, err := h.items(r.Context(), a)
	if err != nil {
		return err
	}
	rows := [][]string{{"label", "value", "type", "datatype", "lang", "unit"}}
	for _, v := range each(items.Values, newValue) {
		rows = append(rows, each([]string{v.Label, v.Value, v.Type, v.Datatype, v.Lang, a.Unit}, textCell))
	}
	body := bytes.NewBufferString(byteOrderMark)
	if err := csv.NewWriter(body).WriteAll(rows); err != nil {
		return err
	}
	name := "answer.csv"
	if items.Partial {
		name = "answer-partial.csv"
	}
	attach(w, name)
	write(w, http.StatusOK, csvType, body.Bytes())
	return nil
}

// attach makes the reply a file to save, under a plain name.
func attach(w http.ResponseWriter, name string) {
	w.Header().Set("Content-Disposition", `attachment; filename="`+name+`"`)
}

// textCell puts an apostrophe before text that a spreadsheet would run as a formula. Numbers keep their sign.
func textCell(text string) string {
	_, number := query.Literal(text, query.XSD+"double").Number()
	if !number && strings.IndexAny(strings.TrimLeftFunc(text, unicode.IsSpace), "=+-@＝＋－＠") == 0 {
		return "'" + text
	}
	return text
}
