// Package answer is the way of a question: link, decode, execute, decide.
package answer

import (
	"errors"
	"time"

	"karl/graph"
	"karl/query"
)

// MaxQuestion is the length of the longest question, in characters.
const MaxQuestion = 500

// ErrBadQuestion is wrapped by the error for a question that is empty, too long or not UTF-8.
// The error's text is fit to show.
var ErrBadQuestion = errors.New("bad question")

// Request is a question, with the choices that its asker has made.
type Request struct {
	Question string
	Entity   string // the IRI that one of the question's names must be read as, or empty
	Reading  string // the Key of the reading to answer, however unsure it is, or empty for the best
	Reasoner Source // the only reasoner to ask, or empty for KARL and then GFC
}

// Answer is the reply to a question. Where there is no answer, Source is None, Values is empty and Reason says why.
type Answer struct {
	ID       string
	Question string // as it was read: trimmed, with single spaces
	Source   Source
	// Reading is what was answered. With no answer it is the likeliest reading, or the zero Reading.
	Reading
	Values  []graph.Value // a count is one xsd:integer, and a yes or no one xsd:boolean
	Partial bool          // there are more values than these
	Unit    string        // the unit of numeric values, as a symbol ("s", "m", "m²", "g", "$"), or empty
	Reason  Reason
	Notes   []string  // what the asker should know about the answer, as sentences
	Links   []Link    // the names in the question, in order
	Others  []Reading // other readings that have answers, the likeliest first
	Path    []Hop     // GFC's way to the answer; from several names, the hops of each in turn
	// ExecutedOn is "local" or "endpoint": the graph that gave the answer.
	ExecutedOn string
	Model      string // the model's version
	KB         string // the local KB's version, or empty
	Elapsed    time.Duration
	Timings    Timings

	trace trace
}

// Timings are the parts of the time that an answer took.
type Timings struct{ Link, Decode, Execute, Fallback time.Duration }

// Source names the reasoner that gave an answer.
type Source string

// The sources.
const (
	KARL Source = "karl"
	GFC  Source = "gfc"
	None Source = "none"
)

// Reading is one way to understand a question.
type Reading struct {
	Key        string // identifies the reading among those of its question
	Query      *query.Query
	Words      string  // the query in plain words
	Confidence float64 // the estimated chance that its answer is right
}

// Link is a name in the question, with what it was taken to mean.
type Link struct {
	Start, End int // byte offsets in Answer.Question
	Entity     graph.Value
	Others     []graph.Value // what else the name may mean
}

// Reason says why there is no answer.
type Reason string

// The reasons.
const (
	NoEntity      Reason = "no_entity"
	NoFact        Reason = "no_fact"
	Inexpressible Reason = "inexpressible"
	NotEnglish    Reason = "not_english"
	Unsure        Reason = "unsure"
)

var explanations = map[Reason]string{
	NoEntity:      "Nothing that the question names was found in the graph.",
	NoFact:        "The graph does not have that fact.",
	Inexpressible: "That is not a question that can be put to the graph.",
	NotEnglish:    "Only questions in English can be answered.",
	Unsure:        "No reading of the question is likely enough to be right.",
}

// Explain returns the reason as a sentence.
func (r Reason) Explain() string { return explanations[r] }

// Fact is one relation of an entity, with some of its values.
type Fact struct {
	Relation string // its label, without the unit
	Unit     string // as in Answer
	Inverse  bool   // the entity is the object
	Values   []graph.Value
	More     bool // there are other values
}
