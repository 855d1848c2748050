package kb

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"karl/graph"
	"karl/query"
)

// Node is a term's number in one KB. The most prominent term has the lowest.
type Node = id

// Reified is a KB as GFC sees it: numbered terms, joined by numbered ways. With n relations, way i is the i-th from
// subject to object, and way n+i is its inverse. It is safe for concurrent use.
type Reified struct {
	kb   *KB
	ways []uint32 // by predicate: its forward way, or none
	n    uint32
}

// Reify numbers the ways of some relations. One that the graph lacks has no edges.
func (k *KB) Reify(ctx context.Context, relations []string) (*Reified, error) {
	r := &Reified{kb: k, n: uint32(len(relations))}
	return r, k.reading(ctx, func() {
		r.ways = slices.Repeat([]uint32{none}, len(k.predicates))
		for way, relation := range relations {
			if p := k.numbers.of(k.iri(relation)); p != none {
				r.ways[p] = uint32(way)
			}
		}
	})
}

// Nodes returns the nodes of those terms that the graph has. A number has one for each of its spellings.
func (r *Reified) Nodes(ctx context.Context, terms []query.Term) ([]Node, error) {
	nodes := make([]Node, 0, len(terms))
	err := r.kb.reading(ctx, func() {
		for _, t := range terms {
			if t.Kind == query.KindLiteral {
				nodes = append(nodes, r.kb.newSearch(ctx).spellings(t)...)
			} else {
				nodes = append(nodes, r.kb.terms.id(t))
			}
		}
		nodes = slices.DeleteFunc(nodes, func(n Node) bool { return n >= r.kb.terms.count() })
	})
	return nodes, err
}

// Values returns the terms of nodes, with their labels.
func (r *Reified) Values(ctx context.Context, nodes []Node) ([]graph.Value, error) {
	return batch(ctx, r.kb, nodes, func(n Node) (graph.Value, error) {
		return graph.Value{Term: r.kb.terms.term(n), Label: strings.Clone(r.kb.label(n))}, nil
	})
}

// Source is a node that a hop starts from.
type Source struct {
	Node  Node
	Score float32
}

// Reach says which edges a hop wants. An edge's weight is the score of its source times that of its way.
type Reach struct {
	From   []Source
	Ways   []float32 // the score of each
	Floor  float32   // the least weight; an edge of weight 0 is never wanted
	Fanout int       // the most edges from one source along one way; those to the most prominent nodes are kept
	Edges  int       // the most in all; the heaviest are kept
}

// Wants reports whether edges of a weight are worth following.
func (r *Reach) Wants(weight float32) bool { return weight > 0 && weight >= r.Floor }

// Fan is the edges from one source along one way.
type Fan struct {
	From uint32 // a place in Reach.From
	Way  uint32
	To   []Node // the caller's to change
}

// view is a Fan whose edges are still in the index.
type view struct {
	from, way uint32
	weight    float32
	edges     []edge
}

// Fans returns the edges that a hop wants. It reads no others, so a hub costs no more than the bounds allow.
func (r *Reified) Fans(ctx context.Context, reach *Reach) (fans []Fan, err error) {
	err = r.kb.reading(ctx, func() {
		views, total := r.views(reach)
		if total > reach.Edges {
			slices.SortFunc(views, func(a, b view) int { return cmp.Compare(b.weight, a.weight) })
		}
		fans = make([]Fan, 0, len(views))
		room := make([]Node, min(total, reach.Edges))
		for _, v := range views {
			n := min(len(v.edges), len(room))
			if n == 0 {
				break
			}
			for i, e := range v.edges[:n] {
				room[i] = e.far()
			}
			fans, room = append(fans, Fan{v.from, v.way, room[:n:n]}), room[n:]
		}
	})
	return fans, err
}

func (r *Reified) views(reach *Reach) (views []view, total int) {
	views = make([]view, 0, 2*len(reach.From))
	for side, inverse := range directions {
		first := uint32(side) * r.n
		var best float32
		for _, score := range reach.Ways[first : first+r.n] {
			best = max(best, score)
		}
		for from, source := range reach.From {
			if !reach.Wants(source.Score * best) {
				continue
			}
			for p, edges := range runs(r.kb.edges(source.Node, inverse), none) {
				if r.ways[p] == none {
					continue
				}
				way := first + r.ways[p]
				if weight := source.Score * reach.Ways[way]; reach.Wants(weight) {
					edges = edges[:min(len(edges), reach.Fanout)]
					views, total = append(views, view{uint32(from), way, weight, edges}), total+len(edges)
				}
			}
		}
	}
	return views, total
}
