package rewards

import (
	"encoding/json"
	"time"

	"karl/graph"
	"karl/query"
)

// MaxAnswers is how many of an answer's values are logged, and how many a correction may have.
const MaxAnswers = 100

// Origin says who a question came from.
type Origin string

// The origins.
const (
	User     Origin = "user"
	Harness  Origin = "harness" // GERBIL or TEXT2SPARQL; never in the review queue
	Imported Origin = "import"
)

// Entry is a question as it was answered. Its JSON names are its columns.
type Entry struct {
	ID         string    `json:"id"` // a UUID
	Asked      time.Time `json:"asked"`
	Origin     Origin    `json:"origin"`
	Question   string    `json:"question"`
	SPARQL     string    `json:"sparql"` // with no answer, the likeliest query, if any
	Words      string    `json:"words"`  // the query in plain words
	Source     string    `json:"source"` // karl, gfc or none
	Reason     string    `json:"reason"` // why there was no answer
	Confidence float64   `json:"confidence"`
	Found      int       `json:"found"`   // how many values execution found
	Answers    []Value   `json:"answers"` // the first MaxAnswers of them
	ExecutedOn string    `json:"executed_on"`
	Model      string    `json:"model"`
	KB         string    `json:"kb"`
	LinkMS     float64   `json:"link_ms"`
	DecodeMS   float64   `json:"decode_ms"`
	ExecuteMS  float64   `json:"execute_ms"`
	FallbackMS float64   `json:"fallback_ms"`
	TotalMS    float64   `json:"total_ms"`
}

// Value is an answer, with the names that the API gives its parts.
type Value struct {
	Type     string `json:"type"` // uri, literal or bnode
	Value    string `json:"value"`
	Label    string `json:"label,omitempty"`
	Datatype string `json:"datatype,omitempty"`
	Lang     string `json:"lang,omitempty"`
}

// Values returns the first MaxAnswers values as they are logged.
func Values(values []graph.Value) []Value {
	logged := make([]Value, min(len(values), MaxAnswers))
	for i := range logged {
		logged[i] = valueOf(values[i].Term)
		logged[i].Label = values[i].Label
	}
	return logged
}

func valueOf(t query.Term) Value {
	return Value{Type: t.Kind.JSONType(), Value: t.Value, Datatype: t.Datatype, Lang: t.Lang}
}

func (v Value) term() query.Term { return query.FromJSON(v.Type, v.Value, v.Datatype, v.Lang) }

// asJSON returns a list as a column holds it: NULL for nil.
func asJSON[T any](list []T) *string {
	if list == nil {
		return nil
	}
	text, _ := json.Marshal(list) // of strings, so it cannot fail
	return new(string(text))
}
