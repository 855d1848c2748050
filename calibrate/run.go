package calibrate

import (
	"cmp"
	"context"
)

// Run recalibrates a model for a graph. It writes only under in.Work, so it is safe to kill. A model that fails the gate
// is no error: the errors are the context's, the graph's and the disk's.
func Run(ctx context.Context, in Input) (*Result, error) {
	g := cmp.Or(in.Graphs.Local, in.Graphs.Endpoint)
	now, err := TakeSnapshot(ctx, g)
	if err != nil {
		return nil, err
	}
	result := &Result{Snapshot: now, Report: Report{Format: reportFormat, OldModel: in.Model.Version, Verdict: "No model was trained."}}
	result.Report.Changes, err = Compare(ctx, g, cmp.Or(in.Before, now), now)
	return result, err
}
