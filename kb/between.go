package kb

import (
	"karl/graph"
)

const (
	fewEdges      = 32        // a term with no more is the cheaper side, whatever the other is
	maxListed     = 2_000     // values of a focus that are listed to seek their edges
	relationSteps = 20_000    // for one relation of a hub
	betweenSteps  = 1_000_000 // for all of them
)

// between tallies the edges between the focus's values and another term, starting from the side that has fewer.
func (p *prober) between(other node) {
	degree := len(other.out) + len(other.in)
	limit := min(degree, maxListed)
	// Binding a focus from outside would give it values in the solutions that leave it unbound.
	if _, size := p.where.smallest(); !p.certain || degree > fewEdges && size <= limit {
		if p.steps = probeSteps; !p.certain {
			limit = maxListed
		}
		if values := p.values(p.where, p.focus, p.work, limit+1); !p.certain || len(values) <= limit && p.going() {
			for _, n := range values {
				p.connect(p.node(n), other)
			}
			return
		}
	}
	p.fromOther(other)
}

// connect tallies the edges between a value of the focus and another term.
func (p *prober) connect(n, other node) {
	for _, inverse := range directions {
		edges, far := n.edges(inverse), other.id
		if back := other.edges(!inverse); other.id == none || n.id != none && len(back) < len(edges) {
			edges, far = back, n.id
		}
		for predicate, run := range runs(edges, p.Answerable) {
			if reaches(run, far) {
				p.work.edges.add(edgeKey(predicate, inverse), 1)
			}
		}
	}
}

// fromOther joins each of a term's relations in turn to the probe's group, and counts up to MaxSample values for each.
func (p *prober) fromOther(other node) {
	ends := &valueList{search: p.search, variable: p.focus}
	both := p.newJoin(append([]part{ends}, p.where.parts...))
	left := betweenSteps
	for _, inverse := range directions {
		for predicate, run := range runs(other.edges(!inverse), p.Answerable) {
			allowed := min(relationSteps, max(left, relationSteps/100))
			ends.edges, p.steps = run, allowed
			p.work.edges.add(edgeKey(predicate, inverse), len(p.values(both, p.focus, p.work, graph.MaxSample)))
			left -= allowed - p.steps
		}
	}
}
