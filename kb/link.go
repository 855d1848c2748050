package kb

import (
	"cmp"
	"slices"
	"strings"

	"karl/graph"
	"karl/query"
)

// link turns triples into adjacency arrays, with the terms renumbered by prominence. It consumes t.
func (x *index) link(t *triples) {
	x.terms = t.terms
	n := x.terms.count()
	raw := gather(n, func(add func(id, edge)) { // these edges hold a predicate's term, not yet its number
		for _, chunk := range t.chunks {
			for _, triple := range chunk {
				add(triple[0], newEdge(triple[1], triple[2]))
			}
		}
	})
	t.terms, t.chunks = dictionary{}, nil
	reclaim(n)
	deduplicate(&raw)
	numbers := x.rankPredicates(raw)
	order, renumbered := x.rankTerms(raw, numbers)

	x.out = renumber(raw, order, renumbered, numbers)
	reclaim(n)
	x.terms.reorder(order, renumbered)
	for i := range x.predicates {
		x.predicates[i].term = renumbered[x.predicates[i].term]
	}
	reclaim(n)
	beside(x.listSubjects, x.invert)
	byTerm := x.predicateNumbers()
	x.Type, x.SubClassOf = byTerm.of(x.iri(query.Type)), byTerm.of(x.iri(query.SubClassOf))
	x.Redirects = byTerm.of(x.iri(graph.Redirects))
}

// renumber returns raw's lists in a new order, with the new numbers of their terms and predicates.
func renumber(raw lists[edge], order, renumbered []id, numbers []uint32) lists[edge] {
	out := lists[edge]{allocate[uint32](len(order) + 1), allocate[edge](len(raw.items))}
	for s, old := range order {
		out.starts[s+1] = out.starts[s] + uint32(len(raw.at(old)))
	}
	inParallel(out.count(), func(from, to id) {
		for s := from; s < to; s++ {
			edges := out.at(s)
			for i, e := range raw.at(order[s]) {
				edges[i] = newEdge(numbers[e.predicate()], renumbered[e.far()])
			}
		}
	})
	sortEach(out)
	return out
}

// deduplicate sorts each list and drops its repeats.
func deduplicate(l *lists[edge]) {
	sortEach(*l)
	kept := l.items[:0]
	for i := range l.count() {
		edges := l.at(i)
		l.starts[i] = uint32(len(kept))
		kept = append(kept, slices.Compact(edges)...)
	}
	l.starts[l.count()], l.items = uint32(len(kept)), kept
}

// rankPredicates numbers the predicates, the Answerable and the most used first, and returns their numbers by term.
func (x *index) rankPredicates(raw lists[edge]) []uint32 {
	byTerm := make([]uint32, raw.count())
	for _, e := range raw.items {
		byTerm[e.predicate()]++
	}
	var bookkeeping []predicate
	for term, triples := range byTerm {
		switch p := (predicate{id(term), triples}); {
		case triples == 0:
		case graph.Answerable(x.terms.at(p.term)):
			x.predicates = append(x.predicates, p)
		default:
			bookkeeping = append(bookkeeping, p)
		}
	}
	slices.SortFunc(x.predicates, func(a, b predicate) int {
		return cmp.Or(cmp.Compare(b.triples, a.triples), strings.Compare(x.terms.at(a.term), x.terms.at(b.term)))
	})
	x.Answerable = uint32(len(x.predicates))
	x.predicates = append(x.predicates, bookkeeping...)
	for i, p := range x.predicates {
		byTerm[p.term] = uint32(i)
	}
	return byTerm
}

// rankTerms sets the degrees. It returns the terms by falling degree, and each one's place in that order.
func (x *index) rankTerms(raw lists[edge], numbers []uint32) (order, renumbered []id) {
	degrees := allocate[uint32](int(raw.count()))
	for s := range raw.count() {
		for _, e := range raw.at(s) {
			if numbers[e.predicate()] < x.Answerable {
				degrees[s]++
				if e.far() != s {
					degrees[e.far()]++
				}
			}
		}
	}
	highest := slices.Max(degrees)
	order = gather(highest+1, func(add func(uint32, id)) {
		for term, degree := range degrees {
			add(highest-degree, id(term))
		}
	}).items
	x.degrees, renumbered = allocate[uint32](len(order)), allocate[id](len(order))
	for term, old := range order {
		x.degrees[term], renumbered[old] = degrees[old], id(term)
	}
	return order, renumbered
}

// listSubjects derives subjects from out.
func (x *index) listSubjects() {
	predicates := uint32(len(x.predicates))
	x.subjects = gather(predicates, func(add func(uint32, id)) {
		for s := range x.out.count() {
			for p := range runs(x.out.at(s), predicates) {
				add(p, s)
			}
		}
	})
}

// invert derives in from out.
func (x *index) invert() {
	x.in = gather(x.out.count(), func(add func(id, edge)) {
		for s := range x.out.count() {
			for _, e := range x.out.at(s) {
				add(e.far(), newEdge(e.predicate(), s))
			}
		}
	})
	sortEach(x.in)
}
