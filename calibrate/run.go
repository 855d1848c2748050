package calibrate

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"sync"
	"sync/atomic"
	"time"

	"karl/answer"
	"karl/graph"
	"karl/train"
)

const tellEvery = 250 * time.Millisecond

// run is one recalibration.
type run struct {
	Input
	graph      graph.Graph // that links and guides
	report     Report
	candidates []*candidate
	met        map[string]bool // the folded texts of all questions so far

	telling sync.Mutex
	stage   Stage
	told    time.Time
}

// Run recalibrates a model for a graph. It writes only under in.Work, so it is safe to kill. A model that fails the gate
// is no error: the errors are the context's, the graph's and the disk's.
func Run(ctx context.Context, in Input) (*Result, error) {
	start := time.Now()
	r := &run{Input: in, graph: cmp.Or(in.Graphs.Local, in.Graphs.Endpoint), met: map[string]bool{}}
	r.report = Report{Format: reportFormat, OldModel: in.Model.Version}
	if err := errors.Join(os.RemoveAll(in.Work), os.MkdirAll(in.Work, 0o700)); err != nil {
		return nil, err
	}
	defer r.close()

	r.begin(StageCompare, "reading the schema")
	now, err := TakeSnapshot(ctx, r.graph)
	if err != nil {
		return nil, err
	}
	if r.report.Changes, err = Compare(ctx, r.graph, cmp.Or(in.Before, now), now); err != nil {
		return nil, err
	}
	r.Synthetic = max(cmp.Or(in.Synthetic, worth(now)), leastSynthetic)
	if in.Before == nil {
		r.notef("No earlier schema is known, so no change to it could be found.")
	}
	live, err := answer.NewService(ctx, in.Model, in.Graphs)
	if err != nil {
		return nil, err
	}
	defer live.Close()
	winner, err := r.contest(ctx, &candidate{Service: live, grades: grades{}}, now)
	if err != nil {
		return nil, err
	}
	r.report.Seconds = time.Since(start).Round(time.Second / 10).Seconds()
	return &Result{Report: r.report, Model: winner, Snapshot: now}, nil
}

func (r *run) close() {
	for _, c := range r.candidates {
		c.Close()
		c.Model.Free()
	}
	os.RemoveAll(r.Work)
}

func (r *run) notef(format string, args ...any) {
	r.report.Notes = append(r.report.Notes, fmt.Sprintf(format, args...))
}

func (r *run) begin(stage Stage, step string) {
	r.stage, r.told = stage, time.Time{}
	r.tell(step, 0, 1)
}

// tell reports progress, unless it has only just done so.
func (r *run) tell(step string, done, total int) {
	r.telling.Lock()
	defer r.telling.Unlock()
	if r.Progress != nil && time.Since(r.told) >= tellEvery {
		r.Progress(Progress{r.stage, step, done, total})
		r.told = time.Now()
	}
}

// each calls f with every index below n, on all cores, and tells how far it is.
func (r *run) each(ctx context.Context, step string, n int, f func(i int) error) error {
	var done atomic.Int64
	return train.Each(ctx, n, func(i int) error {
		defer func() { r.tell(step, int(done.Add(1)), n) }()
		return f(i)
	})
}
