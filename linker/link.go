package linker

import (
	"cmp"
	"context"
	"math"
	"slices"

	"karl/graph"
	"karl/internal/bert"
	"karl/query"
)

const (
	maxNames      = 20 // spans that are looked up
	maxLoose      = 3  // of which so many, if likely, are matched loosely
	maxEntities   = 20
	maxQuantities = 6

	likely   = 0.08   // the chance above which a span gets a loose match and its full share of candidates
	hopeless = 0.0001 // the chance below which a span is not looked up
)

// Question is a question with what its words may stand for.
type Question struct {
	*bert.Text
	Names      []Span      // the likeliest first
	Candidates []Candidate // the entities, the likeliest first, and then the quantities
}

// Candidate is an entity or a quantity that a span may stand for.
type Candidate struct {
	Span
	graph.Entity
	Likeness Likeness
	Quantity *Quantity // nil for an entity
}

// Link looks up the spans that the tagger found, in one call to the graph.
func Link(ctx context.Context, g graph.Graph, text *bert.Text, tagged []Span) (*Question, error) {
	var names []graph.Name
	var askers []Span
	for i, span := range tagged {
		if i >= maxLoose && span.Chance() < hopeless {
			break
		}
		loose := i == 0 || i < maxLoose && span.Chance() > likely
		names, askers = append(names, graph.Name{Text: span.In(text), Loose: loose}), append(askers, span)
		if place, ok := places[graph.Fold(span.In(text))]; ok {
			names, askers = append(names, graph.Name{Text: place}), append(askers, span)
		}
	}
	found, err := g.Lookup(ctx, names)
	if err != nil {
		return nil, err
	}

	q := &Question{Text: text, Names: tagged}
	for i, entities := range found {
		var group []Candidate
		for _, entity := range entities {
			if names[i].Text != askers[i].In(text) {
				entity.Match, entity.Name = max(entity.Match, graph.Alias), askers[i].In(text)
			}
			group = append(group, NewCandidate(text, askers[i], entity))
		}
		share := 2
		if names[i].Loose {
			share = 9
		}
		q.Candidates = append(q.Candidates, best(group, share)...)
	}
	q.Candidates = best(q.Candidates, maxEntities)
	quantities := findQuantities(text)
	q.Candidates = append(q.Candidates, quantities[:min(len(quantities), maxQuantities)]...)
	return q, nil
}

// NewCandidate pairs a span with an entity.
func NewCandidate(text *bert.Text, span Span, entity graph.Entity) Candidate {
	return Candidate{Span: span, Entity: entity, Likeness: compare(span.In(text), entity.Name)}
}

// best keeps the n most promising candidates, each entity once.
func best(candidates []Candidate, n int) []Candidate {
	slices.SortStableFunc(candidates, func(a, b Candidate) int { return cmp.Compare(b.promise(), a.promise()) })
	var kept []Candidate
	for _, c := range candidates {
		if len(kept) < n && !slices.ContainsFunc(kept, func(k Candidate) bool { return k.Term == c.Term }) {
			kept = append(kept, c)
		}
	}
	return kept
}

var matchCost = [...]float64{graph.Exact: 0, graph.Alias: 1, graph.Shortened: 1, graph.Partial: 2.5, graph.Misspelt: 3}

// promise only shortlists; the translator chooses among the candidates.
func (c Candidate) promise() float64 {
	return 0.7*math.Log(c.Chance()) - matchCost[c.Match] + 0.5*c.Prominence() + 2*float64(c.Likeness.Letters)
}

// Prominence is the logarithm of the entity's degree. One with no facts counts as merely obscure: it is still
// what its name means, and the answer is then that the graph lacks the fact.
func (c Candidate) Prominence() float64 { return math.Log(float64(min(max(c.Degree, 3), 3000))) }

// Find returns the place of an entity among the candidates, or -1.
func (q *Question) Find(term query.Term) int {
	return slices.IndexFunc(q.Candidates, func(c Candidate) bool { return c.Quantity == nil && c.Term == term })
}

// Pin drops the rivals of an entity, so that its name can be read in no other way.
func (q *Question) Pin(term query.Term) {
	if i := q.Find(term); i >= 0 {
		pinned := q.Candidates[i]
		q.Candidates = slices.DeleteFunc(q.Candidates, func(c Candidate) bool {
			return c.Term != term && c.Overlaps(pinned.Span)
		})
	}
}
