package train

import (
	"context"
	"math/rand/v2"
	"slices"

	"karl/answer"
	"karl/dataset"
	"karl/graph"
	"karl/internal/nn"
	"karl/internal/torch"
	"karl/linker"
	"karl/nl2sparql"
)

// teach links each lesson as a user's question would be, and turns it into an example.
func (r *run) teach(ctx context.Context) error {
	var missed, total int
	for n, c := range r.corpora {
		teacher, injected := &nl2sparql.Teacher{Graph: c.graph, Catalog: c.catalog}, make([]bool, len(c.lessons))
		err := r.each(ctx, "linking", len(c.lessons), func(i int) (err error) {
			l := c.lessons[i]
			lesson := nl2sparql.Lesson{Gold: l.Query, Refusal: nl2sparql.OffTopic, Patch: l.fromFile}
			if l.Kind == dataset.KindForeign {
				lesson.Refusal = nl2sparql.Foreign
			}
			if lesson.Question, injected[i], err = l.link(ctx, c.graph); err == nil {
				l.example, err = teacher.Teach(ctx, lesson, rand.New(rand.NewPCG(r.Seed, uint64(n)<<32|uint64(i))))
			}
			return err
		})
		if err != nil {
			return err
		}
		total += len(c.lessons)
		missed += len(slices.DeleteFunc(injected, func(b bool) bool { return !b }))
		c.lessons = slices.DeleteFunc(c.lessons, func(l *lesson) bool { return l.example == nil })
	}
	r.logf("the linker missed an entity in %d of %d questions; %d have a program", missed, total, len(r.lessons()))
	return nil
}

// link returns the lesson's question with its candidates. Where the linker misses a gold entity, it is added.
func (l *lesson) link(ctx context.Context, g graph.Graph) (q *linker.Question, injected bool, err error) {
	if q, err = linker.Link(ctx, g, l.text, l.tagged); err != nil {
		return nil, false, err
	}
	for i, entity := range l.named {
		if at := q.Find(entity.Term); at >= 0 && q.Candidates[at].Overlaps(l.names[i]) {
			continue
		} else if at >= 0 {
			q.Candidates = slices.Delete(q.Candidates, at, at+1)
		}
		span := l.names[i]
		span.Score = -6
		if at := slices.IndexFunc(l.tagged, func(s linker.Span) bool { return s.First == span.First && s.Last == span.Last }); at >= 0 {
			span = l.tagged[at]
		}
		found, err := g.Lookup(ctx, []graph.Name{{Text: span.In(l.text)}, {Text: entity.Label}})
		if err != nil {
			return nil, false, err
		}
		isGold := func(e graph.Entity) bool { return e.Term == entity.Term }
		if at := slices.IndexFunc(found[0], isGold); at >= 0 {
			entity = found[0][at]
		} else {
			if at := slices.IndexFunc(found[1], isGold); at >= 0 {
				entity = found[1][at]
			}
			entity.Match = graph.Partial
		}
		q.Candidates, injected = append(q.Candidates, linker.NewCandidate(l.text, span, entity)), true
	}
	return q, injected, nil
}

// progress is what the translator's training keeps between epochs.
type progress struct {
	BestF1  float64
	Rewards []float64 // of each lesson, in order
}

// So many dev questions choose the best epoch. Their F1 is noisy, so a later epoch wins unless it is clearly worse.
const devPerEpoch, devNoise = 400, 0.015

func (r *run) trainTranslator(ctx context.Context) error {
	service, err := answer.NewService(ctx, r.model, answer.Graphs{Local: r.Graph})
	if err != nil {
		return err
	}
	defer service.Close()
	all, state := r.lessons(), &progress{}
	place := map[*lesson]int{}
	for i, l := range all {
		place[l], state.Rewards = i, append(state.Rewards, 1)
	}
	l := r.translatorLoop(func(l *lesson) float64 { return state.Rewards[place[l]] })
	l.state, l.after = state, func(epoch int) error {
		if r.Reward != nil && epoch < r.Epochs-1 {
			if err := r.reward(ctx, all, state.Rewards); err != nil {
				return err
			}
		}
		f1, err := r.devF1(ctx, service)
		if err != nil || f1 < state.BestF1-devNoise {
			return err
		}
		state.BestF1 = max(state.BestF1, f1)
		return save(r.model, service.Catalog, r.Out)
	}
	return r.train(ctx, l)
}

func (r *run) translatorLoop(weight func(*lesson) float64) loop {
	var groups [][]*lesson
	for _, c := range r.corpora {
		groups = append(groups, c.lessons)
	}
	return loop{
		name: "translator", params: r.model.TranslatorParams, rate: r.Rate, epochs: r.Epochs, groups: groups,
		loss: func(s *torch.Scope, batch []*lesson, noise *nn.Noise) torch.Tensor {
			examples, weights := make([]*nl2sparql.Example, len(batch)), make([]float64, len(batch))
			for i, l := range batch {
				examples[i], weights[i] = l.example, weight(l)
			}
			return r.model.Translator.Loss(s, examples, weights, noise)
		},
	}
}

// reward sets each lesson's R = 2 − sim, from the query that the model now decodes by itself.
func (r *run) reward(ctx context.Context, lessons []*lesson, rewards []float64) error {
	err := r.each(ctx, "rewards", len(lessons), func(i int) error {
		x := lessons[i].example
		if lessons[i].Query == nil {
			return nil
		}
		readings, err := r.model.Translator.Translate(ctx, x.Question, nl2sparql.Search{Graph: x.Teacher.Graph, Catalog: x.Teacher.Catalog, Beam: 1})
		if err == nil {
			rewards[i] = r.Reward.Reward(readings[0].Query, lessons[i].Query)
		}
		return err
	})
	mean := 0.0
	for _, reward := range rewards {
		mean += reward / float64(len(rewards))
	}
	r.logf("mean reward %.3f", mean)
	return err
}

// devF1 returns the Macro F1 of the likeliest answers to an even sample of the dev questions that the graph can answer.
func (r *run) devF1(ctx context.Context, service *answer.Service) (float64, error) {
	if r.answerable == nil {
		for _, q := range r.Dev {
			q, err := service.WithAnswers(ctx, q)
			if err != nil {
				return 0, err
			}
			if len(q.Answers) > 0 {
				r.answerable = append(r.answerable, q)
			}
		}
	}
	n := min(len(r.answerable), devPerEpoch)
	scores := make([]float64, n)
	err := r.each(ctx, "dev questions", n, func(i int) error {
		trial, err := service.Try(ctx, r.answerable[i*len(r.answerable)/n])
		best, _ := trial.Outcome(answer.Header{Ranker: answer.PriorRanker()}, answer.KARL)
		scores[i] = best.F1
		return err
	})
	f1 := 0.0
	for _, score := range scores {
		f1 += score / float64(n)
	}
	if n > 0 {
		r.logf("dev Macro F1 %.3f on %d questions", f1, n)
	}
	return f1, err
}
