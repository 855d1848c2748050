package handlers

import (
	"bytes"
	"encoding/json"
	"io"
	"net/http"
	"regexp"
	"strings"
	"unicode/utf8"

	"karl/answer"
	"karl/graph"
	"karl/rewards"
)

// Ask serves POST /api/v1/ask.
func (h *Handlers) Ask(w http.ResponseWriter, r *http.Request) error {
	req, err := decodeRequest(r.Body)
	if err != nil {
		return err
	}
	a, err := h.ask(r.Context(), req, rewards.User)
	if err != nil {
		return err
	}
	return replyJSON(w, NewReply(a))
}

// replacementChar finds U+FFFD in JSON text.
var replacementChar = regexp.MustCompile(`\x{FFFD}|\\u(?i:fffd)`)

func decodeRequest(from io.Reader) (answer.Request, error) {
	body, err := io.ReadAll(from)
	if err != nil {
		return answer.Request{}, unreadable(err)
	}
	// Decoding turns both invalid bytes and unpaired surrogates into U+FFFD without a word.
	if !utf8.Valid(body) {
		return answer.Request{}, badQuestion("The request is not valid UTF-8.")
	}
	var req struct {
		Question string `json:"question"`
		Entity   string `json:"entity"`
		Reading  string `json:"reading"`
	}
	if json.Unmarshal(bytes.TrimPrefix(body, []byte(byteOrderMark)), &req) != nil {
		return answer.Request{}, badRequest(`The body must be a JSON object of strings, such as {"question": "Who wrote Dune?"}.`)
	}
	if strings.ContainsRune(req.Question, utf8.RuneError) && !replacementChar.Match(body) {
		return answer.Request{}, badQuestion("The question is not valid UTF-8: it has an unpaired surrogate.")
	}
	return answer.Request{Question: req.Question, Entity: req.Entity, Reading: req.Reading}, nil
}

// Reply is an answer as the API gives it. openapi.yaml describes the fields.
type Reply struct {
	ID            string        `json:"id"`
	Question      string        `json:"question"`
	Answers       []value       `json:"answers"`
	Partial       bool          `json:"partial"`
	Unit          string        `json:"unit,omitempty"`
	SPARQL        string        `json:"sparql"`
	Source        answer.Source `json:"source"`
	Confidence    float64       `json:"confidence"`
	Reason        answer.Reason `json:"reason,omitempty"`
	Explanation   string        `json:"explanation,omitempty"`
	Reading       *reading      `json:"reading,omitempty"`
	OtherReadings []reading     `json:"other_readings"`
	Links         []link        `json:"links"`
	Path          []hop         `json:"path,omitempty"`
	Notes         []string      `json:"notes"`
	ExecutedOn    string        `json:"executed_on,omitempty"`
	Versions      versions      `json:"versions"`
	ElapsedMS     float64       `json:"elapsed_ms"`
}

type value struct {
	Type     string `json:"type"`
	Value    string `json:"value"`
	Label    string `json:"label"`
	Datatype string `json:"datatype,omitempty"`
	Lang     string `json:"lang,omitempty"`
}

type reading struct {
	Key        string  `json:"key"`
	Words      string  `json:"words"`
	SPARQL     string  `json:"sparql"`
	Confidence float64 `json:"confidence"`
}

// excerpt is a piece of the question, with its place in code points.
type excerpt struct {
	Text  string `json:"text"`
	Start int    `json:"start"`
	End   int    `json:"end"`
}

type link struct {
	excerpt
	Entity value   `json:"entity"`
	Others []value `json:"others"`
}

type versions struct {
	Model string `json:"model"`
	KB    string `json:"kb,omitempty"`
}

// NewReply returns the JSON form of an answer.
func NewReply(a *answer.Answer) Reply {
	reply := Reply{
		ID: a.ID, Question: a.Question, Answers: each(a.Values, newValue), Partial: a.Partial, Unit: a.Unit,
		Source: a.Source, Confidence: a.Confidence, Reason: a.Reason, Explanation: a.Reason.Explain(),
		OtherReadings: each(a.Others, newReading), Notes: listed(a.Notes),
		Links:      each(a.Links, func(l answer.Link) link { return newLink(a.Question, l) }),
		Path:       each(a.Path, func(h answer.Hop) hop { return newHop(a.Question, h) }),
		ExecutedOn: a.ExecutedOn, Versions: versions{Model: a.Model, KB: a.KB},
		ElapsedMS: float64(a.Elapsed.Microseconds()) / 1000,
	}
	if a.Query != nil {
		reply.Reading = new(newReading(a.Reading))
		reply.SPARQL = reply.Reading.SPARQL
	}
	return reply
}

func newValue(v graph.Value) value {
	t := v.Term
	return value{Type: t.Kind.JSONType(), Value: t.Value, Label: v.Label, Datatype: t.Datatype, Lang: t.Lang}
}

func newReading(r answer.Reading) reading {
	return reading{Key: r.Key, Words: r.Words, SPARQL: r.Query.String(), Confidence: r.Confidence}
}

func newExcerpt(question string, start, end int) excerpt {
	return excerpt{question[start:end], utf8.RuneCountInString(question[:start]), utf8.RuneCountInString(question[:end])}
}

func newLink(question string, l answer.Link) link {
	return link{newExcerpt(question, l.Start, l.End), newValue(l.Entity), each(l.Others, newValue)}
}
