package kb

import "math/bits"

// lister is a part that may come down to one variable's being at the far end of some edges.
type lister interface {
	// list returns those edges, sorted and with one predicate, and the variable; or noSlot.
	list() ([]edge, slot)
}

const (
	shortList    = 48 // a list with fewer items is not worth intersecting
	itemsPerStep = 16 // when intersecting
)

// meet takes a long list together with the other pending parts that list the same variable. Intersecting sorted lists is
// far quicker than testing each item. It returns the part to solve and the parts that this stands for.
func (j *join) meet(best int) (part, uint64) {
	p, taken := j.parts[best], uint64(1)<<best
	first, ok := p.(lister)
	if !ok {
		return p, taken
	}
	edges, variable := first.list()
	for left := j.pending &^ taken; left != 0 && variable != noSlot; left &= left - 1 {
		i := bits.TrailingZeros64(left)
		other, ok := j.parts[i].(lister)
		if !ok || len(edges) < shortList || len(edges)/itemsPerStep > j.steps/2 {
			continue
		}
		if others, v := other.list(); v == variable {
			common := &j.common[best]
			j.steps -= len(edges) / itemsPerStep
			*common = valueList{j.search, variable, intersect(common.edges[:0], edges, others)}
			p, edges, taken = common, common.edges, taken|1<<i
		}
	}
	return p, taken
}

// intersect appends the edges of a whose far end is also one of b's. It may write over a.
func intersect(to, a, b []edge) []edge {
	for len(a) > 0 && len(b) > 0 {
		switch x, y := a[0].far(), b[0].far(); {
		case x == y:
			to, a, b = append(to, a[0]), a[1:], b[1:]
		case x < y:
			a = a[gallop(a, newEdge(a[0].predicate(), y)):]
		default:
			b = b[gallop(b, newEdge(b[0].predicate(), x)):]
		}
	}
	return to
}
