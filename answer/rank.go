package answer

import (
	"maps"
	"math"
	"reflect"
	"slices"

	"karl/gfc"
	"karl/linker"
	"karl/nl2sparql"
)

// Ranker gives each reading that has an answer its chance of being right. It is one softmax over those readings and
// "none of these", so the same weights order the readings and calibrate the confidence.
type Ranker struct {
	Weights   map[string]float64 // by feature
	Threshold float64            // the least confidence to answer with
}

// PriorRanker returns the weights that a fit starts from, and is drawn back to where its questions say little.
func PriorRanker() Ranker {
	return Ranker{Threshold: 0.25, Weights: map[string]float64{
		"bias": 3, "ops": 0.7, "candidates": 0.7, "relations": 0.5, "classes": 0.4, "shortfall": -0.2,
		"behind_unanswerable": -0.3, "words_missing": -2, "class_guessed": -1, "wrong_kind": -2, "wrong_class": -1, "stops_early": -1, "none": -1, "idle": -1,
		"dropped_name": -2.5, "dropped_capital": -1, "dropped_number": -4, "dropped_negation": -5, "dropped_superlative": -4, "dropped_comparison": -5, "dropped_relation": -0.6,
		"dropped_arithmetic": -8,
	}}
}

// priorPathRanker is PriorRanker for GFC's readings.
func priorPathRanker() Ranker {
	k := PriorRanker()
	maps.Copy(k.Weights, map[string]float64{
		"bias": 2, "relations": 0.3, "unguided": 0.4, "rivals_ahead": -1, "class_left_out": -1, "dropped_fact": -5, "karl_refuses": -4, "karl_goes_beyond": -3,
	})
	return k
}

// ranked is a reading that should have an answer.
type ranked struct {
	*nl2sparql.Reading
	features features
	chains   []*gfc.Chain // where GFC found it
	// confidence is the chance that its answer is right, that of the readings with the same answer included.
	confidence float64
}

// answerable reports whether the graph should have an answer to a reading: "no" and "0" count, where it knows.
func answerable(r *nl2sparql.Reading) bool {
	return r.Query != nil && !r.Unknown && (!r.Empty || r.End() != nl2sparql.Select)
}

// noScore is the score where there is no such reading, and the least that counts.
const noScore = -20.0

// bestScores returns the score of the likeliest reading that is answerable, and of the likeliest that is not.
func bestScores(readings []*nl2sparql.Reading) (found, lost float64) {
	found, lost = noScore, noScore
	for _, r := range readings {
		if answerable(r) {
			found = max(found, r.Score())
		} else {
			lost = max(lost, r.Score())
		}
	}
	return found, lost
}

// contenders returns the answerable readings, with their features.
func (s *Service) contenders(q *linker.Question, readings []*nl2sparql.Reading) []ranked {
	_, lost := bestScores(readings)
	var all []ranked
	for _, r := range readings {
		if answerable(r) {
			all = append(all, ranked{Reading: r, features: describe(q, r, lost, s.Catalog)})
		}
	}
	return all
}

// rank returns the likeliest reading for each distinct answer, the likeliest answer first.
func (k Ranker) rank(all []ranked) []ranked {
	all = slices.Clone(all)
	names, total := slices.Sorted(maps.Keys(k.Weights)), 1.0
	for i, r := range all {
		score := 0.0
		for _, name := range names {
			score += k.Weights[name] * r.features[name]
		}
		all[i].confidence = math.Exp(score)
		total += all[i].confidence
	}
	slices.SortStableFunc(all, byConfidence)
	var distinct []ranked
	for _, r := range all {
		r.confidence /= total
		if i := slices.IndexFunc(distinct, func(other ranked) bool { return alike(r.Reading, other.Reading) }); i >= 0 {
			distinct[i].confidence += r.confidence
		} else {
			distinct = append(distinct, r)
		}
	}
	slices.SortStableFunc(distinct, byConfidence)
	return distinct
}

// alike reports whether two readings appear to have the same answer, by what the search saw and without running them.
func alike(a, b *nl2sparql.Reading) bool {
	if a.End() != b.End() || a.Empty != b.Empty || a.Set.Size != b.Set.Size {
		return false
	}
	plain := func(r *nl2sparql.Reading) bool {
		return r.Query.Order == nil && r.Query.Having == nil && r.Inner == nil && len(r.Set.Edges) > 0
	}
	if a.End() != nl2sparql.Ask && plain(a) && plain(b) && !a.Set.Sampled && reflect.DeepEqual(a.Set, b.Set) &&
		firstEntity(a) == firstEntity(b) {
		return true
	}
	untyped := func(r *nl2sparql.Reading) []nl2sparql.Action {
		return slices.DeleteFunc(slices.Clone(r.Actions), func(a nl2sparql.Action) bool {
			return a.Op == nl2sparql.Class && r.Actions[0].Op != nl2sparql.Class && r.End() != nl2sparql.Ask
		})
	}
	return slices.EqualFunc(untyped(a), untyped(b), func(x, y nl2sparql.Action) bool {
		return x.Op == y.Op && x.Candidate == y.Candidate && x.Inverse == y.Inverse && (x.Item == nil || x.Item.Twins(y.Item))
	})
}

// firstEntity returns the reading's entity that comes first in the question, or nil.
func firstEntity(r *nl2sparql.Reading) (first *linker.Candidate) {
	for _, c := range nl2sparql.Used(r.Actions) {
		if c.Quantity == nil && (first == nil || c.Start < first.Start) {
			first = c
		}
	}
	return first
}
