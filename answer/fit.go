package answer

import (
	"maps"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/optimize"
)

// FitRanker returns the ranker under which the trials' right answers are likeliest. Where they say little, it stays near
// the ranker that it starts from; stiffness says how near, and 1 suits PriorRanker. What it costs to drop a condition is
// not fitted: benchmarks' own queries often drop one, and users must not be answered so.
func FitRanker(from Ranker, stiffness float64, trials []Trial) (Ranker, error) {
	k, known := Ranker{Weights: maps.Clone(from.Weights), Threshold: from.Threshold}, maps.Clone(from.Weights)
	for _, t := range trials {
		for _, r := range t.readings {
			maps.Copy(known, r.features)
		}
	}
	names := slices.Sorted(maps.Keys(known))
	vector := func(f map[string]float64) []float64 {
		x := make([]float64, len(names))
		for i, name := range names {
			x[i] = f[name]
		}
		return x
	}
	problems := make([]softmaxTrial, len(trials))
	for i, t := range trials {
		p := softmaxTrial{weight: t.Weight, options: [][]float64{vector(nil)}, credit: []float64{1}}
		for _, r := range t.readings {
			credit := t.scores[r.Query] * t.scores[r.Query]
			p.options, p.credit = append(p.options, vector(r.features)), append(p.credit, credit)
			p.credit[0] = min(p.credit[0], 1-credit)
		}
		problems[i] = p
	}

	prior := vector(k.Weights)
	loss := func(gradient, w []float64) float64 {
		floats.ScaleTo(gradient, stiffness, floats.SubTo(gradient, w, prior))
		total := floats.Dot(gradient, gradient) / stiffness / 2
		for _, p := range problems {
			total += p.loss(gradient, w)
		}
		for i, name := range names {
			if strings.HasPrefix(name, "dropped_") {
				gradient[i] = 0
			}
		}
		return total
	}
	result, err := optimize.Minimize(optimize.Problem{
		Func: func(w []float64) float64 { return loss(make([]float64, len(w)), w) },
		Grad: func(gradient, w []float64) { loss(gradient, w) },
	}, prior, &optimize.Settings{GradientThreshold: 0.1}, &optimize.LBFGS{})
	if err != nil {
		return k, err
	}
	for i, name := range names {
		k.Weights[name] = math.Round(result.X[i]*1e4) / 1e4
	}
	return k, nil
}

// FitFallback is FitRanker for GFC's two rankers. KARL's, k, has been fitted.
func FitFallback(from Fallback, k Ranker, stiffness float64, trials []Trial) (fitted *Fallback, err error) {
	alone, second := slices.Clone(trials), slices.Clone(trials)
	for i, t := range trials {
		choices := k.rank(t.readings)
		alone[i].readings, second[i].readings = t.paths, after(t.paths, t.decoded, choices)
		if len(choices) > 0 && choices[0].confidence >= doubt {
			second[i].Weight *= unaskedWeight
		} else if !t.Answerable {
			second[i].Weight *= declinedWeight
		}
	}
	if from.Alone, err = FitRanker(from.Alone, stiffness, alone); err != nil {
		return nil, err
	}
	from.Ranker, err = FitRanker(from.Ranker, stiffness, second)
	return &from, err
}

// What a question counts in the fit of GFC after KARL.
const (
	unaskedWeight  = 0.3 // KARL is sure of it, so GFC is asked only in an outage
	declinedWeight = 2.5 // KARL rightly doubts it: a second guess must not undo a true "not known"
)

// softmaxTrial is a trial as vectors. Its first option is "none of these".
type softmaxTrial struct {
	weight  float64
	options [][]float64
	credit  []float64
}

// loss returns −log Σ credit·p, and adds its gradient.
func (t softmaxTrial) loss(gradient, w []float64) float64 {
	all, right := make([]float64, len(t.options)), make([]float64, len(t.options))
	for i, x := range t.options {
		all[i] = floats.Dot(w, x)
		right[i] = all[i] + math.Log(t.credit[i])
	}
	logAll, logRight := floats.LogSumExp(all), floats.LogSumExp(right)
	for i, x := range t.options {
		floats.AddScaled(gradient, t.weight*(math.Exp(all[i]-logAll)-math.Exp(right[i]-logRight)), x)
	}
	return t.weight * (logAll - logRight)
}
