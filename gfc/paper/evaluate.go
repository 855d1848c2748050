package paper

import (
	"context"
	"errors"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"

	"karl/dataset"
	"karl/gfc"
	"karl/graph"
	"karl/internal/torch"
	"karl/kb"
	"karl/query"
)

const (
	answerShare  = 0.5 // of the best score, which an answer needs
	wayShare     = 0.5 // of a hop's best score, which a strong way has
	sureScore    = 0.1
	answerBatch  = 128
	shownAnswers = 5
)

// Outcome is what became of one question.
type Outcome struct {
	ID       string   `json:"id"`
	Question string   `json:"question"`
	Best     []string `json:"best"` // the names of the first few answers
	Score    float32  `json:"score"`
	Path     []string `json:"path"` // the relations of the best path, with ^ before an inverse
	Lost     bool     `json:"topic_not_in_graph,omitempty"`
	dataset.Result
}

// Evaluate answers questions on all cores, and scores the answers: the entities with at least half of the best score.
func (m *Model) Evaluate(ctx context.Context, g *kb.KB, questions []dataset.Question) ([]Outcome, error) {
	all, err := examples(questions)
	if err != nil {
		return nil, err
	}
	schema, err := g.Schema(ctx)
	if err != nil {
		return nil, err
	}
	if !slices.ContainsFunc(schema.Relations, func(r graph.Relation) bool { return slices.Contains(m.Relations, r.IRI) }) {
		return nil, errors.New("the graph has none of the relations that the model was trained on: name its graph with --graph")
	}
	if _, err := inGraph(ctx, g, all); err != nil {
		return nil, err
	}
	if err := m.encoder.prepare(ctx, all); err != nil {
		return nil, err
	}
	return m.evaluate(ctx, g, all)
}

func (m *Model) evaluate(ctx context.Context, g *kb.KB, all []*example) ([]Outcome, error) {
	walker, err := m.walker(ctx, g, answering)
	if err != nil {
		return nil, err
	}
	outcomes, of := make([]Outcome, len(all)), make(map[*example]*Outcome, len(all))
	for i, e := range all {
		of[e] = &outcomes[i]
	}
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(runtime.GOMAXPROCS(0))
	for _, batch := range batches(all, answerBatch) {
		group.Go(func() error {
			if err := ctx.Err(); err != nil {
				return err
			}
			var r [][][]float32
			var a [][]float32
			err := torch.Run(torch.Mode{Device: m.params.Device}, func(s *torch.Scope) { r, a = m.forward(s, batch, nil).split() })
			for i := 0; i < len(batch) && err == nil; i++ {
				*of[batch[i]], err = m.outcome(ctx, walker, batch[i], r[i], a[i])
			}
			return err
		})
	}
	return outcomes, group.Wait()
}

// strongWays returns r without the faint ways of each hop, whose many paths can add up to as much as the right one.
func strongWays(r [][]float32) [][]float32 {
	strong := make([][]float32, len(r))
	for t, scores := range r {
		strong[t] = make([]float32, len(scores))
		least := wayShare * slices.Max(scores)
		for way, score := range scores {
			if score >= least {
				strong[t][way] = score
			}
		}
	}
	return strong
}

// answer walks the strong ways and, where those give no sure answer, all of them.
func answer(ctx context.Context, walker *gfc.Walker, e *example, r [][]float32, a []float32) (walk *gfc.Walk, answers []gfc.Scored, err error) {
	for _, r := range [][][]float32{strongWays(r), r} {
		if walk, err = walker.Walk(ctx, e.topics, r); err != nil {
			return nil, nil, err
		}
		if answers, err = walk.Answers(ctx, a, answerShare); err != nil || len(answers) > 0 && answers[0].Score >= sureScore {
			break
		}
	}
	return walk, answers, err
}

func (m *Model) outcome(ctx context.Context, walker *gfc.Walker, e *example, r [][]float32, a []float32) (Outcome, error) {
	o := Outcome{ID: e.ID, Question: e.Text, Lost: e.lost}
	walk, answers, err := answer(ctx, walker, e, r, a)
	if err != nil {
		return o, err
	}
	given := make([]query.Term, len(answers))
	for i, answer := range answers {
		if given[i] = answer.Term; i < shownAnswers {
			o.Best, o.Score = append(o.Best, answer.Label), max(o.Score, answer.Score)
		}
	}
	o.Result = dataset.Score(dataset.Question{Answers: e.gold, HasAnswers: true}, dataset.Reply{Answers: given})
	paths, err := walk.Paths(ctx, a, 1)
	for _, path := range paths {
		for _, step := range path.Steps {
			name := graph.LocalName(m.Relations[step.Way%len(m.Relations)])
			if step.Way >= len(m.Relations) {
				name = "^" + name
			}
			o.Path = append(o.Path, name)
		}
	}
	return o, err
}

// Summarise adds up outcomes.
func Summarise(outcomes []Outcome) dataset.Summary {
	var tally dataset.Tally
	for _, o := range outcomes {
		tally.Add(o.Result)
	}
	return tally.Summary()
}
