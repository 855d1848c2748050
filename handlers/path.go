package handlers

import (
	"math"

	"karl/answer"
)

// hop is a step of GFC's path as the API gives it.
type hop struct {
	From      *value        `json:"from,omitempty"`
	Relations []hopRelation `json:"relations"`
	Words     []hopWord     `json:"words"`
	Entities  []hopEntity   `json:"entities"`
	Reached   int           `json:"reached"`
}

type hopRelation struct {
	IRI     string  `json:"iri"`
	Label   string  `json:"label"`
	Inverse bool    `json:"inverse"`
	Score   float64 `json:"score"`
}

type hopWord struct {
	excerpt
	Weight float64 `json:"weight"`
}

type hopEntity struct {
	value
	Score float64 `json:"score"`
}

func newHop(question string, h answer.Hop) hop {
	step := hop{
		Relations: each(h.Relations, func(r answer.HopRelation) hopRelation { return hopRelation(r) }),
		Words: each(h.Words, func(w answer.HopWord) hopWord {
			return hopWord{newExcerpt(question, w.Start, w.End), w.Weight}
		}),
		Entities: each(h.Entities, func(e answer.HopEntity) hopEntity { return hopEntity{newValue(e.Value), e.Score} }),
		Reached:  h.Reached,
	}
	if !h.From.Term.IsZero() {
		step.From = new(newValue(h.From))
	}
	return step
}

// hopView is a step of GFC's path, laid out for the page.
type hopView struct {
	Number    int    // from 1 at each name
	From      *shown // on the first hop from a name
	Question  []span
	Relations []answer.HopRelation
	Entities  []scored
	More      int // how many other entities it reached
}

type scored struct {
	shown
	Score float64
}

func viewPath(a *answer.Answer) []hopView {
	views, number := make([]hopView, len(a.Path)), 0
	for i, h := range a.Path {
		v := hopView{Question: attended(a.Question, h.Words), Relations: h.Relations, More: max(0, h.Reached-len(h.Entities))}
		if !h.From.Term.IsZero() {
			v.From, number = new(show(h.From, "")), 0
		}
		number++
		v.Number = number
		v.Entities = each(h.Entities, func(e answer.HopEntity) scored { return scored{show(e.Value, a.Unit), e.Score} })
		views[i] = v
	}
	return views
}

// shades is how many strengths of marking the style sheet has.
const shades = 3

// attended cuts a question at the words that a hop attended to, each shaded against the heaviest.
func attended(question string, words []answer.HopWord) []span {
	heaviest := math.SmallestNonzeroFloat64
	for _, w := range words {
		heaviest = max(heaviest, w.Weight)
	}
	return mark(question, each(words, func(w answer.HopWord) marking {
		return marking{w.Start, w.End, max(1, int(math.Ceil(shades*w.Weight/heaviest)))}
	}))
}
