package calibrate

import (
	"context"
	"slices"

	"karl/answer"
	"karl/dataset"
	"karl/train"
)

const (
	heldBackEvery, maxHeldBack = 5, 300
	maxVerdicts                = 400 // that the confidence is fitted to: the latest
)

// holdBack picks the confirmed questions that the first round goes without. One that the live model was trained on
// would flatter that model.
func holdBack(items []*item, live *answer.Model) (held []*item) {
	fresh := slices.DeleteFunc(slices.Clone(items), func(it *item) bool { return !it.HasAnswers || live.WasTrainedOn(it.Text) })
	every := max(heldBackEvery, len(fresh)/maxHeldBack)
	for i := every - 1; i < len(fresh); i += every {
		held = append(held, fresh[i])
	}
	return held
}

// trained is a new model, with what its training showed.
type trained struct {
	*candidate
	heldBack grades   // from before it was trained on those questions
	untaught []string // as train.Tune returns them
}

// tune trains a copy of a model. The first round goes without the held-back questions. If it leaves any confirmed
// question missed, a second and shorter one takes them all.
func (r *run) tune(ctx context.Context, from *candidate, e exam, w written) (t trained, err error) {
	if t.candidate, err = r.copyOf(ctx, from.Service); err != nil {
		return t, err
	}
	t.Model.Approved, t.heldBack = nil, grades{}
	confirmed := e[SetConfirmed]
	first := r.tuning(slices.DeleteFunc(slices.Clone(confirmed), func(it *item) bool { return slices.Contains(e[SetHeldBack], it) }), from.grades)
	first.Seed, first.Written = r.Seed, w.lessons
	r.report.Training = Training{Confirmed: len(first.Confirmed), Synthetic: len(w.lessons)}
	if _, err := train.Tune(ctx, t.Model, first); err != nil {
		return t, err
	}
	if err := r.grade(ctx, "checking what was learned", t.Service, t.heldBack, confirmed); err != nil {
		return t, err
	}
	second := r.tuning(confirmed, t.heldBack)
	second.Seed, second.Written = r.Seed+1, w.lessons[:len(w.lessons)/3]
	if slices.ContainsFunc(second.Confirmed, func(q train.Confirmed) bool { return q.Missed }) {
		r.report.Training.Confirmed = len(second.Confirmed)
		if t.untaught, err = train.Tune(ctx, t.Model, second); err != nil {
			return t, err
		}
	}
	if err := r.refit(ctx, t.Service, confirmed, w.refit); err != nil {
		return t, err
	}
	t.candidate, err = r.memorise(ctx, t.Service, confirmed)
	return t, err
}

// memorise returns a copy of a model that also holds the queries of the confirmed questions that it still misses.
func (r *run) memorise(ctx context.Context, s *answer.Service, confirmed []*item) (*candidate, error) {
	stored, err := r.copyOf(ctx, s) // whose weights are rounded as those served will be
	if err != nil {
		return nil, err
	}
	if err := r.grade(ctx, "checking what was learned", stored.Service, stored.grades, confirmed); err != nil {
		return nil, err
	}
	stored.Model.Approved = answer.Approved{}
	for it, given := range stored.grades {
		if it.Query != nil && len(it.Answers) > 0 && given.f1 < 1 {
			stored.Model.Approved[answer.Key(it.Text)] = it.Query.String()
			delete(stored.grades, it)
		}
	}
	r.report.Training.Memorised = len(stored.Model.Approved)
	final, err := r.copyOf(ctx, stored.Service)
	if err == nil {
		final.grades = stored.grades
	}
	return final, err
}

// tuning lists the items that have a query to learn.
func (r *run) tuning(items []*item, given grades) train.Tuning {
	t := train.Tuning{Graph: r.graph, Work: r.Work, Watch: r.tell}
	for _, it := range items {
		if it.Query != nil {
			t.Confirmed = append(t.Confirmed, train.Confirmed{Question: it.Question, Weight: min(max(it.Reward, 1), 2), Missed: it.HasAnswers && given[it].f1 < 1})
		}
	}
	return t
}

// refit leaves out the questions that were trained on, since the model is surer of those than it should be of others.
func (r *run) refit(ctx context.Context, s *answer.Service, confirmed []*item, written []dataset.Question) error {
	var verdicts []dataset.Question
	for _, it := range confirmed {
		switch {
		case it.Query != nil:
		case it.HasAnswers:
			verdicts = append(verdicts, dataset.Question{Text: it.Text})
		case it.Rejected != nil:
			verdicts = append(verdicts, dataset.Question{Text: it.Text, Query: it.Rejected})
		}
	}
	return train.Refit(ctx, s, train.Tuning{Graph: r.graph, Written: written, Watch: r.tell}, verdicts[max(len(verdicts)-maxVerdicts, 0):])
}
