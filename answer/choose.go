package answer

import "karl/nl2sparql"

// doubt is the confidence below which KARL's answer is put beside GFC's.
const doubt = 0.5

// thresholdFor returns the confidence that KARL's answer needs, given all of its readings.
func (k Ranker) thresholdFor(readings []*nl2sparql.Reading) float64 {
	if len(readings) > 0 && refuses(likeliest(readings)) {
		return secondGuess(secondGuess(k.Threshold)) // "Do you have a body?" is not about the graph's people
	}
	return k.Threshold
}

// rankPaths ranks GFC's readings, alone or after KARL's readings and choices, and returns the confidence that one needs.
func (h Header) rankPaths(reasoner Source, paths []ranked, readings []*nl2sparql.Reading, choices []ranked) ([]ranked, float64) {
	if reasoner == GFC {
		return h.Fallback.Alone.rank(paths), h.Ranker.Threshold
	}
	return h.Fallback.Ranker.rank(after(paths, readings, choices)), secondGuess(h.Ranker.Threshold)
}

// secondGuess raises a threshold, for an answer that goes against the first opinion: by default from 0.25 to 0.5.
func secondGuess(threshold float64) float64 { return min(2*threshold, (1+threshold)/2) }

// overrules reports whether GFC's answer is to be given in place of one that KARL has.
func overrules(path, query ranked) bool {
	return query.confidence < doubt && path.confidence > query.confidence && !alike(path.Reading, query.Reading)
}

// Outcome returns the likeliest answer of a reasoner, as in Request, under a header's rankers, and whether it is
// likely enough to be given.
func (t Trial) Outcome(h Header, reasoner Source) (best Guess, given bool) {
	var choices []ranked
	if reasoner != GFC {
		if choices = h.Ranker.rank(t.readings); len(choices) > 0 {
			best, given = t.guess(choices[0]), choices[0].confidence >= h.Ranker.thresholdFor(t.decoded)
		}
	}
	if reasoner == KARL || len(t.paths) == 0 {
		return best, given
	}
	paths, threshold := h.rankPaths(reasoner, t.paths, t.decoded, choices)
	if likely := paths[0].confidence >= threshold; reasoner == GFC || likely && (!given || overrules(paths[0], choices[0])) {
		return t.guess(paths[0]), likely
	}
	return best, given
}

func (t Trial) guess(r ranked) Guess { return Guess{r.confidence, t.scores[r.Query]} }
