package calibrate

import (
	"cmp"
	"context"
	"os"
	"path/filepath"

	"github.com/zeebo/xxh3"

	"karl/answer"
	"karl/dataset"
	"karl/rewards"
)

// recalibrate does a job's work, and fills in the outcome as far as it gets.
func (c *claim) recalibrate(ctx context.Context, work string, o *outcome) (err error) {
	c.progress.Store(&Progress{Stage: StageIndex, Step: "reading the graph"})
	if c.sources.Index != nil {
		if o.index, err = c.sources.Index(ctx); err != nil {
			return err
		}
	}
	graphs, err := c.sources.graphs(o.index)
	if err != nil {
		return err
	}
	if c.order.DryRun {
		err = c.stock(ctx)
	} else {
		err = c.adopt(ctx, o.index, false)
	}
	if err != nil {
		return err
	}
	live, err := c.live(ctx)
	if err != nil {
		return err
	}

	c.progress.Store(&Progress{Stage: StageCompare, Step: "reading the schema"})
	g := cmp.Or(graphs.Local, graphs.Endpoint)
	if o.before, err = c.baseline(ctx, c.db, live.Version); err != nil {
		return err
	}
	if o.before == nil {
		if o.before, err = TakeSnapshot(ctx, g); err != nil {
			return err
		}
	}
	o.read = true
	if !c.order.FactsOnly {
		return c.train(ctx, work, live.Model, graphs, o)
	}
	now, err := TakeSnapshot(ctx, g)
	if err != nil {
		return err
	}
	changes, err := Compare(ctx, g, o.before, now)
	if err == nil {
		o.report = &Report{Format: reportFormat, Verdict: "Only the facts were read; no model was trained.", Changes: changes}
	}
	return err
}

func (c *claim) train(ctx context.Context, work, liveModel string, graphs answer.Graphs, o *outcome) (err error) {
	in := Input{Graphs: graphs, Before: o.before, Synthetic: c.sources.Synthetic, Work: filepath.Join(work, "run"),
		Seed: xxh3.HashString(liveModel), Progress: func(p Progress) { c.progress.Store(&p) }}
	approved, err := c.confirmed(ctx, rewards.Approved)
	if err != nil {
		return err
	}
	for _, q := range approved {
		in.Feedback = append(in.Feedback, Feedback{Question: q.Question, Rejected: q.Wrong, Reward: q.R})
	}
	imported, err := c.confirmed(ctx, rewards.Regression)
	if err != nil {
		return err
	}
	if in.Regression, err = c.ordered(work); err != nil {
		return err
	}
	for _, q := range imported {
		in.Regression = append(in.Regression, q.Question)
	}
	if in.Model, err = c.loadModel(ctx, c.base, liveModel); err != nil {
		return err
	}
	defer in.Model.Close()
	if in.Model.Version != liveModel { // it has not learned what the live one has
		in.Before = new(*o.before)
		in.Before.Learned = ""
	}

	result, err := Run(ctx, in)
	if err != nil {
		return err
	}
	if o.report = &result.Report; result.Report.Promote {
		o.model, o.file, o.snapshot = result.Report.NewModel, result.Model, result.Snapshot
		o.repairs = repairsAfter(append(approved, imported...), result.Report.Replay)
	}
	return nil
}

// ordered returns the regression questions that came with the order. Their ids are kept apart from those of rewards.
func (c *claim) ordered(work string) ([]dataset.Question, error) {
	if len(c.regression) == 0 {
		return nil, nil
	}
	path := filepath.Join(work, "regression.json")
	if err := os.WriteFile(path, c.regression, 0o600); err != nil {
		return nil, err
	}
	questions, err := dataset.Load(path)
	for i := range questions {
		questions[i].ID = "file:" + questions[i].ID
	}
	return questions, err
}

// loadModel loads a file or, where that is nil, a kept version.
func (a *Admin) loadModel(ctx context.Context, file []byte, version string) (_ *answer.Model, err error) {
	name := cmp.Or(a.sources.PinnedName, "from --model")
	if file == nil {
		if name = a.shelf.ModelPath(version); version == "" {
			name = "shipped"
		}
		if file, err = a.shelf.model(version); err != nil {
			return nil, err
		}
	}
	return a.sources.Load(ctx, name, file)
}
