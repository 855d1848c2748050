package calibrate

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"reflect"
	"slices"

	"github.com/zeebo/xxh3"

	"karl/answer"
)

// contest makes the new model, and returns its file if it passes the gate.
func (r *run) contest(ctx context.Context, old *candidate, now *Snapshot) (winner []byte, err error) {
	carried := old
	if renames := slices.Concat(r.report.Changes.Relations.Renamed, r.report.Changes.Classes.Renamed); len(renames) > 0 {
		if carried, err = r.carry(ctx, old, renames, now); err != nil {
			return nil, err
		}
	}
	r.begin(StageReplay, "confirmed questions")
	e, err := r.setExam(ctx, carried, now)
	if err != nil {
		return nil, err
	}
	if now.Learned = digest(e[SetConfirmed]); r.settled(e, old, now) {
		same, err := r.copyOf(ctx, old.Service)
		if err != nil {
			return nil, err
		}
		r.report.Promote, r.report.NewModel = true, same.Model.Version
		r.report.Verdict = "There is nothing new to learn, so the model stays as it is."
		return same.file, nil
	}
	r.begin(StageTune, "writing questions")
	r.noteEvidence(e)
	w, err := r.write(ctx, carried, e[SetConfirmed])
	if err != nil {
		return nil, err
	}
	e[SetSynthetic] = w.exam
	t, err := r.tune(ctx, carried, e, w)
	if err != nil {
		return nil, err
	}
	return r.judge(ctx, e, old, carried, t, now)
}

// judge is the gate. After a rename the trained model has to match the carried one too, so that what the renames gain
// does not hide what training lost. If it does not, the carried one may go live in its place, and the feedback is
// then still to be learned.
func (r *run) judge(ctx context.Context, e exam, old, carried *candidate, t trained, now *Snapshot) (winner []byte, err error) {
	r.begin(StageGate, "scoring")
	for _, c := range []*candidate{old, carried, t.candidate} {
		if err := r.grade(ctx, "scoring model "+c.Model.Version, c.Service, c.grades, e.all()); err != nil {
			return nil, err
		}
	}
	chosen, scores := t.candidate, e.scores(old.grades, t.grades, t.heldBack)
	why := cmp.Or(objection(scores), objection(e.scores(carried.grades, t.grades, t.heldBack)), misfit(e[SetConfirmed], carried.grades, t.untaught))
	switch untrained := e.scores(old.grades, carried.grades, carried.grades); {
	case why == "":
		r.report.Promote, r.report.Verdict = true, "The new model is no worse than the old one."
	case carried != old && objection(untrained) == "":
		r.report.Promote, r.report.Verdict = true, "The new model has the renames and nothing else. The trained one is refused: "+why+"."
		chosen, scores, r.report.Training, now.Learned = carried, untrained, Training{}, r.Before.Learned
	default:
		r.report.Verdict = "The new model is refused: " + why + "."
	}
	if r.report.NewModel, r.report.Scores = chosen.Model.Version, scores; !r.report.Promote {
		return nil, nil
	}
	return chosen.file, nil
}

// setExam replays the questions that people wrote, and asks a model the confirmed ones.
func (r *run) setExam(ctx context.Context, c *candidate, now *Snapshot) (e exam, err error) {
	e, p := exam{}, newReplayer(c.Service, now)
	if e[SetConfirmed], err = r.replayAll(ctx, p); err != nil {
		return nil, err
	}
	if e[SetRegression], err = r.regression(ctx, p); err != nil {
		return nil, err
	}
	e[SetHeldBack] = holdBack(e[SetConfirmed], r.Model)
	return e, r.grade(ctx, "asking the confirmed questions", c.Service, c.grades, e[SetConfirmed])
}

// settled reports whether the model was calibrated for this schema, and no new feedback speaks against it. Training it
// again, night after night, would only make it drift.
func (r *run) settled(e exam, old *candidate, now *Snapshot) bool {
	missed := func(it *item) bool { return it.scored() && old.grades[it].f1 < 1 }
	withdrawn := maps.Clone(r.Model.Approved)
	for _, it := range e[SetConfirmed] {
		delete(withdrawn, answer.Key(it.Text))
	}
	borneOut := len(withdrawn) == 0 && !slices.ContainsFunc(e[SetConfirmed], missed)
	return r.Before != nil && r.Before.Learned != "" && reflect.ValueOf(r.report.Changes).IsZero() &&
		(r.Before.Learned == now.Learned || borneOut)
}

func digest(items []*item) string {
	h := xxh3.New()
	for _, it := range items {
		fmt.Fprintln(h, it.Text, it.Query, it.Rejected)
	}
	return fmt.Sprintf("%016x", h.Sum64())
}

// noteEvidence says where the gate has little to go by.
func (r *run) noteEvidence(e exam) {
	shared := 0
	for _, it := range e[SetConfirmed] {
		r.meet(it.Question)
	}
	for _, it := range e[SetRegression] {
		if !r.meet(it.Question) {
			shared++
		}
	}
	if shared > 0 {
		r.notef("%d regression questions are also confirmed questions, or repeats, so they are no independent test.", shared)
	}
	if n := len(e[SetRegression]) - shared + len(e[SetHeldBack]); n == 0 {
		r.notef("Of the questions that were scored, only synthetic ones were not trained on. A regression file would be a better test.")
	} else if n < tooFew {
		r.notef("Only %d held-back and regression questions were scored, which is too few to be sure by.", n)
	}
}
