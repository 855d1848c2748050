package answer

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/zeebo/xxh3"

	"karl/graph"
	"karl/linker"
	"karl/nl2sparql"
	"karl/query"
)

// public returns a reading as users see it.
func (r ranked) public() Reading {
	if r.Query == nil {
		return Reading{}
	}
	words := inWords(r.Reading)
	key := fmt.Sprintf("%08x", uint32(xxh3.HashString(r.Query.String()+words)))
	return Reading{Key: key, Query: presentable(r.Query), Words: words, Confidence: r.confidence}
}

// fill gives an answer the values of a reading.
func (s *Service) fill(ctx context.Context, a *Answer, q *linker.Question, r ranked, run execution) {
	a.Source, a.Reading, a.Links = KARL, r.public(), links(q, r.Reading)
	if r.chains != nil {
		a.Source, a.Path = GFC, pathOf(q, r.chains)
	}
	a.Query, a.Values, a.Partial, a.ExecutedOn, a.Unit = run.query, run.Values, run.Partial, run.on, r.Unit.Symbol
	for i, action := range r.Actions {
		if action.Loose && action.Item.IRI != "" {
			a.Notes = append(a.Notes, fmt.Sprintf("The graph's types are incomplete, so whatever has no other type was taken to be of the type “%s”.", action.Item.Label))
		}
		if c := action.Candidate; c != nil && c.Quantity != nil && c.Quantity.Unit.Symbol != "" {
			if measured := r.Actions[i-1].Item; measured != nil && measured.Unit.Symbol == "" {
				a.Notes = append(a.Notes, fmt.Sprintf("The graph gives no unit for “%s”; it was taken to be %s.", measured.Label, c.Quantity.Unit.Symbol))
			}
		}
	}
	name, number := q.Unused(nl2sparql.Used(r.Actions))
	if name.Chance() > 0.5 {
		a.Notes = append(a.Notes, fmt.Sprintf("“%s” is not part of this reading.", name.In(q.Text)))
	}
	if !number.IsZero() && (name.Chance() <= 0.5 || !number.Overlaps(name)) {
		a.Notes = append(a.Notes, fmt.Sprintf("“%s” is not part of this reading.", number.In(q.Text)))
	}
	if s.graphs.Endpoint != nil && run.on == onLocal {
		a.Notes = append(a.Notes, "The endpoint did not answer, so this comes from the local graph, which may be partial or out of date.")
	}
	if describes(r.Reading) {
		if summary := s.summary(ctx, run.Values[0].Term); summary != "" {
			a.Notes = append(a.Notes, summary)
		}
	}
}

// likeliest returns the reading that the decoder scores highest, whether or not it has an answer.
func likeliest(readings []*nl2sparql.Reading) *nl2sparql.Reading {
	return slices.MaxFunc(readings, func(a, b *nl2sparql.Reading) int { return cmp.Compare(a.Score(), b.Score()) })
}

// refuses reports whether a reading says that the question is not one for a graph, or not in English.
func refuses(r *nl2sparql.Reading) bool {
	return r.End() == nl2sparql.OffTopic || r.End() == nl2sparql.Foreign
}

// decline says why there is no answer.
func (t *turn) decline() {
	a, q := t.answer, t.question
	best := ranked{Reading: &nl2sparql.Reading{Actions: []nl2sparql.Action{{Op: nl2sparql.OffTopic}}}}
	if len(t.readings) > 0 {
		best.Reading = likeliest(t.readings)
	} else if len(t.choices) > 0 {
		best = t.choices[0]
	}
	switch {
	case t.run.Result != nil: // the best reading was run, and found nothing
		a.Reason, best = NoFact, t.chosen
	case best.End() == nl2sparql.Foreign:
		a.Reason = NotEnglish
	case len(q.Names) > 0 && q.Names[0].Chance() > 0.5 && !slices.ContainsFunc(q.Candidates, func(c linker.Candidate) bool {
		return c.Overlaps(q.Names[0]) && c.Likeness.OfMention > 0.7 && 2*(c.End-c.Start) > q.Names[0].End-q.Names[0].Start
	}):
		a.Reason = NoEntity
		return
	case best.End() == nl2sparql.OffTopic:
		a.Reason = Inexpressible
	case !answerable(best.Reading):
		a.Reason = NoFact
	default:
		a.Reason, best = Unsure, t.choices[0]
	}
	a.Reading, a.Links = best.public(), links(q, best.Reading)
}

// maxRivals is how many other meanings of a name an answer offers.
const maxRivals = 5

// links returns the names that a reading uses.
func links(q *linker.Question, r *nl2sparql.Reading) []Link {
	var all []Link
	for _, c := range nl2sparql.Used(r.Actions) {
		if c.Quantity != nil || slices.ContainsFunc(all, func(l Link) bool { return l.Start == c.Start }) {
			continue
		}
		link := Link{Start: c.Start, End: c.End, Entity: graph.Value{Term: c.Term, Label: c.Label}}
		for _, rival := range q.Candidates {
			if rival.Span == c.Span && rival.Term != c.Term && rival.Term.Kind == query.KindIRI && rival.Degree > 0 &&
				rival.Match <= max(c.Match, graph.Shortened) && len(link.Others) < maxRivals {
				link.Others = append(link.Others, graph.Value{Term: rival.Term, Label: rival.Label})
			}
		}
		all = append(all, link)
	}
	slices.SortFunc(all, func(a, b Link) int { return a.Start - b.Start })
	return all
}
