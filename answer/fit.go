package answer

import (
	"context"
	"errors"
	"maps"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/optimize"

	"karl/dataset"
	"karl/graph"
	"karl/query"
)

// Trial is a question's readings, each with the score of its answer. A ranker is fitted to trials.
type Trial struct {
	Weight     float64
	Answerable bool // the graph has the gold answer
	readings   []ranked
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
	q, readings, err := s.understand(ctx, Request{Question: question.Text})
	if errors.Is(err, ErrBadQuestion) {
		return t, nil
	} else if err != nil {
		return t, err
	}
	t.readings = contenders(q, readings)
	for _, r := range t.readings {
		if !t.Answerable {
			// The graph may have the very fact under the gold relation's twin.
			if question.Query != nil && !r.Empty && query.Equal(gist(r.Query), gist(question.Query)) {
				t.scores[r.Query] = 1
			}
			continue
		}
		run, err := s.execute(ctx, r.Reading)
		if err == nil {
			t.scores[r.Query] = dataset.Score(question, reply(run.Values)).Answers.F1()
		} else if !errors.Is(err, graph.ErrTooCostly) {
			return t, err
		}
	}
	return t, nil
}

// gist returns a query without its types, and with DBpedia's two namespaces of relations as one.
func gist(q *query.Query) *query.Query {
	q = q.Map(func(t query.Term) query.Term {
		if name, ok := strings.CutPrefix(t.Value, query.DBP); ok {
			t.Value = query.DBO + name
		}
		if strings.HasPrefix(t.Value, query.DBO) {
			t.Value = strings.TrimSuffix(strings.ToLower(t.Value), "s")
		}
		return t
	})
	q.Where.Patterns = slices.DeleteFunc(q.Where.Patterns, func(p query.Pattern) bool { return p.P.Value == query.Type })
	return q
}

// Outcome returns the confidence of the answer that a ranker picks, and that answer's F1.
func (t Trial) Outcome(k Ranker) (confidence, f1 float64) {
	if best := k.rank(t.readings); len(best) > 0 {
		return best[0].confidence, t.scores[best[0].Query]
	}
	return 0, 0
}

// stiffness is how strongly a fit is drawn to the prior weights.
const stiffness = 1.0

// FitRanker returns the ranker under which the trials' right answers are likeliest.
func FitRanker(trials []Trial) (Ranker, error) {
	k, known := PriorRanker(), map[string]float64{}
	maps.Copy(known, k.Weights)
	for _, t := range trials {
		for _, r := range t.readings {
			maps.Copy(known, r.features)
		}
	}
	names := slices.Sorted(maps.Keys(known))
	vector := func(f map[string]float64) []float64 {
		x := make([]float64, len(names))
		for i, name := range names {
			x[i] = f[name]
		}
		return x
	}
	problems := make([]softmaxTrial, len(trials))
	for i, t := range trials {
		p := softmaxTrial{weight: t.Weight, options: [][]float64{vector(nil)}, credit: []float64{1}}
		for _, r := range t.readings {
			credit := math.Pow(t.scores[r.Query], 2)
			p.options, p.credit = append(p.options, vector(r.features)), append(p.credit, credit)
			p.credit[0] = min(p.credit[0], 1-credit)
		}
		problems[i] = p
	}

	prior := vector(k.Weights)
	loss := func(gradient, w []float64) float64 {
		floats.ScaleTo(gradient, stiffness, floats.SubTo(gradient, w, prior))
		total := floats.Dot(gradient, gradient) / stiffness / 2
		for _, p := range problems {
			total += p.loss(gradient, w)
		}
		return total
	}
	result, err := optimize.Minimize(optimize.Problem{
		Func: func(w []float64) float64 { return loss(make([]float64, len(w)), w) },
		Grad: func(gradient, w []float64) { loss(gradient, w) },
	}, prior, &optimize.Settings{GradientThreshold: 1e-2}, &optimize.LBFGS{})
	if err != nil {
		return k, err
	}
	for i, name := range names {
		k.Weights[name] = math.Round(result.X[i]*1e4) / 1e4
	}
	return k, nil
}

// softmaxTrial is a trial as vectors. Its first option is "none of these".
type softmaxTrial struct {
	weight  float64
	options [][]float64
	credit  []float64
}

// loss returns −log Σ credit·p, and adds its gradient.
func (t softmaxTrial) loss(gradient, w []float64) float64 {
	all, right := make([]float64, len(t.options)), make([]float64, len(t.options))
	for i, x := range t.options {
		all[i] = floats.Dot(w, x)
		right[i] = all[i] + math.Log(t.credit[i])
	}
	logAll, logRight := floats.LogSumExp(all), floats.LogSumExp(right)
	for i, x := range t.options {
		floats.AddScaled(gradient, t.weight*(math.Exp(all[i]-logAll)-math.Exp(right[i]-logRight)), x)
	}
	return t.weight * (logAll - logRight)
}
