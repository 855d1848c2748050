package calibrate

import (
	"karl/answer"
	"karl/dataset"
	"karl/query"
)

// Input is all that a run needs. Run changes none of it.
type Input struct {
	Model  *answer.Model // the live one, which may go on serving
	Graphs answer.Graphs // as they are now
	// Before describes the graph that Model was last calibrated for, or first served. With nil, no change is found.
	Before *Snapshot

	Feedback   []Feedback         // what an admin has approved, the oldest first
	Regression []dataset.Question // the admin's own, which are scored and never trained on

	Synthetic int            // how many questions to write for the first round of training; 0 for the default
	Work      string         // a folder for scratch files, which a run removes, with all in it, at its start and at its end
	Seed      uint64         // the same seed and input give the same model
	Progress  func(Progress) // may be nil; calls do not overlap, and come at most a few times a second
}

// Feedback is a question with its right query, its right answers, or both. With neither, it is a verdict of "wrong".
// HasAnswers with no Answers says that the question must get no answer. Where several have the same text, the last holds.
type Feedback struct {
	dataset.Question
	Rejected *query.Query // the query whose answer was called wrong, or nil
	Reward   float64      // R = 2 − sim, from 1 to 2, which weights the question's loss; 0 where it is not known
}

// Stage is a part of a run.
type Stage string

// The stages, in order.
const (
	StageIndex   Stage = "index"   // read the graph, which a job does before Run
	StageCompare Stage = "compare" // find what changed in the schema
	StageReplay  Stage = "replay"  // run the confirmed questions again
	StageTune    Stage = "tune"    // train the new model
	StageGate    Stage = "gate"    // score both models
)

// Progress says how far a run is.
type Progress struct {
	Stage Stage  `json:"stage"`
	Step  string `json:"step"` // what is being done, as a few words to show
	Done  int    `json:"done"` // of Total, in this step
	Total int    `json:"total"`
}

// Result is the outcome of a run.
type Result struct {
	Report Report
	Model  []byte // the new model's file; nil unless Report.Promote
	// Snapshot describes the graph now. Keep it with the new model, as the next run's Before. Where that model does not
	// go live, keep the old snapshot, so that the next run still finds the renames.
	Snapshot *Snapshot
}
