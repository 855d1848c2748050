package answer

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/google/uuid"

	"karl/graph"
	"karl/linker"
	"karl/nl2sparql"
)

// maxOthers is how many other readings an answer offers, of those with at least the confidence minOther.
const maxOthers, minOther = 3, 0.01

// ErrNoFallback is the error for asking GFC alone of a model that has none.
var ErrNoFallback = errors.New("the model has no GFC: add one with karl train fallback")

// turn is one question on its way.
type turn struct {
	*Service
	Request
	answer *Answer
	lapped time.Time

	question *linker.Question
	readings []*nl2sparql.Reading // KARL's
	choices  []ranked             // of both reasoners, the likeliest first

	chosen  ranked    // the reading that was run, if any
	run     execution // and what it found
	failure error     // the graph's, which matters only if the question then has no answer
}

// Ask answers a question. Having no answer is not an error. The errors are those of the graph, ErrBadQuestion and
// ErrNoFallback.
func (s *Service) Ask(ctx context.Context, req Request) (*Answer, error) {
	if req.Reasoner == GFC && s.reasoner == nil {
		return nil, ErrNoFallback
	}
	start := time.Now()
	q, err := s.link(ctx, req)
	if err != nil {
		return nil, err
	}
	a := &Answer{ID: uuid.NewString(), Question: q.Raw, Source: None, Model: s.Model.Version, KB: s.graphs.LocalVersion}
	t := &turn{Service: s, Request: req, answer: a, lapped: start, question: q}
	t.lap(&a.Timings.Link)
	if recalled, err := t.recall(ctx); err != nil {
		return nil, err
	} else if recalled {
		a.trace, a.Elapsed = trace{question: q}, time.Since(start)
		return a, nil
	}
	if req.Reasoner != GFC {
		if err := t.askKARL(ctx); err != nil {
			return nil, err
		}
	}
	if req.Reasoner != KARL && s.reasoner != nil && t.needsFallback() {
		if err := t.askGFC(ctx); err != nil {
			return nil, err
		}
		t.lap(&a.Timings.Fallback)
	}
	switch {
	case t.run.found():
		s.fill(ctx, a, q, t.chosen, t.run)
	case t.failure != nil:
		return nil, t.failure
	default:
		t.decline()
	}
	t.offerOthers()
	a.trace, a.Elapsed = trace{q, t.readings, t.choices}, time.Since(start)
	return a, nil
}

func (t *turn) lap(timing *time.Duration) {
	now := time.Now()
	*timing, t.lapped = now.Sub(t.lapped), now
}

// askKARL decodes the question and runs its best reading, if that is likely enough.
func (t *turn) askKARL(ctx context.Context) (err error) {
	if t.readings, err = t.translate(ctx, t.question); err != nil {
		return err
	}
	t.lap(&t.answer.Timings.Decode)
	defer t.lap(&t.answer.Timings.Execute)
	if t.graphs.Local != nil && t.graphs.Endpoint != nil {
		t.failure = t.revive(ctx, t.readings)
	}
	t.choices = t.Model.Ranker.rank(t.contenders(t.question, t.readings))
	if best, ok := t.pick(t.choices, t.Model.Ranker.thresholdFor(t.readings)); ok {
		t.chosen = best
		t.run, err = t.graphs.execute(ctx, best.Reading)
	}
	return t.bear(err)
}

// pick returns the reading that the asker chose, or else the first if it is likely enough.
func (t *turn) pick(choices []ranked, threshold float64) (ranked, bool) {
	if i := slices.IndexFunc(choices, t.wanted); i >= 0 {
		return choices[i], true
	}
	if t.Entity != "" {
		threshold /= 4 // the asker has vouched for a name that the model doubted
	}
	if len(choices) == 0 || choices[0].confidence < threshold {
		return ranked{}, false
	}
	return choices[0], true
}

func (t *turn) wanted(r ranked) bool {
	return t.Reading != "" && r.Reading != nil && r.public().Key == t.Reading
}

// bear notes a failure of the graph, which the other reasoner may get round, and returns any other error.
func (t *turn) bear(err error) error {
	if !errors.Is(err, graph.ErrUnavailable) && !errors.Is(err, graph.ErrTooCostly) {
		return err
	}
	t.failure = err
	return nil
}

// outage reports whether the endpoint has failed this question, and there is a local graph.
func (t *turn) outage() bool {
	return t.graphs.Endpoint != nil && t.graphs.Local != nil && (t.failure != nil || t.run.on == onLocal)
}

func (t *turn) needsFallback() bool {
	if t.graphs.Local == nil && errors.Is(t.failure, graph.ErrUnavailable) || t.wanted(t.chosen) {
		return false
	}
	return !t.run.found() || t.chosen.confidence < doubt || t.outage() || t.Reading != ""
}

// askGFC walks the graph, and takes GFC's answer where KARL has none or a less likely one. In an outage it also takes
// one that KARL shares.
func (t *turn) askGFC(ctx context.Context) error {
	paths, err := t.walk(ctx, t.question)
	if errors.Is(err, graph.ErrTooCostly) {
		return nil
	} else if err != nil {
		return t.bear(err)
	}
	paths, threshold := t.Model.rankPaths(t.Reasoner, paths, t.readings, t.choices)
	best, ok := t.pick(paths, threshold)
	if ok && t.run.found() && !t.wanted(best) {
		ok = overrules(best, t.chosen) || t.outage() && alike(best.Reading, t.chosen.Reading)
	}
	for _, path := range paths {
		if !slices.ContainsFunc(t.choices, func(r ranked) bool { return alike(r.Reading, path.Reading) }) {
			t.choices = append(t.choices, path)
		}
	}
	slices.SortStableFunc(t.choices, byConfidence)
	if !ok {
		return nil
	}
	graphs := t.graphs
	if t.outage() {
		graphs.Endpoint = nil
	}
	run, err := graphs.execute(ctx, best.Reading)
	if err == nil && run.found() {
		t.chosen, t.run = best, run
	}
	return t.bear(err)
}

// offerOthers lists the other readings that have answers.
func (t *turn) offerOthers() {
	a := t.answer
	for _, r := range t.choices {
		if len(a.Others) == maxOthers || r.confidence < minOther {
			break
		}
		if a.Reason == Unsure || r.Reading != t.chosen.Reading && (t.chosen.Reading == nil || !alike(r.Reading, t.chosen.Reading)) {
			a.Others = append(a.Others, r.public())
		}
	}
}

func byConfidence(a, b ranked) int { return cmp.Compare(b.confidence, a.confidence) }
