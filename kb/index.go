package kb

import (
	"iter"
	"slices"

	"karl/graph"
	"karl/query"
)

// index is all that an index file holds. Apart from the header it is flat arrays without pointers.
type index struct {
	header
	terms   dictionary
	degrees []uint32 // by term
	labels  []id     // by term: the literal that is its label, or none

	predicates []predicate // the Answerable ones first, in the order of Schema.Relations
	out, in    lists[edge] // by term, sorted: the triples that it is the subject of, and the object of
	subjects   lists[id]   // by predicate, sorted

	byValue []id // the plain numbers, sorted by value

	classes   []id          // sorted; a class's number is its place here
	listed    []uint32      // by class: its place in Schema.Classes, or none
	ancestors lists[uint32] // by class, sorted, itself included
	implied   lists[edge]   // by class, sorted: all of its members if some are typed only with a subclass, else nothing

	names nameIndex
}

// header is the small part of an index, which is stored as JSON.
type header struct {
	Schema     graph.Schema
	Answerable uint32 // how many of the predicates are Answerable
	Entities   int
	// The numbers of the predicates with a meaning of their own, or none.
	Type, SubClassOf, Redirects uint32
}

type predicate struct {
	term    id
	triples uint32
}

// edge is a predicate's number and the term at the triple's far end, so that edges sort by predicate and then by
// prominence.
type edge uint64

func newEdge(predicate uint32, far id) edge { return edge(predicate)<<32 | edge(far) }

func (e edge) predicate() uint32 { return uint32(e >> 32) }
func (e edge) far() id           { return id(e) }

// along returns the edges that have one predicate, which may be none.
func along(edges []edge, predicate uint32) []edge {
	start, _ := slices.BinarySearch(edges, newEdge(predicate, 0))
	edges = edges[start:]
	return edges[:gallop(edges, newEdge(predicate, none))]
}

// reaches reports whether a term is at the far end of some edges that have one predicate.
func reaches(run []edge, n id) bool {
	return len(run) > 0 && contains(run, newEdge(run[0].predicate(), n))
}

// runs yields each predicate below end with its edges, skipping through a long run rather than reading it.
func runs(edges []edge, end uint32) iter.Seq2[uint32, []edge] {
	return func(yield func(uint32, []edge) bool) {
		for len(edges) > 0 && edges[0].predicate() < end {
			p := edges[0].predicate()
			n := 1 + gallop(edges[1:], newEdge(p, none))
			if !yield(p, edges[:n]) {
				return
			}
			edges = edges[n:]
		}
	}
}

// edges returns a term's edges in one direction. A term that the graph lacks has none.
func (x *index) edges(n id, inverse bool) []edge {
	switch {
	case n >= x.terms.count():
		return nil
	case inverse:
		return x.in.at(n)
	}
	return x.out.at(n)
}

// facts returns a term's edges in one direction that have an Answerable predicate.
func (x *index) facts(n id, inverse bool) []edge {
	edges := x.edges(n, inverse)
	end, _ := slices.BinarySearch(edges, newEdge(x.Answerable, 0))
	return edges[:end]
}

// types returns the rdf:type edges that a term is the subject of.
func (x *index) types(n id) []edge { return along(x.edges(n, false), x.Type) }

// predicateNumbers maps the terms that are predicates to their numbers.
type predicateNumbers map[id]uint32

func (x *index) predicateNumbers() predicateNumbers {
	numbers := make(predicateNumbers, len(x.predicates))
	for i, p := range x.predicates {
		numbers[p.term] = uint32(i)
	}
	return numbers
}

// of returns a term's number as a predicate, or none.
func (m predicateNumbers) of(n id) uint32 {
	if p, ok := m[n]; ok {
		return p
	}
	return none
}

func (x *index) iri(iri string) id { return x.terms.id(query.IRI(iri)) }
