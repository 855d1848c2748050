package answer

import (
	"context"
	"errors"

	"github.com/google/uuid"

	"karl/graph"
	"karl/nl2sparql"
	"karl/query"
)

// execution is a query with its result.
type execution struct {
	*graph.Result
	query *query.Query
	on    string // as Answer.ExecutedOn
}

// The values of Answer.ExecutedOn.
const onLocal, onEndpoint = "local", "endpoint"

func (e execution) found() bool { return e.Result != nil && len(e.Values) > 0 }

// Run evaluates a query on the endpoint or, where there is none or it fails, on the local graph.
func (s *Service) Run(ctx context.Context, q *query.Query) (*graph.Result, error) {
	run, err := s.graphs.run(ctx, q)
	return run.Result, err
}

func (g Graphs) run(ctx context.Context, q *query.Query) (execution, error) {
	if g.Endpoint == nil {
		result, err := g.Local.Run(ctx, q)
		return execution{result, q, onLocal}, err
	}
	result, err := g.Endpoint.Run(ctx, q)
	if g.Local != nil && (errors.Is(err, graph.ErrUnavailable) || errors.Is(err, graph.ErrTooCostly)) {
		// The local graph may be only a part of the endpoint's, so its finding nothing is no answer.
		if local, failure := g.Local.Run(ctx, q); failure == nil && finds(q, local) {
			return execution{local, q, onLocal}, nil
		}
	}
	return execution{result, q, onEndpoint}, err
}

// finds reports whether a query's pattern has a solution: the result is not empty, "no" or a count of 0.
func finds(q *query.Query, result *graph.Result) bool {
	return len(result.Values) > 0 &&
		(q.Form == query.Select || result.Values[0].Term.Value != "0" && result.Values[0].Term.Value != "false")
}

// execute runs a reading.
func (g Graphs) execute(ctx context.Context, r *nl2sparql.Reading) (execution, error) {
	q := r.Query
	if r.Inner != nil {
		inner, err := g.run(ctx, r.Inner)
		if err != nil || len(inner.Values) == 0 {
			return inner, err
		}
		q = q.Clone()
		q.Where.Values = append(q.Where.Values, query.Values{Var: r.Inner.Target, Terms: reply(inner.Values).Answers})
	}
	return g.run(ctx, presentable(q))
}

// presentable names the answer's variable.
func presentable(q *query.Query) *query.Query {
	return q.Map(func(t query.Term) query.Term {
		if t.IsVar() && t == q.Target {
			return query.Var("answer")
		}
		return t
	})
}

// maxRevived is how many readings are put to the endpoint though the local graph has no answer to them.
const maxRevived = 2

// revive tries on the endpoint the readings that are likelier than any that the local graph can answer, since that
// graph may be partial or stale. Those that find something become answerable. It returns the endpoint's failure,
// which matters only if the question then has no answer.
func (s *Service) revive(ctx context.Context, readings []*nl2sparql.Reading) error {
	best, _ := bestScores(readings)
	tried := 0
	for _, r := range readings {
		if tried < maxRevived && r.Query != nil && !answerable(r) && r.Score() > best {
			tried++
			run, err := s.graphs.execute(ctx, r)
			if err != nil {
				return err
			}
			if finds(r.Query, run.Result) {
				r.Unknown, r.Empty, r.Set = false, false, graph.Profile{Size: len(run.Values)}
				break
			}
		}
	}
	return nil
}

// Ready returns nil when questions can be answered: there is a local graph, or the endpoint replies.
func (s *Service) Ready(ctx context.Context) error {
	if s.graphs.Local != nil {
		return nil
	}
	// The query is new each time, so that no cached reply hides an outage.
	_, err := s.graphs.Endpoint.Run(ctx, &query.Query{Form: query.Ask, Where: query.Group{Patterns: []query.Pattern{
		{S: query.IRI("urn:uuid:" + uuid.NewString()), P: query.IRI(query.Type), O: query.Var("class")},
	}}})
	return err
}
