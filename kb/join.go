package kb

import (
	"math"
	"math/bits"
)

// part is one of the things that hold together in a group.
type part interface {
	// size estimates in how many ways the part holds, given what is bound.
	size() int
	// solve calls next for each of them.
	solve(next func() bool) bool
}

// last is the size of a test that must wait for its variables.
const last = math.MaxInt32

// join is a compiled group. It orders its parts anew for each partial solution, smallest first.
type join struct {
	*search
	parts   []part
	common  []valueList // by part: room for meet
	pending uint64      // the parts that are left
	advance func() bool // the method value of next, made once
	then    func() bool // what to do with a solution
	negated bool        // it is under NOT EXISTS
}

// maxParts is the most parts of a group. It leaves a bit of join.pending for the part that a probe adds.
const maxParts = 63

func (s *search) newJoin(parts []part) *join {
	j := &join{search: s, parts: parts, common: make([]valueList, len(parts)), pending: 1<<len(parts) - 1}
	j.advance = j.next
	return j
}

func (j *join) solve(then func() bool) bool {
	j.then = then
	return j.next()
}

func (j *join) next() bool {
	if j.distinct == noSlot || j.pursuing || j.negated || j.bound[j.distinct] == none {
		return j.extend()
	}
	if !j.seen.has(j.bound[j.distinct]) {
		j.pursuing = true
		j.extend()
		j.pursuing = false
	}
	return j.going()
}

func (j *join) extend() bool {
	if j.pending == 0 {
		return j.then()
	}
	p, taken := j.parts[bits.TrailingZeros64(j.pending)], j.pending
	if j.pending&(j.pending-1) != 0 {
		best, size := j.smallest()
		if p, taken = j.parts[best], 1<<best; size >= shortList {
			p, taken = j.meet(best)
		}
	}
	j.pending &^= taken
	more := j.step() && p.solve(j.advance)
	j.pending |= taken
	return more
}

// smallest returns the pending part that is cheapest to take next, and its size.
func (j *join) smallest() (best, size int) {
	size = math.MaxInt
	j.steps -= bits.OnesCount64(j.pending) / 4 // choosing among many parts is work too
	for left := j.pending; left != 0 && size > 1; left &= left - 1 {
		i := bits.TrailingZeros64(left)
		if n := j.parts[i].size(); n < size {
			best, size = i, n
		}
	}
	return best, size
}
