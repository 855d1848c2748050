package answer

import (
	"context"
	"errors"
	"slices"

	"karl/dataset"
	"karl/graph"
	"karl/nl2sparql"
	"karl/query"
	"karl/schema"
)

// Trial is a question's readings, each with the score of its answer. A ranker is fitted to trials.
type Trial struct {
	Weight     float64
	Answerable bool // the graph has the gold answer
	decoded    []*nl2sparql.Reading
	readings   []ranked // KARL's
	paths      []ranked // GFC's
	scores     map[*query.Query]float64
}

// WithAnswers gives a question that lacks gold answers those that its gold query finds. A "no" is taken as such only
// where the question was written from the graph; any other may just ask for a fact that the graph lacks.
func (s *Service) WithAnswers(ctx context.Context, question dataset.Question) (dataset.Question, error) {
	if !question.HasAnswers && question.Query != nil {
		result, err := s.Run(ctx, question.Query)
		if err != nil && !errors.Is(err, graph.ErrTooCostly) {
			return question, err
		}
		if err == nil && (finds(question.Query, result) || question.Mentions != nil) {
			question.Answers = reply(result.Values).Answers
		}
	}
	question.HasAnswers = true
	return question, nil
}

// Try runs every answerable reading of a question.
func (s *Service) Try(ctx context.Context, question dataset.Question) (Trial, error) {
	question, err := s.WithAnswers(ctx, question)
	if err != nil {
		return Trial{}, err
	}
	t := Trial{Weight: 1, Answerable: len(question.Answers) > 0, scores: map[*query.Query]float64{}}
	q, err := s.link(ctx, Request{Question: question.Text})
	if errors.Is(err, ErrBadQuestion) {
		return t, nil
	} else if err != nil {
		return t, err
	}
	if t.decoded, err = s.translate(ctx, q); err != nil {
		return t, err
	}
	t.readings = s.contenders(q, t.decoded)
	if t.paths, err = s.walk(ctx, q); err != nil && !errors.Is(err, graph.ErrTooCostly) {
		return t, err
	}
	for _, r := range slices.Concat(t.readings, t.paths) {
		if !t.Answerable {
			// The graph may have the very fact under the gold relation's twin.
			if question.Query != nil && !r.Empty && query.Equal(gist(r.Query), gist(question.Query)) {
				t.scores[r.Query] = 1
			}
			continue
		}
		run, err := s.graphs.execute(ctx, r.Reading)
		if err == nil {
			t.scores[r.Query] = dataset.Score(question, reply(run.Values)).Answers.F1()
		} else if !errors.Is(err, graph.ErrTooCostly) {
			return t, err
		}
	}
	return t, nil
}

// TryLacking is Try as if the graph lacked the gold query's last relation. A right answer can then come only by another
// way, and most readings answer a neighbouring question.
func (s *Service) TryLacking(ctx context.Context, question dataset.Question) (Trial, error) {
	without := lacking{Graph: s.guide}
	if question.Query != nil {
		for p := range question.Query.Where.AllPatterns() {
			if p.P.Value != query.Type {
				without.relation = schema.TwinName(p.P.Value)
			}
		}
	}
	t, err := (&Service{Model: s.Model, Catalog: s.Catalog, graphs: s.graphs, guide: without, reasoner: s.reasoner}).Try(ctx, question)
	t.paths = slices.DeleteFunc(t.paths, func(r ranked) bool {
		return slices.ContainsFunc(r.Actions, func(a nl2sparql.Action) bool { return a.Item != nil && schema.TwinName(a.Item.IRI) == without.relation })
	})
	return t, err
}

// lacking is a graph whose probes do not find one relation, or its twins.
type lacking struct {
	graph.Graph
	relation string
}

func (g lacking) Relations(ctx context.Context, probes []graph.Probe) ([]graph.Profile, error) {
	profiles, err := g.Graph.Relations(ctx, probes)
	profiles = slices.Clone(profiles)
	for i, p := range profiles {
		profiles[i].Edges = slices.DeleteFunc(slices.Clone(p.Edges), func(e graph.Edge) bool { return schema.TwinName(e.Relation) == g.relation })
	}
	return profiles, err
}

// gist returns a query without its types, and with twin relations as one.
func gist(q *query.Query) *query.Query {
	relations := map[query.Term]bool{}
	for p := range q.Where.AllPatterns() {
		relations[p.P] = p.P.Kind == query.KindIRI && p.P.Value != query.Type
	}
	q = q.Map(func(t query.Term) query.Term {
		if relations[t] {
			t.Value = schema.TwinName(t.Value)
		}
		return t
	})
	q.Where.Patterns = slices.DeleteFunc(q.Where.Patterns, func(p query.Pattern) bool { return p.P.Value == query.Type })
	return q
}
