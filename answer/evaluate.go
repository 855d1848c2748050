package answer

import (
	"context"
	"errors"
	"slices"
	"time"

	"karl/dataset"
	"karl/graph"
	"karl/linker"
	"karl/nl2sparql"
	"karl/query"
)

// trace is the way that a question went.
type trace struct {
	question *linker.Question
	readings []*nl2sparql.Reading // KARL's
	choices  []ranked
}

// Outcome is what became of one question of a file.
type Outcome struct {
	ID       string `json:"id"`
	Question string `json:"question"`
	Kind     string `json:"kind,omitempty"`
	// Stage is where a question that was not answered rightly went wrong: "input", "link" (a gold entity is not among
	// the candidates), "decode" (no reading has the gold query's relations and entities), "rank" (one has, but another
	// was answered), "decide" (one has, but there was no answer; or there was one where none is right) or "execute".
	Stage      string  `json:"stage,omitempty"`
	Gold       string  `json:"gold_sparql,omitempty"`
	SPARQL     string  `json:"sparql,omitempty"`
	Reading    string  `json:"reading,omitempty"`
	Reason     Reason  `json:"reason,omitempty"`
	Confidence float64 `json:"confidence"`
	F1         float64 `json:"f1"`
	Linked     *bool   `json:"linked,omitempty"` // the reading's entities are the gold query's
	Trained    bool    `json:"in_training_data,omitempty"`
	Millis     float64 `json:"ms"`
	dataset.Result
}

// Evaluate asks a question of a reasoner, as in Request, and scores the answer. A question that is refused, or too
// costly, counts as unanswered.
func (s *Service) Evaluate(ctx context.Context, question dataset.Question, reasoner Source) (Outcome, error) {
	o := Outcome{ID: question.ID, Question: question.Text, Kind: question.Kind, Gold: question.SPARQL, Trained: s.Model.WasTrainedOn(question.Text)}
	start := time.Now()
	a, err := s.Ask(ctx, Request{Question: question.Text, Reasoner: reasoner})
	o.Millis = float64(time.Since(start).Microseconds()) / 1000
	switch {
	case errors.Is(err, ErrBadQuestion):
		a, o.Stage = &Answer{}, "input"
	case errors.Is(err, graph.ErrTooCostly):
		a, o.Stage = &Answer{}, "execute"
	case err != nil:
		return o, err
	}
	given := reply(a.Values)
	if given.Query = a.Query; a.Query != nil {
		o.SPARQL = a.Query.String()
	}
	o.Result, o.Reading, o.Reason, o.Confidence = dataset.Score(question, given), a.Words, a.Reason, a.Confidence
	if question.Query != nil {
		linked := a.Query != nil && sameSet(nl2sparql.Named(a.Query), nl2sparql.Named(question.Query))
		o.Linked = &linked
	}
	if o.Answers != nil {
		if o.F1 = o.Answers.F1(); o.F1 < 1 && o.Stage == "" {
			o.Stage = a.stage(question)
		}
	}
	return o, nil
}

func (a *Answer) stage(question dataset.Question) string {
	readings := slices.Clone(a.trace.readings)
	for _, r := range a.trace.choices {
		readings = append(readings, r.Reading)
	}
	switch {
	case len(question.Answers) == 0:
		return "decide"
	case question.Query == nil && a.Source == None:
		return "decide"
	case question.Query == nil:
		return "decode"
	case slices.ContainsFunc(nl2sparql.Named(question.Query), func(t query.Term) bool { return a.trace.question.Find(t) < 0 }):
		return "link"
	case a.Source != None && query.Equal(a.Query, question.Query):
		return "execute"
	case !slices.ContainsFunc(readings, func(r *nl2sparql.Reading) bool {
		return r.Query != nil && r.Query.Form == question.Query.Form && sameSet(iris(gist(r.Query)), iris(gist(question.Query)))
	}):
		return "decode"
	case a.Source == None:
		return "decide"
	}
	return "rank"
}

func iris(q *query.Query) []query.Term {
	return slices.DeleteFunc(q.Terms(), func(t query.Term) bool { return t.Kind != query.KindIRI })
}

func sameSet(a, b []query.Term) bool {
	return len(a) == len(b) && !slices.ContainsFunc(a, func(t query.Term) bool { return !slices.Contains(b, t) })
}

// reply returns values as they are scored.
func reply(values []graph.Value) dataset.Reply {
	r := dataset.Reply{Labels: map[query.Term]string{}}
	for _, v := range values {
		r.Answers, r.Labels[v.Term] = append(r.Answers, v.Term), v.Label
	}
	return r
}
