package kb

import "karl/graph"

const (
	fewEdges      = 32        // a term with no more is the cheaper side, whatever the other is
	maxListed     = 2_000     // values of a focus that are listed to seek their edges
	relationSteps = 20_000    // for one relation of a hub
	betweenSteps  = 1_000_000 // for all of them
)

// between tallies the edges between the focus's values and another term, starting from the side that has fewer.
func (p *prober) between(other id) {
	if other >= p.terms.count() {
		return
	}
	degree := int(p.degrees[other])
	_, size := p.where.smallest()
	if constant := p.bound[p.focus] != none; constant || degree > fewEdges && size <= min(degree, maxListed) {
		limit := min(degree, maxListed) + 1
		p.steps = probeSteps
		if values := p.values(p.where, p.focus, p.work, limit); constant || len(values) < limit && p.going() {
			for _, n := range values {
				p.connect(n, other)
			}
			return
		}
	}
	p.fromOther(other)
}

// connect tallies the edges between two terms.
func (p *prober) connect(n, other id) {
	for _, inverse := range directions {
		edges, far := p.edges(n, inverse), other
		if back := p.edges(other, !inverse); len(back) < len(edges) {
			edges, far = back, n
		}
		for predicate, run := range runs(edges, p.Answerable) {
			if contains(run, newEdge(predicate, far)) {
				p.work.edges.add(edgeKey(predicate, inverse), 1)
			}
		}
	}
}

// fromOther joins each of a term's relations in turn to the probe's group, and counts up to MaxSample values for each.
func (p *prober) fromOther(other id) {
	ends := &valueList{search: p.search, variable: p.focus}
	both := &join{search: p.search, parts: append([]part{ends}, p.where.parts...)}
	both.advance, both.pending = both.next, 1<<len(both.parts)-1
	left := betweenSteps
	for _, inverse := range directions {
		for predicate, run := range runs(p.edges(other, !inverse), p.Answerable) {
			allowed := min(relationSteps, max(left, relationSteps/100))
			ends.list, p.steps = run, allowed
			p.work.edges.add(edgeKey(predicate, inverse), len(p.values(both, p.focus, p.work, graph.MaxSample)))
			left -= allowed - p.steps
		}
	}
}
