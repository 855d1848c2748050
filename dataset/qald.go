package dataset

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"slices"
	"strconv"
	"strings"

	"karl/query"
)

type qaldFile struct {
	Questions []qaldQuestion `json:"questions"`
}

// qaldQuestion adds kind and mentions to QALD's keys. GERBIL ignores unknown keys only at this level.
type qaldQuestion struct {
	ID       id         `json:"id"`
	Kind     string     `json:"kind,omitempty"`
	Question []qaldText `json:"question"`
	Query    struct {
		SPARQL string `json:"sparql"`
	} `json:"query,omitzero"`
	Answers  []Results     `json:"answers,omitzero"`
	Mentions []qaldMention `json:"mentions,omitempty"`
}

type qaldText struct {
	Language string `json:"language"`
	String   string `json:"string"`
}

type qaldMention struct {
	Term jsonTerm `json:"term"`
	Text string   `json:"text"`
}

// id is a question's name, which files give as a string or a number.
type id string

func (i *id) UnmarshalJSON(data []byte) error {
	if data[0] == '"' {
		return json.Unmarshal(data, (*string)(i))
	}
	return json.Unmarshal(data, (*json.Number)(i))
}

// or names a question without an id by its place in the file.
func (i id) or(index int) string { return cmp.Or(string(i), strconv.Itoa(index+1)) }

func readQALD(text []byte) ([]Question, error) {
	var file qaldFile
	if err := json.Unmarshal(text, &file); err != nil {
		return nil, err
	}
	questions := make([]Question, len(file.Questions))
	for i, e := range file.Questions {
		q := Question{ID: e.ID.or(i), Text: e.text(), Kind: e.Kind, SPARQL: e.Query.SPARQL, HasAnswers: e.Answers != nil}
		if q.Text == "" {
			return nil, fmt.Errorf(`question %s has no text with "language": "en"`, q.ID)
		}
		for _, answer := range e.Answers {
			q.Answers = append(q.Answers, answer.terms()...)
		}
		if len(e.Mentions) > 0 {
			q.Mentions = map[query.Term]string{}
		}
		for _, m := range e.Mentions {
			q.Mentions[m.Term.term()] = m.Text
		}
		questions[i] = q
	}
	return questions, nil
}

// text returns the first English wording or, for a question that is meant to be foreign, any.
func (e qaldQuestion) text() string {
	for _, t := range e.Question {
		language, _, _ := strings.Cut(strings.ToLower(t.Language), "-")
		if (language == "en" || language == "" || e.Kind == KindForeign) && strings.TrimSpace(t.String) != "" {
			return t.String
		}
	}
	return ""
}

// WriteQALD writes questions as QALD JSON that Load reads back. Where SPARQL is empty, Query is printed.
func WriteQALD(w io.Writer, questions []Question) error {
	file := qaldFile{make([]qaldQuestion, len(questions))}
	for i, q := range questions {
		e := qaldQuestion{ID: id(q.ID), Kind: q.Kind, Question: []qaldText{{"en", q.Text}}}
		if e.Query.SPARQL = q.SPARQL; q.SPARQL == "" && q.Query != nil {
			e.Query.SPARQL = q.Query.String()
		}
		if q.HasAnswers {
			e.Answers = []Results{ResultsOf(q.Answers)}
		}
		for _, t := range slices.SortedFunc(maps.Keys(q.Mentions), func(a, b query.Term) int {
			return cmp.Compare(a.String(), b.String())
		}) {
			e.Mentions = append(e.Mentions, qaldMention{toJSON(t), q.Mentions[t]})
		}
		file.Questions[i] = e
	}
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", " ")
	return encoder.Encode(file)
}
