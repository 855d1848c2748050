package nl2sparql

import (
	"context"
	"slices"

	"karl/graph"
	"karl/schema"
)

// sight is what the graph says of a draft.
type sight struct {
	set graph.Profile // of the current set
	// After an action with another entity: its profile and, for With and Without, the edges from the current set to it.
	other graph.Profile
	links []graph.Edge
}

// guide asks the graph about the drafts of one question, each thing once.
type guide struct {
	graph     graph.Graph
	catalog   *schema.Catalog
	profiles  map[string]graph.Profile
	relations map[string]*schema.Item // every relation in profiles
}

func newGuide(g graph.Graph, catalog *schema.Catalog) *guide {
	return &guide{g, catalog, map[string]graph.Profile{}, map[string]*schema.Item{}}
}

// probes returns the questions behind a sight's fields, in their order.
func (d *draft) probes() []graph.Probe {
	if d.focus.IsZero() {
		return nil
	}
	set := graph.Probe{Focus: d.focus}
	if d.focus.IsVar() {
		set.Where = d.where
	}
	switch last := d.last(); last.Op {
	case With, Without:
		links := set
		links.Other = last.Candidate.Term
		return []graph.Probe{set, {Focus: links.Other}, links}
	case Exceeds, Trails:
		return []graph.Probe{set, {Focus: last.Candidate.Term}}
	}
	return []graph.Probe{set}
}

func probeKey(p graph.Probe) string {
	key := p.Where.String() + p.Focus.String()
	if !p.Other.IsZero() {
		key += p.Other.String()
	}
	return key
}

// look returns the sight of each draft, in at most one call to the graph.
func (g *guide) look(ctx context.Context, drafts []*draft) ([]sight, error) {
	var unasked []graph.Probe
	var unaskedKeys []string
	keys := make([][]string, len(drafts))
	for i, d := range drafts {
		for _, p := range d.probes() {
			key := probeKey(p)
			keys[i] = append(keys[i], key)
			if _, known := g.profiles[key]; !known && !slices.Contains(unaskedKeys, key) {
				unasked, unaskedKeys = append(unasked, p), append(unaskedKeys, key)
			}
		}
	}
	if len(unasked) > 0 {
		profiles, err := g.graph.Relations(ctx, unasked)
		if err != nil {
			return nil, err
		}
		for i, p := range profiles {
			g.profiles[unaskedKeys[i]] = p
		}
		if err := g.meet(ctx, profiles...); err != nil {
			return nil, err
		}
	}
	sights := make([]sight, len(drafts))
	for i, k := range keys {
		k = append(k, "", "", "")
		sights[i] = sight{g.profiles[k[0]], g.profiles[k[1]], g.profiles[k[2]].Edges}
	}
	return sights, nil
}

// meet finds the items of the relations in profiles.
func (g *guide) meet(ctx context.Context, profiles ...graph.Profile) error {
	var iris []string
	for _, p := range profiles {
		for _, e := range p.Edges {
			iris = append(iris, e.Relation)
		}
	}
	return g.catalog.Resolve(ctx, iris, g.relations)
}

// count returns how many of a profile's values have an edge.
func count(edges []graph.Edge, relation string, inverse bool) int {
	if i := slices.IndexFunc(edges, func(e graph.Edge) bool { return e.Relation == relation && e.Inverse == inverse }); i >= 0 {
		return edges[i].Count
	}
	return 0
}

// members returns how many of a profile's values are in a class.
func members(p graph.Profile, class string) int {
	if i := slices.IndexFunc(p.Classes, func(m graph.Membership) bool { return m.Class == class }); i >= 0 {
		return p.Classes[i].Count
	}
	return 0
}

// knows reports whether the graph has the kind of fact that an action asks of a draft. Where it has, an empty result
// means "no" or "none"; where it has not, the answer is unknown.
func (g *guide) knows(d *draft, s sight, a Action) bool {
	if last := d.last().Op; last == Exceeds || last == Trails {
		if measure := d.actions[len(d.actions)-2]; count(s.other.Edges, measure.Item.IRI, measure.Inverse) == 0 {
			return false
		}
	}
	switch {
	case a.Item == nil:
		return true
	case a.Item.IRI == "":
		return false
	case a.Op == Class:
		return d.focus.IsZero() || members(s.set, a.Item.IRI) > 0 || len(g.rivals(s.set, a.Item)) > 0
	case a.Op == Lacks:
		return a.Item.Count > 0 || count(s.set.Edges, a.Item.IRI, a.Inverse) > 0
	case a.Op == Measure && d.last().Op == Or: // named things are compared only if all have a value
		return count(s.set.Edges, a.Item.IRI, a.Inverse) == len(d.where.Values[0].Terms)
	case a.Op != Via:
		return count(s.set.Edges, a.Item.IRI, a.Inverse) > 0
	}
	ofSet, ofOther := count(s.set.Edges, a.Item.IRI, a.Inverse) > 0, count(s.other.Edges, a.Item.IRI, !a.Inverse) > 0
	return count(s.links, a.Item.IRI, a.Inverse) > 0 || a.Inverse && ofOther || !a.Inverse && ofSet
}
