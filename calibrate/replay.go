package calibrate

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"karl/answer"
	"karl/dataset"
	"karl/graph"
	"karl/query"
)

// item is a question as it stands on the graph now. It has answers only where it can be scored by them.
type item struct {
	Feedback
	was     string // the SPARQL that it came with
	changed bool   // its query finds other answers than it came with
	mended  string // why its query is another, or empty
	broken  string // why it cannot be used, or empty
}

func (it *item) scored() bool { return it.HasAnswers || it.Rejected != nil }

func (it *item) asCase(why string) Case {
	c := Case{ID: it.ID, Question: it.Text, Was: it.was, Why: why}
	if it.Query != nil && it.broken == "" {
		c.SPARQL = it.Query.String()
	}
	return c
}

// replayer brings questions up to date with a graph.
type replayer struct {
	service   *answer.Service   // whose model has been told of the renames
	successor map[string]string // the present IRI of each former one
	inUse     map[string]bool   // the relations and classes that have facts
}

func newReplayer(s *answer.Service, now *Snapshot) *replayer {
	p := &replayer{service: s, successor: map[string]string{}, inUse: map[string]bool{}}
	for _, sample := range slices.Concat(now.Relations, now.Classes) {
		p.inUse[sample.IRI] = true
	}
	for iri, alias := range s.Model.Labels.Aliases() {
		for _, former := range alias.Former {
			if p.inUse[iri] && !p.inUse[former] {
				p.successor[former] = iri
			}
		}
	}
	return p
}

func (p *replayer) renamed(q *query.Query) *query.Query {
	return q.Map(func(t query.Term) query.Term {
		if iri, ok := p.successor[t.Value]; ok && t.Kind == query.KindIRI {
			return query.IRI(iri)
		}
		return t
	})
}

// replay runs a question's query, repairing it if need be, or finds one that gives its answers.
func (p *replayer) replay(ctx context.Context, f Feedback) (*item, error) {
	it := &item{Feedback: f, was: f.SPARQL}
	if _, err := answer.Clean(f.Text); err != nil {
		it.broken = "It cannot be asked (" + err.Error() + ")."
		return it, nil //nolint:nilerr // that is the question's fault, and is reported
	}
	it.Query, it.Rejected = p.renamed(f.Query), p.renamed(f.Rejected)
	switch {
	case f.Query != nil:
		if it.was = f.Query.String(); it.Query.String() != it.was {
			it.mended = "A relation or a class was renamed."
		}
		return it, p.rerun(ctx, it)
	case len(f.Answers) > 0:
		return it, p.derive(ctx, it, "No query was found that gives its answers.")
	case f.SPARQL != "" && !f.HasAnswers:
		it.broken = "Its query is outside the SPARQL that karl reads."
	}
	return it, nil
}

func (p *replayer) rerun(ctx context.Context, it *item) error {
	result, err := p.service.Run(ctx, it.Query)
	if errors.Is(err, graph.ErrTooCostly) {
		it.broken = "Its query is too costly to run."
		return nil
	} else if err != nil {
		return err
	}
	same := it.HasAnswers && answer.Gives(result.Values, it.Question)
	nothing := len(result.Values) == 0 || it.Query.Form != query.Select && slices.Contains([]string{"0", "false"}, result.Values[0].Term.Value)
	if gone := p.absent(it.Query); gone != "" && nothing && !same {
		return p.derive(ctx, it, fmt.Sprintf("The graph has no facts of <%s>.", gone))
	}
	it.changed, it.HasAnswers, it.Answers = it.HasAnswers && !same, same || len(result.Values) > 0, nil
	for _, v := range result.Values {
		it.Answers = append(it.Answers, v.Term)
	}
	return nil
}

// absent returns a relation or a class of a query that has no facts, or "".
func (p *replayer) absent(q *query.Query) string {
	for pattern := range q.Where.AllPatterns() {
		t := pattern.P
		if t.Value == query.Type {
			t = pattern.O
		}
		if t.Kind == query.KindIRI && graph.Answerable(t.Value) && !p.inUse[t.Value] {
			return t.Value
		}
	}
	return ""
}

// derive gives an item a query for its answers, or else the reason why it is broken.
func (p *replayer) derive(ctx context.Context, it *item, otherwise string) error {
	q, err := p.service.Derive(ctx, it.Question)
	if q == nil {
		it.broken = otherwise
		return err
	}
	it.Query, it.HasAnswers, it.mended = q, false, "This query gives its answers."
	return p.rerun(ctx, it)
}

// latest returns the last feedback on each question. A verdict of "wrong" does not undo a correction to something else.
func latest(feedback []Feedback) []Feedback {
	var kept []Feedback
	places := map[string]int{}
	for _, f := range feedback {
		text := answer.Key(f.Text)
		i, again := places[text]
		switch verdict := f.Query == nil && f.SPARQL == "" && !f.HasAnswers; {
		case !again:
			places[text], kept = len(kept), append(kept, f)
		case !verdict || kept[i].Query == nil && !kept[i].HasAnswers || f.Rejected != nil && kept[i].Query != nil && query.Equal(f.Rejected, kept[i].Query):
			kept[i] = f
		}
	}
	return kept
}

// replayAll returns the confirmed questions that can be used, and reports on all.
func (r *run) replayAll(ctx context.Context, p *replayer) ([]*item, error) {
	feedback := latest(r.Feedback)
	items := make([]*item, len(feedback))
	err := r.each(ctx, "confirmed questions", len(items), func(i int) (err error) {
		items[i], err = p.replay(ctx, feedback[i])
		return err
	})
	if err != nil {
		return nil, err
	}
	report := &r.report.Replay
	report.Questions = len(items)
	for _, it := range items {
		switch {
		case it.broken != "":
			report.Broken = append(report.Broken, it.asCase(it.broken))
		case it.mended != "" && it.was == "":
			report.Found = append(report.Found, it.asCase(it.mended))
		case it.mended != "":
			report.Repaired = append(report.Repaired, it.asCase(it.mended))
		}
		if it.changed {
			report.Changed++
		}
	}
	return slices.DeleteFunc(items, func(it *item) bool { return it.broken != "" }), nil
}

// regression returns the admin's questions that can be scored. One with a query gets the answers that this finds now,
// and any other keeps its own.
func (r *run) regression(ctx context.Context, p *replayer) ([]*item, error) {
	items := make([]*item, len(r.Regression))
	err := r.each(ctx, "regression questions", len(items), func(i int) (err error) {
		q := r.Regression[i]
		if items[i] = plain(q); q.Query != nil {
			items[i], err = p.replay(ctx, Feedback{Question: q})
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	items = slices.DeleteFunc(items, func(it *item) bool { return it.broken != "" || !it.scored() })
	if left := len(r.Regression) - len(items); left > 0 {
		r.notef("%d of the %d regression questions have no answers on this graph to score by, and were left out.", left, len(r.Regression))
	}
	return items, nil
}

func plain(q dataset.Question) *item { return &item{Feedback: Feedback{Question: q}} }
