package nl2sparql

import (
	"context"
	"math/rand/v2"
	"slices"

	"karl/graph"
	"karl/linker"
	"karl/query"
)

// patch returns a sight as it would be if the graph had the facts that the rest of a program asks for. Without this,
// training on a graph that is only a part of DBpedia would teach that the right relation is usually absent.
//
// Where the graph says nothing at all, the sight is that of a like entity, so that the choice is no easier than a real
// one. Where it has the next relation's twin and not the relation itself, rest[0] is changed to the twin.
func (t *Teacher) patch(ctx context.Context, g *guide, d *draft, s sight, rest []Action, random *rand.Rand) (sight, error) {
	a := &rest[0]
	var err error
	if s.set.Size == 0 && d.focus.IsVar() || len(s.set.Edges) == 0 && d.focus.Kind == query.KindIRI {
		like := Action{Item: d.arrival.Item, Inverse: !d.arrival.Inverse}
		if i := slices.IndexFunc(rest, func(a Action) bool { return a.Op.takesRelation() }); i >= 0 {
			like = rest[i]
		}
		if s.set, err = t.standIn(ctx, g, like, random); err != nil {
			return s, err
		}
		if d.focus.IsVar() && d.arrival.Inverse { // such sets are mostly larger
			s.set = scaled(s.set, 1+int(random.ExpFloat64()*random.ExpFloat64()*8))
		}
		if !d.focus.IsVar() {
			t.resemble(d.actions[0].Candidate, s.set)
		}
	}
	if a.Op == Via && len(s.other.Edges) == 0 {
		if s.other, err = t.standIn(ctx, g, Action{Item: a.Item, Inverse: !a.Inverse}, random); err != nil {
			return s, err
		}
		t.resemble(d.last().Candidate, s.other)
	}

	offered := s.set.Edges
	if a.Op == Via && len(s.links) > 0 {
		offered = s.links
	}
	if a.Op.takesRelation() && count(offered, a.Item.IRI, a.Inverse) == 0 {
		if i := slices.IndexFunc(offered, func(e graph.Edge) bool {
			return e.Inverse == a.Inverse && g.relations[e.Relation].Twins(a.Item) && g.relations[e.Relation].Values == a.Item.Values
		}); i >= 0 {
			a.Item = g.relations[offered[i].Relation]
		}
	}
	with := func(edges []graph.Edge, inverse bool, n int) []graph.Edge {
		if count(edges, a.Item.IRI, inverse) > 0 {
			return edges
		}
		return append(slices.Clip(edges), graph.Edge{Relation: a.Item.IRI, Inverse: inverse, Count: n})
	}
	some := 1 + random.IntN(max(s.set.Size, 1))
	switch {
	case a.Op == Class && !d.focus.IsZero() && members(s.set, a.Item.IRI) == 0 && random.Float64() > takeAwayRate:
		s.set.Classes = append(slices.Clip(s.set.Classes), graph.Membership{Class: a.Item.IRI, Count: some})
		s.set.Typed = max(s.set.Typed, some)
	case a.Op == Via:
		s.other.Edges, s.links = with(s.other.Edges, !a.Inverse, 1), with(s.links, a.Inverse, 1)
		fallthrough
	case a.Op.takesRelation():
		s.set.Edges = with(s.set.Edges, a.Inverse, some)
	}
	return s, nil
}

// standIn returns the profile of some entity that has an action's relation, or its twin in DBpedia's ontology.
func (t *Teacher) standIn(ctx context.Context, g *guide, like Action, random *rand.Rand) (graph.Profile, error) {
	if like.Item == nil || like.Inverse && like.Item.Values != graph.Entities {
		return graph.Profile{Size: 1}, nil
	}
	edge := graph.Edge{Relation: like.Item.IRI, Inverse: like.Inverse}
	stored, ok := t.standIns.Load(edge)
	if !ok {
		for _, twin := range t.Catalog.Relations.Items { // the most used come first
			if twin.Twins(like.Item) {
				like.Item = twin
				break
			}
		}
		x := query.Var("x")
		found, err := t.Graph.Run(ctx, &query.Query{
			Target: x, Limit: 400, Where: query.Group{Patterns: []query.Pattern{like.pattern(x, query.Var("y"))}},
		})
		if err != nil {
			return graph.Profile{}, err
		}
		var probes []graph.Probe
		for i := len(found.Values) - 1; i >= 0; i -= 1 + len(found.Values)/16 {
			probes = append(probes, graph.Probe{Focus: found.Values[i].Term})
		}
		if stored, err = t.Graph.Relations(ctx, probes); err != nil {
			return graph.Profile{}, err
		}
		t.standIns.Store(edge, stored)
	}
	profiles := stored.([]graph.Profile)
	if len(profiles) == 0 {
		return graph.Profile{Size: 1}, nil
	}
	profile := profiles[random.IntN(len(profiles))]
	return profile, g.meet(ctx, profile)
}

// scaled returns the profile of n entities that are all like the one.
func scaled(p graph.Profile, n int) graph.Profile {
	p.Size, p.Typed, p.Edges, p.Classes = n, p.Typed*n, slices.Clone(p.Edges), slices.Clone(p.Classes)
	for i := range p.Edges {
		p.Edges[i].Count = n
	}
	for i := range p.Classes {
		p.Classes[i].Count = n
	}
	return p
}

// resemble gives an entity without facts the prominence and the classes of its stand-in, so that the model does not
// learn to prefer entities that have none.
func (t *Teacher) resemble(c *linker.Candidate, standIn graph.Profile) {
	if c.Degree > 0 {
		return
	}
	c.Degree = len(standIn.Edges)
	if len(c.Classes) == 0 {
		for _, class := range t.Catalog.Typical(standIn) {
			c.Classes = append(c.Classes, class.IRI)
		}
	}
}
