package train

import (
	"context"
	"slices"
	"time"

	"karl/answer"
	"karl/dataset"
	"karl/synth"
)

// The confidence is fitted mainly to the dev questions that the graph can answer. The others, and questions written
// afresh for the shapes and the graphs that dev files lack, count for less.
const (
	unanswerableWeight = 0.3
	syntheticWeight    = 0.3

	heldSynthetic, heldRefusals, heldWorlds, heldPerWorld = 900, 100, 12, 36

	folds = 5
)

// Confidence fits a model's ranker to o.Dev, logs how well it does where cross-fitted, and writes the model to o.Out.
func Confidence(ctx context.Context, model *answer.Model, o Options) error {
	r := &run{Options: o, model: model, start: time.Now()}
	service, err := answer.NewService(ctx, model, answer.Graphs{Local: o.Graph})
	if err != nil {
		return err
	}
	defer service.Close()
	dev, err := r.try(ctx, service.Try, o.Dev, 1)
	if err != nil {
		return err
	}
	written, err := r.tryWritten(ctx, service)
	if err != nil {
		return err
	}

	var rankers [folds + 1]answer.Header // each without one fold, and the last with all
	err = r.each(ctx, "fitting", len(rankers), func(fold int) (err error) {
		others := slices.Clone(written)
		for i, trial := range dev {
			if i%folds != fold {
				others = append(others, trial)
			}
		}
		fitted := &rankers[fold]
		if fitted.Ranker, err = answer.FitRanker(answer.PriorRanker(), 1, others); err == nil && model.Fallback != nil {
			fitted.Fallback, err = answer.FitFallback(answer.PriorFallback(model.Fallback.Config), fitted.Ranker, 1, others)
		}
		return err
	})
	if err != nil {
		return err
	}
	model.Ranker, model.Fallback = rankers[folds].Ranker, rankers[folds].Fallback
	r.logCrossFit("KARL", answer.KARL, dev, rankers[:])
	if model.Fallback != nil {
		r.logCrossFit("GFC", answer.GFC, dev, rankers[:])
		r.logCrossFit("both", "", dev, rankers[:])
	}
	return save(model, service.Catalog, o.Out)
}

// logCrossFit scores each dev question with the ranker that was fitted without it.
func (r *run) logCrossFit(name string, reasoner answer.Source, dev []answer.Trial, rankers []answer.Header) {
	var guesses []answer.Guess
	var f1, abstained, unanswerable float64
	for i, trial := range dev {
		best, answers := trial.Outcome(rankers[i%folds], reasoner)
		if trial.Answerable {
			guesses = append(guesses, best)
		} else {
			unanswerable++
		}
		if trial.Answerable && answers {
			f1 += best.F1
		} else if !trial.Answerable && !answers {
			abstained++
		}
	}
	c := answer.Calibrate(guesses)
	r.logf("%s, cross-fitted on %d answerable dev questions: Macro F1 %.3f, right in the confident half %.3f, calibration error %.3f",
		name, len(guesses), f1/float64(max(len(guesses), 1)), c.ConfidentHalf, c.Error)
	r.logf("%s, cross-fitted on %.0f that the graph cannot answer: abstains on %.3f", name, unanswerable, abstained/max(unanswerable, 1))
}

type attempt func(context.Context, dataset.Question) (answer.Trial, error)

func (r *run) try(ctx context.Context, attempt attempt, questions []dataset.Question, weight float64) ([]answer.Trial, error) {
	trials := make([]answer.Trial, len(questions))
	return trials, r.each(ctx, "trying questions", len(questions), func(i int) (err error) {
		if trials[i], err = attempt(ctx, questions[i]); trials[i].Answerable {
			trials[i].Weight = weight
		} else {
			trials[i].Weight = min(weight, unanswerableWeight)
		}
		return err
	})
}

// tryBoth tries synthetic questions as they are, and a third of them again as if the graph lacked their fact.
func (r *run) tryBoth(ctx context.Context, service *answer.Service, questions []dataset.Question) ([]answer.Trial, error) {
	trials, err := r.try(ctx, service.Try, questions, syntheticWeight)
	if err != nil {
		return nil, err
	}
	lacking, err := r.try(ctx, service.TryLacking, questions[:len(questions)/3], syntheticWeight)
	return append(trials, lacking...), err
}

// tryWritten tries synthetic questions, with other seeds than training's.
func (r *run) tryWritten(ctx context.Context, service *answer.Service) ([]answer.Trial, error) {
	seed := ^r.Seed
	questions, err := synth.Questions(ctx, r.Graph, synth.Options{N: min(r.Synthetic, heldSynthetic), Seed: seed, Lexicon: synth.DBpedia()})
	if err != nil {
		return nil, err
	}
	trials, err := r.tryBoth(ctx, service, append(questions, synth.Refusals(min(r.Refusals, heldRefusals), seed)...))
	for world := 0; err == nil && world < min(r.Worlds, heldWorlds); world++ {
		var more []answer.Trial
		more, err = r.tryWorld(ctx, service.Model, seed-uint64(world))
		trials = append(trials, more...)
	}
	return trials, err
}

func (r *run) tryWorld(ctx context.Context, model *answer.Model, seed uint64) ([]answer.Trial, error) {
	c, err := r.invent(ctx, seed, heldPerWorld)
	if err != nil {
		return nil, err
	}
	defer c.close()
	service, err := answer.NewService(ctx, model, answer.Graphs{Local: c.graph})
	if err != nil {
		return nil, err
	}
	defer service.Close()
	var questions []dataset.Question
	for _, l := range c.lessons {
		questions = append(questions, l.Question)
	}
	return r.tryBoth(ctx, service, questions)
}
