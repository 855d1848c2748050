package answer

import (
	"context"
	"fmt"
	"strings"

	"github.com/zeebo/xxh3"

	"karl/query"
	"karl/schema"
)

// Approved holds the queries that an admin approved and that training could not teach a model, as SPARQL, each by the
// Key of its question.
type Approved map[string]string

// Key identifies a question, whatever its letter case, spacing and closing mark. Unlike a Fingerprint, it is long enough
// that no other question has it by chance.
func Key(question string) string {
	question, _ = Clean(question)
	return fmt.Sprintf("%016x", xxh3.HashString(strings.TrimRight(strings.ToLower(question), " ?.!")))
}

// recall answers with the question's approved query, if it has one that finds something and the asker has chosen no other.
func (t *turn) recall(ctx context.Context) (answered bool, err error) {
	a := t.answer
	sparql := t.Model.Approved[Key(a.Question)]
	if sparql == "" || t.Entity != "" || t.Reading != "" && t.Reading != Key(a.Question) || t.Reasoner == GFC {
		return false, nil
	}
	q, err := query.Parse(sparql)
	if err != nil {
		return false, fmt.Errorf("the model's approved query: %w", err)
	}
	run, err := t.graphs.run(ctx, presentable(q))
	if err != nil || !run.found() {
		return false, t.bear(err)
	}
	a.Source, a.Reading = KARL, Reading{Key: Key(a.Question), Query: run.query, Words: "the query that was approved for this question", Confidence: 1}
	a.Values, a.Partial, a.ExecutedOn = run.Values, run.Partial, run.on
	for _, p := range q.Where.Patterns {
		if items := map[string]*schema.Item{}; q.Form == query.Select && p.O == q.Target && !p.P.IsVar() {
			if err := t.Catalog.Resolve(ctx, []string{p.P.Value}, items); err != nil {
				return false, err
			}
			a.Unit = items[p.P.Value].Unit.Symbol
		}
	}
	t.lap(&a.Timings.Execute)
	return true, nil
}
