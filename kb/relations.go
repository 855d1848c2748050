package kb

import (
	"context"
	"slices"

	"karl/graph"
	"karl/query"
)

const (
	probeSteps    = 60_000 // for one search of a probe's values
	sampleBreadth = 8      // see search.breadth
)

func edgeKey(predicate uint32, inverse bool) uint32 {
	if inverse {
		return 2*predicate + 1
	}
	return 2 * predicate
}

var directions = [...]bool{false, true}

// Relations implements graph.Graph. Edges and classes come the most frequent first.
func (k *KB) Relations(ctx context.Context, probes []graph.Probe) ([]graph.Profile, error) {
	work := k.scratch.Get().(*scratch)
	defer k.scratch.Put(work)
	return batch(ctx, k, probes, func(p graph.Probe) (graph.Profile, error) {
		s := k.newSearch(ctx)
		s.scattered = true
		where, variables, err := s.compile(p.Where)
		if err != nil {
			return graph.Profile{}, err
		}
		pr := prober{search: s, where: where, focus: variables.slot(p.Focus), certain: binds(p.Where, p.Focus), work: work}
		var profile graph.Profile
		switch {
		case p.Other.IsZero() && p.Focus.IsVar():
			values, more := pr.sample()
			for _, n := range values {
				pr.examine(k.node(n), &profile)
			}
			profile.Sampled = more
		case p.Other.IsZero():
			pr.examine(s.constantNode(p.Focus), &profile)
		case p.Focus.IsVar():
			pr.between(s.constantNode(p.Other))
		default:
			pr.connect(s.constantNode(p.Focus), s.constantNode(p.Other))
		}
		schema := &k.header.Schema
		profile.Edges = drain(&work.edges, func(key uint32, count int) graph.Edge {
			return graph.Edge{Relation: schema.Relations[key/2].IRI, Inverse: key%2 == 1, Count: count}
		})
		profile.Classes = drain(&work.members, func(key uint32, count int) graph.Membership {
			return graph.Membership{Class: schema.Classes[key].IRI, Count: count}
		})
		return profile, s.err
	})
}

// prober answers one probe, into the tallies of work.
type prober struct {
	*search
	where   *join
	focus   slot
	certain bool // every solution binds the focus
	work    *scratch
}

// sample returns the focus's values, or MaxSample of them and true when there may be more. A first, narrow search keeps
// one branch of a join from filling the whole sample.
func (p *prober) sample() (values []id, more bool) {
	for _, breadth := range [...]int{sampleBreadth, 0} {
		p.steps, p.breadth, p.narrowed = probeSteps, breadth, false
		values = p.values(p.where, p.focus, p.work, graph.MaxSample+1, values...)
		if len(values) > graph.MaxSample || !p.narrowed || !p.going() {
			break
		}
	}
	return values[:min(len(values), graph.MaxSample)], len(values) > graph.MaxSample || !p.going()
}

// examine adds one value to a profile.
func (p *prober) examine(n node, profile *graph.Profile) {
	for _, inverse := range directions {
		for predicate := range runs(n.edges(inverse), p.Answerable) {
			p.work.edges.add(edgeKey(predicate, inverse), 1)
		}
	}
	typed := 0
	p.work.classes = p.appendClasses(p.work.classes[:0], n.id, p.work.seenClasses)
	for _, c := range p.work.classes {
		if listed := p.listed[c]; listed != none {
			p.work.members.add(listed, 1)
			typed = 1
		}
	}
	profile.Size++
	profile.Typed += typed
}

// node is a term with its edges, or a number with the edges of all of its spellings.
type node struct {
	id      id // none for such a number
	out, in []edge
}

func (x *index) node(n id) node { return node{n, x.edges(n, false), x.edges(n, true)} }

func (s *search) constantNode(t query.Term) node {
	spellings := s.spellings(t)
	if len(spellings) == 1 {
		return s.node(spellings[0])
	}
	var in []edge
	for _, n := range spellings {
		in = append(in, s.in.at(n)...)
	}
	slices.Sort(in)
	return node{id: none, in: slices.Compact(in)}
}

func (n node) edges(inverse bool) []edge {
	if inverse {
		return n.in
	}
	return n.out
}
