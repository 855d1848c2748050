package kb

import (
	"cmp"
	"context"
	"slices"

	"karl/graph"
)

const (
	probeSteps    = 60_000 // for one search of a probe's values
	sampleBreadth = 8      // see search.breadth
)

// scratch is the memory that calls reuse. Its sets and tallies are empty between calls.
type scratch struct {
	seenTerms, seenClasses bitset
	values                 []id
	classes                []uint32
	edges, members         tally // by edgeKey, and by place in Schema.Classes
}

func newScratch(x *index) *scratch {
	return &scratch{
		seenClasses: newBitset(uint32(len(x.classes))),
		edges:       tally{counts: make([]int32, 2*x.Answerable)},
		members:     tally{counts: make([]int32, len(x.Schema.Classes))},
	}
}

// tally counts small numbers.
type tally struct {
	counts []int32
	keys   []uint32 // those with a count
}

func (t *tally) add(key uint32, n int) {
	if n > 0 && t.counts[key] == 0 {
		t.keys = append(t.keys, key)
	}
	t.counts[key] += int32(n)
}

// drain empties a tally into a list, the most frequent first.
func drain[T any](t *tally, item func(key uint32, count int) T) []T {
	if len(t.keys) == 0 {
		return nil
	}
	slices.SortFunc(t.keys, func(a, b uint32) int { return cmp.Or(int(t.counts[b]-t.counts[a]), cmp.Compare(a, b)) })
	items := make([]T, len(t.keys))
	for i, key := range t.keys {
		items[i], t.counts[key] = item(key, int(t.counts[key])), 0
	}
	t.keys = t.keys[:0]
	return items
}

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
		pr := prober{search: s, where: where, focus: variables.slot(p.Focus), work: work}
		if !p.Focus.IsVar() {
			pr.fixed = s.spellings(p.Focus)
		}
		var profile graph.Profile
		if p.Other.IsZero() {
			profile = pr.profile()
		} else {
			for _, other := range s.spellings(p.Other) {
				pr.between(other)
			}
		}
		if pr.fixed != nil {
			for _, key := range work.edges.keys {
				work.edges.counts[key] = 1
			}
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
	where *join
	focus slot
	fixed []id // the spellings of a constant focus, which count as one value
	work  *scratch
}

// sample returns the focus's values, or MaxSample of them and true when there may be more. A first, narrow search keeps
// one branch of a join from filling the whole sample.
func (p *prober) sample() (values []id, more bool) {
	for _, breadth := range [...]int{sampleBreadth, 0} {
		p.steps, p.breadth, p.narrowed = probeSteps, breadth, false
		found := p.values(p.where, p.focus, p.work, graph.MaxSample+1)
		if len(found) >= len(values) {
			values = found
		}
		if len(found) > graph.MaxSample || !p.narrowed || !p.going() {
			break
		}
		values = slices.Clone(values)
	}
	return values[:min(len(values), graph.MaxSample)], len(values) > graph.MaxSample || !p.going()
}

func (p *prober) profile() graph.Profile {
	values, profile := p.fixed, graph.Profile{Size: 1}
	if values == nil {
		values, profile.Sampled = p.sample()
		profile.Size = len(values)
	}
	for _, n := range values {
		for _, inverse := range directions {
			for predicate := range runs(p.edges(n, inverse), p.Answerable) {
				p.work.edges.add(edgeKey(predicate, inverse), 1)
			}
		}
		typed := 0
		p.work.classes = p.appendClasses(p.work.classes[:0], n, p.work.seenClasses)
		for _, c := range p.work.classes {
			if listed := p.listed[c]; listed != none {
				p.work.members.add(listed, 1)
				typed = 1
			}
		}
		profile.Typed += typed
	}
	return profile
}
