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
	values, listed := p.fixed, p.fixed != nil
	if degree := int(p.degrees[other]); !listed && degree > fewEdges {
		limit := min(degree, maxListed)
		if _, size := p.where.smallest(); size <= limit {
			p.steps = probeSteps
			values = p.values(p.where, p.focus, p.work, limit+1)
			listed = len(values) <= limit && p.going()
		}
	}
	if !listed {
		p.fromOther(other)
		return
	}
	for _, n := range values {
		p.connect(n, other)
	}
}

// connect tallies the edges between two terms.
func (p *prober) connect(n, other id) {
	for _, inverse := range directions {
		edges, far := p.edges(n, inverse), other
		if back := p.edges(other, !inverse); len(back) < len(edges) {
			edges, far = back, n
		}
		for predicate, run := range runs(edges, p.Answerable) {
			if reaches(run, far) {
				p.work.edges.add(edgeKey(predicate, inverse), 1)
			}
		}
	}
}

// fromOther joins each of a term's relations in turn to the probe's group, and counts up to MaxSample values for each.
func (p *prober) fromOther(other id) {
	ends := &valueList{search: p.search, variable: p.focus}
	both := p.newJoin(append([]part{ends}, p.where.parts...))
	left := betweenSteps
	for _, inverse := range directions {
		for predicate, run := range runs(p.edges(other, !inverse), p.Answerable) {
			allowed := min(relationSteps, max(left, relationSteps/100))
			ends.edges, p.steps = run, allowed
			p.work.edges.add(edgeKey(predicate, inverse), len(p.values(both, p.focus, p.work, graph.MaxSample)))
			left -= allowed - p.steps
		}
	}
}
