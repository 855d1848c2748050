package calibrate

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"karl/answer"
	"karl/graph"
	"karl/query"
)

// grade is how a model did on one question.
type grade struct {
	f1     float64
	sparql string // what it answered with, or its likeliest reading
	failed bool
}

// grades are one model's.
type grades map[*item]grade

// grade asks a service the items that can be scored, and that have no grade yet. The graph's being away is an error,
// since it says nothing of the model.
func (r *run) grade(ctx context.Context, step string, s *answer.Service, into grades, items []*item) error {
	items = slices.DeleteFunc(slices.Clone(items), func(it *item) bool {
		_, graded := into[it]
		return graded || !it.scored()
	})
	given := make([]grade, len(items))
	err := r.each(ctx, step, len(items), func(i int) error {
		o, err := s.Evaluate(ctx, items[i].Question, "")
		if errors.Is(err, graph.ErrUnavailable) {
			return err
		}
		if given[i] = (grade{o.F1, o.SPARQL, err != nil}); !items[i].HasAnswers && err == nil {
			q, _ := query.Parse(o.SPARQL) // nil where there was no reading
			if !o.Answered || q == nil || !query.Equal(q, items[i].Rejected) {
				given[i].f1 = 1
			}
		}
		return nil
	})
	for i, it := range items {
		into[it] = given[i]
	}
	return err
}

// leeway returns how far a set's Macro F1 may fall. Any training changes a few close calls, so that is 0.02, or one
// question. The admin's own set has none.
func (s Score) leeway() float64 {
	if s.Set == SetRegression {
		return 0
	}
	return max(0.02, 1/float64(max(s.Questions, 1)))
}

const (
	epsilon = 1e-9
	maxLost = 20 // questions that a score lists
	tooFew  = 30 // questions to judge by
)

// compareGrades scores a set.
func compareGrades(set Set, items []*item, before, after grades) Score {
	s := Score{Set: set}
	for _, it := range items {
		if !it.scored() {
			continue
		}
		was, is := before[it], after[it]
		s.Questions, s.Before, s.After = s.Questions+1, s.Before+was.f1, s.After+is.f1
		if is.failed {
			s.Failed++
		}
		if is.f1 > was.f1+epsilon {
			s.Better++
		} else if is.f1 < was.f1-epsilon {
			if s.Worse++; len(s.Lost) < maxLost {
				s.Lost = append(s.Lost, Case{
					ID: it.ID, Question: it.Text, Was: was.sparql, SPARQL: is.sparql, Why: fmt.Sprintf("Its F1 fell from %.2f to %.2f.", was.f1, is.f1),
				})
			}
		}
	}
	n := float64(max(s.Questions, 1))
	s.Before, s.After = s.Before/n, s.After/n
	s.Passed = s.Failed == 0 && s.After >= s.Before-s.leeway()-epsilon
	return s
}

var setWords = map[Set]string{SetRegression: "regression", SetHeldBack: "held-back", SetSynthetic: "synthetic", SetConfirmed: "confirmed"}

// objection says why scores fail the gate, or returns "". Each set must pass by itself, since feedback that misleads
// agrees with itself, and all together must be no worse.
func objection(scores []Score) string {
	gain := 0.0
	for _, s := range scores {
		switch gain += (s.After - s.Before) * float64(s.Questions); {
		case s.Failed > 0:
			return fmt.Sprintf("it failed on %d of the %s questions", s.Failed, setWords[s.Set])
		case !s.Passed:
			return fmt.Sprintf("its Macro F1 on the %s questions fell from %.3f to %.3f", setWords[s.Set], s.Before, s.After)
		}
	}
	if gain < -epsilon {
		return "it lost more answers than it gained"
	}
	return ""
}

// leastMisfits is how many corrections must be beyond teaching before that says anything of the feedback.
const leastMisfits = 3

// misfit objects to corrections most of which cannot be taught, as when queries are paired with the wrong questions.
// Those would be memorised, and no other question would show the harm.
func misfit(confirmed []*item, before grades, untaught []string) string {
	var corrections, misfits int
	for _, it := range confirmed {
		if it.Query != nil && it.HasAnswers && before[it].f1 < 1 {
			if corrections++; slices.Contains(untaught, it.Text) {
				misfits++
			}
		}
	}
	if misfits < leastMisfits || 2*misfits <= corrections {
		return ""
	}
	return fmt.Sprintf("%d of the %d corrections have a query that does not fit the words of their question", misfits, corrections)
}

// exam is the questions that models are compared on.
type exam map[Set][]*item

func (e exam) all() []*item { return slices.Concat(e[SetRegression], e[SetSynthetic], e[SetConfirmed]) }

// scores compares two models. The held-back questions are among the confirmed, so they have grades of their own, from
// before they were trained on.
func (e exam) scores(before, after, heldBack grades) (scores []Score) {
	for _, set := range []Set{SetRegression, SetHeldBack, SetSynthetic, SetConfirmed} {
		given := after
		if set == SetHeldBack {
			given = heldBack
		}
		if s := compareGrades(set, e[set], before, given); s.Questions > 0 {
			scores = append(scores, s)
		}
	}
	return scores
}

// disputed returns the relations that the model answered with where feedback wants others, the commonest first.
// Misleading feedback does its harm there.
func disputed(items []*item, given grades) []string {
	counts := map[string]int{}
	var relations []string
	for _, it := range items {
		q, err := query.Parse(given[it].sparql)
		if err != nil || given[it].f1 == 1 {
			continue
		}
		for p := range q.Where.AllPatterns() {
			if graph.Answerable(p.P.Value) && (it.Query == nil || !slices.Contains(it.Query.Terms(), p.P)) {
				if counts[p.P.Value]++; counts[p.P.Value] == 1 {
					relations = append(relations, p.P.Value)
				}
			}
		}
	}
	slices.SortStableFunc(relations, func(a, b string) int { return cmp.Compare(counts[b], counts[a]) })
	return relations[:min(len(relations), maxDisputed)]
}

const maxDisputed = 8
