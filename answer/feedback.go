package answer

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"karl/dataset"
	"karl/graph"
	"karl/linker"
	"karl/query"
)

// TryRejected is Try for a question of which it is only known that its query gives a wrong answer or, where it has no
// query, that any does. The trial has just the readings that are known to be wrong.
func (s *Service) TryRejected(ctx context.Context, question dataset.Question) (Trial, error) {
	t, err := s.Try(ctx, dataset.Question{Text: question.Text, HasAnswers: true})
	other := func(r ranked) bool { return question.Query != nil && !query.Equal(r.Query, question.Query) }
	t.readings, t.paths = slices.DeleteFunc(t.readings, other), slices.DeleteFunc(t.paths, other)
	return t, err
}

// Derive looks at so many of a question's entities, and runs at most so many paths from each.
const derivedStarts, derivedPaths = 5, 100

// Derive finds a query that gives exactly a question's answers, or returns nil. It tries the reasoners' readings, the
// likeliest first, and then the paths of one or two relations from the entities that the question names.
func (s *Service) Derive(ctx context.Context, question dataset.Question) (*query.Query, error) {
	if len(question.Answers) == 0 {
		return nil, nil
	}
	question.SPARQL, question.Query = "", nil
	t, err := s.Try(ctx, question)
	if err != nil {
		return nil, err
	}
	byScore := func(a, b ranked) int { return cmp.Compare(b.Score(), a.Score()) }
	for _, readings := range [][]ranked{t.readings, t.paths} {
		for _, r := range slices.SortedStableFunc(slices.Values(readings), byScore) {
			if t.scores[r.Query] == 1 && r.Inner == nil {
				return presentable(r.Query), nil
			}
		}
	}
	q, err := s.link(ctx, Request{Question: question.Text})
	if errors.Is(err, ErrBadQuestion) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	starts := slices.DeleteFunc(slices.Clone(q.Candidates), func(c linker.Candidate) bool { return c.Quantity != nil || c.Degree == 0 })
	for _, paths := range []func(context.Context, query.Term, query.Term) ([]query.Group, error){s.oneHop, s.twoHops} {
		for _, start := range starts[:min(len(starts), derivedStarts)] {
			groups, err := paths(ctx, start.Term, question.Answers[0])
			if err != nil {
				return nil, err
			}
			if found, err := s.firstRight(ctx, question, groups[:min(len(groups), derivedPaths)]); found != nil || err != nil {
				return found, err
			}
		}
	}
	return nil, nil
}

var derivedTarget, derivedMiddle = query.Var("answer"), query.Var("x")

func along(from query.Term, e graph.Edge, to query.Term) query.Pattern {
	if e.Inverse {
		from, to = to, from
	}
	return query.Pattern{S: from, P: query.IRI(e.Relation), O: to}
}

// stepsFrom returns a pattern for each edge of an entity.
func (s *Service) stepsFrom(ctx context.Context, start, to query.Term) (groups []query.Group, err error) {
	profiles, err := s.guide.Relations(ctx, []graph.Probe{{Focus: start}})
	if err != nil {
		return nil, err
	}
	for _, e := range profiles[0].Edges {
		groups = append(groups, query.Group{Patterns: []query.Pattern{along(start, e, to)}})
	}
	return groups, nil
}

func (s *Service) oneHop(ctx context.Context, start, _ query.Term) ([]query.Group, error) {
	return s.stepsFrom(ctx, start, derivedTarget)
}

// twoHops returns the paths of two relations that lead from an entity to an answer, which may be only a name.
func (s *Service) twoHops(ctx context.Context, start, end query.Term) (groups []query.Group, err error) {
	ends := []query.Term{end}
	if end.Kind == query.KindLiteral {
		named, err := s.guide.Lookup(ctx, []graph.Name{{Text: end.Value}})
		if err != nil {
			return nil, err
		}
		if len(named[0]) > 0 && named[0][0].Term != end {
			ends = append(ends, named[0][0].Term)
		}
	}
	firsts, err := s.stepsFrom(ctx, start, derivedMiddle)
	if err != nil {
		return nil, err
	}
	var probes []graph.Probe
	for _, first := range firsts[:min(len(firsts), derivedPaths)] {
		for _, end := range ends {
			probes = append(probes, graph.Probe{Where: first, Focus: derivedMiddle, Other: end})
		}
	}
	profiles, err := s.guide.Relations(ctx, probes)
	for i, p := range profiles {
		for _, e := range p.Edges {
			groups = append(groups, query.Group{Patterns: []query.Pattern{probes[i].Where.Patterns[0], along(derivedMiddle, e, derivedTarget)}})
		}
	}
	return groups, err
}

// firstRight returns the query of the first group that gives a question's answers, or nil.
func (s *Service) firstRight(ctx context.Context, question dataset.Question, groups []query.Group) (*query.Query, error) {
	for _, where := range groups {
		q := &query.Query{Target: derivedTarget, Where: where}
		result, err := s.Run(ctx, q)
		switch {
		case errors.Is(err, graph.ErrTooCostly):
		case err != nil:
			return nil, err
		case Gives(result.Values, question):
			return q, nil
		}
	}
	return nil, nil
}

// Gives reports whether values are exactly a question's gold answers, which it must have.
func Gives(values []graph.Value, question dataset.Question) bool {
	return dataset.Score(question, reply(values)).Answers.F1() == 1
}
