package answer

import (
	"cmp"
	"math"
	"slices"

	"karl/dataset"
)

// Report sums up the outcomes of a question file.
type Report struct {
	dataset.Summary
	Calibration
	LinkingAccuracy float64            `json:"linking_accuracy"` // over the questions with a gold query
	MedianMillis    float64            `json:"p50_ms"`
	P99Millis       float64            `json:"p99_ms"`
	Trained         int                `json:"in_training_data"`
	Stages          map[string]int     `json:"misses_by_stage"`
	Kinds           map[string]float64 `json:"f1_by_kind,omitempty"`
}

// Summarise makes the report of some outcomes.
func Summarise(outcomes []Outcome) Report {
	r := Report{Stages: map[string]int{}, Kinds: map[string]float64{}}
	var tally dataset.Tally
	var times []float64
	var guesses []Guess
	kinds, linked := map[string]float64{}, 0.0
	for _, o := range outcomes {
		tally.Add(o.Result)
		times = append(times, o.Millis)
		if o.Answered && o.Answers != nil {
			guesses = append(guesses, Guess{o.Confidence, o.F1})
		}
		if o.Linked != nil && *o.Linked {
			linked++
		}
		if o.Trained {
			r.Trained++
		}
		if o.Stage != "" {
			r.Stages[o.Stage]++
		}
		if o.Kind != "" && o.Answers != nil {
			kinds[o.Kind]++
			r.Kinds[o.Kind] += (o.F1 - r.Kinds[o.Kind]) / kinds[o.Kind]
		}
	}
	r.Summary, r.Calibration = tally.Summary(), Calibrate(guesses)
	r.LinkingAccuracy = linked / float64(max(r.WithQueries, 1))
	if slices.Sort(times); len(times) > 0 {
		r.MedianMillis, r.P99Millis = times[len(times)/2], times[len(times)*99/100]
	}
	return r
}

// Guess is the confidence of an answer, with its F1.
type Guess struct{ Confidence, F1 float64 }

// Calibration says how far confidences can be trusted. An answer is right only where its F1 is 1.
type Calibration struct {
	// Error is the mean gap between confidence and the share that is right, over ten equally wide bins.
	Error float64 `json:"calibration_error"`
	// ConfidentHalf is the share that is right in the more confident half.
	ConfidentHalf float64 `json:"right_in_confident_half"`
}

// Calibrate measures the calibration of some guesses.
func Calibrate(guesses []Guess) Calibration {
	guesses = slices.SortedStableFunc(slices.Values(guesses), func(a, b Guess) int { return cmp.Compare(b.Confidence, a.Confidence) })
	var c Calibration
	var gaps [10]float64
	half := (len(guesses) + 1) / 2
	for i, g := range guesses {
		right := math.Floor(g.F1 + 1e-9)
		gaps[min(int(g.Confidence*10), 9)] += g.Confidence - right
		if i < half {
			c.ConfidentHalf += right / float64(half)
		}
	}
	for _, gap := range gaps {
		c.Error += math.Abs(gap) / float64(max(len(guesses), 1))
	}
	return c
}
