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

	x.out = lists[edge]{make([]uint32, 1, n+1), make([]edge, 0, len(raw.items))}
	for s, old := range order {
		for _, e := range raw.at(old) {
			x.out.items = append(x.out.items, newEdge(numbers[e.predicate()], renumbered[e.far()]))
		}
		x.out.starts = append(x.out.starts, uint32(len(x.out.items)))
		slices.Sort(x.out.at(id(s)))
	}
	reclaim(n)
	x.terms.reorder(order, renumbered)
	for i := range x.predicates {
		x.predicates[i].term = renumbered[x.predicates[i].term]
	}
	reclaim(n)
	x.invert()
	byTerm := x.predicateNumbers()
	x.Type, x.SubClassOf = byTerm.of(x.iri(query.Type)), byTerm.of(x.iri(query.SubClassOf))
	x.Redirects = byTerm.of(x.iri(graph.Redirects))
}

// deduplicate sorts each list and drops its repeats.
func deduplicate(l *lists[edge]) {
	kept := l.items[:0]
	for i := range l.count() {
		edges := l.at(i)
		slices.Sort(edges)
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
	degrees := make([]uint32, raw.count())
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
	x.degrees, renumbered = make([]uint32, len(order)), make([]id, len(order))
	for term, old := range order {
		x.degrees[term], renumbered[old] = degrees[old], id(term)
	}
	return order, renumbered
}

// invert derives subjects and in from out.
func (x *index) invert() {
	predicates := uint32(len(x.predicates))
	x.subjects = gather(predicates, func(add func(uint32, id)) {
		for s := range x.out.count() {
			for p := range runs(x.out.at(s), predicates) {
				add(p, s)
			}
		}
	})
	x.in = gather(x.out.count(), func(add func(id, edge)) {
		for s := range x.out.count() {
			for _, e := range x.out.at(s) {
				add(e.far(), newEdge(e.predicate(), s))
			}
		}
	})
	for o := range x.in.count() {
		slices.Sort(x.in.at(o))
	}
}
