package gfc

import (
	"cmp"
	"math/bits"
	"slices"

	"karl/kb"
)

// layer is the sparse vector e of one hop, with the edges that made it.
type layer struct {
	places
	sums []float32 // by place: e before it is capped at 1; 0 for a node that was not reached

	r    []float32
	from []uint32 // the places, in the layer before, of the entities that were expanded
	fans []kb.Fan // From is an index in from, and To are places in this layer
}

func (l *layer) score(place uint32) float32 { return min(l.sums[place], 1) }

// follow computes e[o] = Σ over edges (s, w, o) of before[s]·r[w]. The way back does not lead to the barred nodes.
func follow(before *layer, from []uint32, r []float32, fans []kb.Fan, back uint32, barred []kb.Node) *layer {
	most := len(barred)
	for _, fan := range fans {
		most += len(fan.To)
	}
	l := &layer{places: newPlaces(most), sums: make([]float32, most), r: r, from: from, fans: fans}
	for _, n := range barred {
		l.add(n)
	}
	for i, fan := range fans {
		weight, kept := before.score(from[fan.From])*r[fan.Way], fan.To[:0]
		for _, n := range fan.To {
			if place := l.add(n); fan.Way != back || int(place) >= len(barred) {
				l.sums[place] += weight
				kept = append(kept, place)
			}
		}
		fans[i].To = kept
	}
	l.sums = l.sums[:len(l.nodes)]
	return l
}

// backward is the gradient of follow: given that of the layer's scores, it adds to those of r and of the scores before.
// As in the paper's code, a sum above 1 counts as divided by a constant, so its gradient shrinks and does not vanish.
func (l *layer) backward(before *layer, dScores, dR, dBefore []float32) {
	for place, sum := range l.sums {
		if sum > 1 {
			dScores[place] /= sum
		}
	}
	for _, fan := range l.fans {
		var d float32
		for _, place := range fan.To {
			d += dScores[place]
		}
		source := l.from[fan.From]
		dR[fan.Way] += d * before.score(source)
		dBefore[source] += d * l.r[fan.Way]
	}
}

// frontier returns the places of up to n entities with the highest scores, none of which is below floor.
func (l *layer) frontier(n int, floor float32) []uint32 {
	places := make([]uint32, 0, len(l.sums))
	for place, sum := range l.sums {
		if sum > 0 && sum >= floor {
			places = append(places, uint32(place))
		}
	}
	if len(places) > n {
		l.rank(places)
	}
	return places[:min(n, len(places))]
}

// rank sorts places by score, and then by prominence.
func (l *layer) rank(places []uint32) {
	slices.SortFunc(places, func(a, b uint32) int {
		return cmp.Or(cmp.Compare(l.sums[b], l.sums[a]), cmp.Compare(l.nodes[a], l.nodes[b]))
	})
}

// places numbers a bounded set of nodes in order of arrival. It is the inner loop of follow, where a map is too slow.
type places struct {
	nodes []kb.Node
	slots []uint32 // open addressing: a place plus one, or 0
	shift int
}

func newPlaces(most int) places {
	width := bits.Len(uint(most + most/2))
	return places{make([]kb.Node, 0, most), make([]uint32, 1<<width), 32 - width}
}

func (p *places) slot(n kb.Node) *uint32 {
	for i := n * 0x9e3779b1 >> p.shift; ; i++ {
		if s := &p.slots[int(i)&(len(p.slots)-1)]; *s == 0 || p.nodes[*s-1] == n {
			return s
		}
	}
}

// add returns a node's place, giving it the next one if it has none.
func (p *places) add(n kb.Node) uint32 {
	s := p.slot(n)
	if *s == 0 {
		p.nodes = append(p.nodes, n)
		*s = uint32(len(p.nodes))
	}
	return *s - 1
}

func (p *places) find(n kb.Node) (place uint32, ok bool) {
	s := *p.slot(n)
	return s - 1, s != 0
}
