package synth

import (
	"slices"
	"strings"

	"karl/graph"
	"karl/query"
)

// A test says whether an edge suits a question.
type test func(edge) bool

func anyEdge(edge) bool    { return true }
func toEntity(e edge) bool { return e.Values == graph.Entities || e.inverse && e.Values == graph.Texts }
func toNameable(e edge) bool {
	return e.via == "" && (e.Values == graph.Entities || e.Values == graph.Texts)
}
func direct(e edge) bool    { return e.via == "" && e.Values == graph.Entities }
func toNumber(e edge) bool  { return e.via == "" && !e.inverse && e.Values == graph.Numbers && !e.code }
func toDate(e edge) bool    { return e.via == "" && !e.inverse && e.Values == graph.Dates }
func toMeasure(e edge) bool { return toNumber(e) || toDate(e) }

// appeal is how likely a person is to ask along an edge.
func (d *draft) appeal(e edge) float64 {
	switch {
	case e.inverse && (e.Values == graph.Numbers || e.Values == graph.Dates):
		return 0
	case e.wording != nil && !d.general:
		return e.weight * either(e.inverse && e.Values == graph.Texts && !e.compound && e.wh == "", 0.3, 1)
	case d.general || d.unlisted:
		return either(e.inverse && e.Values == graph.Texts, 0.3, 1) * either(e.wording == nil && strings.HasPrefix(e.IRI, query.DBP), 0.4, 1)
	}
	return 0
}

func (d *draft) wordsFor(e edge) *wording {
	if e.wording == nil || d.general && d.chance(0.8) {
		return e.plain
	}
	return e.wording
}

// fact draws a node, one of its edges and the node at the far end. The edge is inverse with the given probability.
func (d *draft) fact(inverse float64, suits test) (from *node, e edge, to *node) {
	backwards := d.chance(inverse)
	l := d.drawLink(backwards, suits)
	if l != nil {
		if from = d.subject(l); from != nil {
			to = pick(d.dice, d.neighbours(from, edge{link: l}))
		}
	}
	if to == nil || to == from || d.doubtful(from, edge{link: l}, to) && d.chance(0.85) {
		return nil, edge{}, nil
	}
	if backwards {
		from, to = to, from
	}
	return from, edge{l, backwards}, d.load(to)
}

// drawLink picks a link by its appeal, among those that suit, or returns nil.
func (d *draft) drawLink(inverse bool, suits test) *link {
	key := [2]bool{d.general, inverse}
	if d.totals[key] == nil {
		sum := 0.0
		for _, l := range d.links {
			sum += l.share * d.appeal(edge{l, inverse})
			d.totals[key] = append(d.totals[key], sum)
		}
	}
	totals := d.totals[key]
	for try := 0; try < 100 && len(totals) > 0 && totals[len(totals)-1] > 0; try++ {
		i, _ := slices.BinarySearch(totals, (1-d.Float64())*totals[len(totals)-1])
		if suits(edge{d.links[i], inverse}) {
			return d.links[i]
		}
	}
	return nil
}

// step draws an edge of a set's member, other than the one it came by, and a node at its far end, which may be nil.
func (d *draft) step(s *set, inverse float64, suits test) (edge, *node) {
	e := weighted(d.dice, d.load(s.member).edges, func(e edge) float64 {
		if !suits(e) || e.undoes(s.edge) || e.via != "" && s.hops > 1 {
			return 0
		}
		return d.appeal(e) * either(e.inverse, inverse, 1) * either(strings.HasPrefix(e.IRI, query.DBP), 0.2, 1)
	})
	if e.link == nil {
		return e, nil
	}
	to := pick(d.dice, d.neighbours(s.member, e))
	if to == nil || to == s.member || s.from != nil && to == s.from.member || d.doubtful(s.member, e, to) && d.chance(0.9) {
		return e, nil
	}
	return e, d.load(to)
}

// rival draws another node that has the edge, or nil.
func (d *draft) rival(n *node, e edge) *node {
	other := d.subject(e.link)
	if other != nil && e.inverse {
		other = pick(d.dice, d.neighbours(other, e.back()))
	}
	if other == n || !nameable(other) {
		return nil
	}
	return d.load(other)
}

// peer draws another node that has the edge and, if the graph has classes, is of the same kind. It may return nil.
func (d *draft) peer(n *node, e edge) *node {
	kind := d.classOf(n)
	for range 5 {
		if other := d.rival(n, e); other != nil && (kind == nil || slices.Contains(other.classes, kind)) {
			return other
		}
	}
	return nil
}
