package train

import (
	"context"
	"io"
	"slices"
	"strconv"
	"time"

	"karl/answer"
	"karl/dataset"
	"karl/graph"
	"karl/synth"
)

// Watcher is told how much of a step is done. It is called from several goroutines.
type Watcher func(step string, done, total int)

// Tuning says what to train a model further on.
type Tuning struct {
	Graph     graph.Graph
	Confirmed []Confirmed
	// Written are synthetic questions. They teach what is new in the graph, and keep up what the model knows.
	Written []dataset.Question

	Seed  uint64
	Work  string // a folder for BERT's states and checkpoints; tunings that share it need different seeds
	Watch Watcher
}

// Confirmed is a person's question with its right query.
type Confirmed struct {
	dataset.Question
	Weight float64
	Missed bool // the model gets it wrong
}

// The rate is a small part of those that trained the model, which keeps it near to what it was.
const tuneRate = 2e-4

// A missed question is taught in several copies, each with its own luck in what the graph is made to lack, and also
// with other entities. The more questions are missed, the less each is repeated.
const missedCopies, missedSwaps, missedUses, maxRepeats = 4, 4, 1200, 4

// Tune trains a model further, in place: one pass of its tagger, its translator and any GFC. It returns the texts of
// the confirmed questions that it cannot teach: no words of theirs name an entity, or no program writes their query.
func Tune(ctx context.Context, model *answer.Model, t Tuning) (untaught []string, err error) {
	r := t.run(model)
	r.id, r.corpora = strconv.FormatUint(t.Seed, 16), []*corpus{{graph: t.Graph}}
	lessons, err := t.gather(ctx, r.corpora[0])
	if err != nil {
		return nil, err
	}
	tagger := func(ctx context.Context) error { return r.train(ctx, r.taggerLoop(1, tuneRate)) }
	translator := func(ctx context.Context) error {
		return r.train(ctx, r.translatorLoop(func(l *lesson) float64 { return l.weight }))
	}
	err = r.perform(ctx, r.noteTrained, r.read, r.findNames, tagger, r.tag, r.catalogue, r.trainFallback, r.teach, translator)
	if err != nil {
		return nil, err
	}
	for text, l := range lessons {
		if l.example == nil {
			untaught = append(untaught, text)
		}
	}
	return untaught, nil
}

func (t Tuning) run(model *answer.Model) *run {
	return &run{
		Options: Options{Graph: t.Graph, Encoder: model.BERT, Epochs: 1, Rate: tuneRate, Seed: t.Seed, Work: t.Work, Log: io.Discard},
		model:   model, start: time.Now(), watch: t.Watch,
	}
}

// gather fills a corpus, and returns a lesson of each confirmed question, by its text.
func (t Tuning) gather(ctx context.Context, c *corpus) (map[string]*lesson, error) {
	lessons := map[string]*lesson{}
	var missed []dataset.Question
	for _, q := range t.Confirmed {
		if q.Missed {
			missed = append(missed, q.Question)
		}
	}
	for _, q := range t.Confirmed {
		first, copies, repeats := len(c.lessons), 1, 1
		if q.Missed {
			uses := max(missedUses/len(missed), 2)
			copies = min(uses, missedCopies)
			repeats = min(uses/copies, maxRepeats)
		}
		c.add(slices.Repeat([]dataset.Question{q.Question}, copies), true, repeats)
		for _, l := range c.lessons[first:] {
			l.weight, lessons[q.Text] = q.Weight, l
		}
	}
	swapped, err := synth.Swap(ctx, t.Graph, missed, min(missedSwaps*len(missed), missedUses), t.Seed)
	c.add(slices.Concat(swapped, t.Written), false, 1)
	return lessons, err
}

// refitStiffness keeps a refit near the rankers that people's questions gave, since written ones are easier.
const refitStiffness = 20

// Refit fits the confidence of a service's model again, in place, to questions that it was not trained on: t.Written,
// and those with a verdict. Such a one has either the query whose answer was called wrong, or must get no answer.
func Refit(ctx context.Context, s *answer.Service, t Tuning, verdicts []dataset.Question) error {
	r, m := t.run(s.Model), s.Model
	written, err := r.tryBoth(ctx, s, t.Written)
	if err != nil {
		return err
	}
	judged, err := r.try(ctx, s.TryRejected, verdicts, 1)
	if err != nil {
		return err
	}
	trials := slices.Concat(written, judged)
	if m.Ranker, err = answer.FitRanker(m.Ranker, refitStiffness, trials); err == nil && m.Fallback != nil {
		m.Fallback, err = answer.FitFallback(*m.Fallback, m.Ranker, refitStiffness, trials)
	}
	return err
}
