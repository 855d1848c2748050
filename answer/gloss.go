package answer

import (
	"context"

	"karl/graph"
	"karl/query"
)

// Gloss is what the schema says of a term.
type Gloss struct {
	Label string // a relation's or a class's, without the unit
	Unit  string // a relation's, as in Answer
	Class string // the label of an entity's most specific class
}

// Glossary describes the relations and classes among some terms, and the types of the entities. It leaves out the terms
// of which nothing is known.
func (s *Service) Glossary(ctx context.Context, terms []query.Term) (map[query.Term]Gloss, error) {
	described, err := s.guide.Schema(ctx)
	if err != nil {
		return nil, err
	}
	glossary, unknown := map[query.Term]Gloss{}, map[query.Term]bool{}
	for _, t := range terms {
		if class := s.Catalog.Class(t.Value); t.Kind == query.KindIRI && class != nil {
			glossary[t] = Gloss{Label: class.Label}
		} else if t.Kind == query.KindIRI {
			unknown[t] = true
		}
	}
	for _, r := range described.Relations {
		if t := query.IRI(r.IRI); unknown[t] {
			label, unit := graph.SplitUnit(r.Label)
			glossary[t] = Gloss{Label: label, Unit: unit.Symbol}
			delete(unknown, t)
		}
	}
	var probes []graph.Probe
	for _, t := range terms {
		if unknown[t] {
			probes = append(probes, graph.Probe{Focus: t})
			delete(unknown, t)
		}
	}
	profiles, err := s.guide.Relations(ctx, probes)
	for i, profile := range profiles {
		if classes := s.Catalog.Typical(profile); len(classes) > 0 {
			glossary[probes[i].Focus] = Gloss{Class: classes[0].Label}
		}
	}
	return glossary, err
}
