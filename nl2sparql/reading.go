package nl2sparql

import (
	"slices"

	"karl/graph"
	"karl/query"
	"karl/schema"
)

// Reading is a finished program, with its query.
type Reading struct {
	Actions []Action
	// Query is nil for a refusal, and where the graph has no word for a relation.
	Query *query.Query
	// Inner, if set, must run first: its values are the only ones that its target may have in Query.
	Inner *query.Query
	// Onward says how well a relation that the answers have fits the words that the program leaves unsaid.
	Onward float64
	Unit   graph.Unit    // of the answers
	Set    graph.Profile // of the answers before any ordering or counting
	Evidence
}

// Evidence is what the search learned of a program.
type Evidence struct {
	// The log-probabilities of its choices.
	Ops, Candidates, Relations, Classes float64
	// Unguided is that of its relations by the question alone.
	Unguided float64
	// Shortfall is how much likelier the relations are that the question alone suggests, and Drift is how far the
	// furthest of them is in meaning.
	Shortfall, Drift float64

	Unknown bool // it asks for a kind of fact that the graph does not have there
	Empty   bool // its pattern has no solution
	Idle    bool // it excludes something that was not there
	Guessed bool // it takes a class loosely, though nothing speaks for that class
}

// Score is the program's log-probability.
func (e Evidence) Score() float64 { return e.Ops + e.Candidates + e.Relations + e.Classes }

func (e *Evidence) notePointer(a Action, wished *schema.Item, guided, unguided, best float32) {
	if a.Op == Class {
		e.Classes += float64(guided)
		return
	}
	e.Relations += float64(guided)
	e.Unguided += float64(unguided)
	if !a.Item.Twins(wished) {
		e.Shortfall += float64(best - unguided)
		e.Drift = max(e.Drift, 1-float64(a.Item.Similarity(wished)))
	}
}

// End returns the operator that ends the program.
func (r *Reading) End() Op { return r.Actions[len(r.Actions)-1].Op }

var forms = map[Op]query.Form{Select: query.Select, Count: query.Count, Ask: query.Ask}

func (h *hypothesis) reading() *Reading {
	d := h.draft
	r := &Reading{Actions: d.actions, Inner: d.inner, Set: h.sight.set, Onward: float64(h.view.onward), Evidence: h.Evidence}
	wordless := slices.ContainsFunc(d.actions, func(a Action) bool { return a.Item != nil && a.Item.IRI == "" && !a.Loose })
	if form, ok := forms[r.End()]; ok && !wordless {
		r.Query = d.query(form)
	}
	if r.End() == Select && d.arrival.Item != nil && !d.arrival.Inverse {
		r.Unit = d.arrival.Item.Unit
	}
	return r
}
