package kb

import (
	"context"
	"fmt"
	"math"

	"karl/graph"
	"karl/query"
)

// slot is a place in search.bound. Variables and constants both have one; a constant's is always filled.
type slot int

// search finds the solutions of a group by backtracking. Its functions that return a bool report whether to go on.
type search struct {
	*KB
	ctx       context.Context
	bound     []id // by slot; none when unbound
	constants map[query.Term]id
	foreign   []query.Term // the constants that the graph lacks, numbered after its own terms
	err       error

	taken int // steps so far
	steps int // how many more may be taken; negative once they have run out

	// When only the distinct values of one variable are wanted, distinct is its slot, and a value in seen is not
	// pursued again. The search for one value's solutions stops at the first.
	distinct  slot
	seen      bitset
	pursuing  bool
	satisfied bool // there are enough values

	// A scattered search takes long lists in an order that spreads over the whole of each. With a breadth it also
	// takes only so many items of a list that is inside another, and notes in narrowed that it left some out.
	scattered bool
	breadth   int
	narrowed  bool
	depth     int
}

const noSlot slot = -1

var errTooManySteps = fmt.Errorf("%w: it joins too many triples", graph.ErrTooCostly)

func (k *KB) newSearch(ctx context.Context) *search {
	return &search{KB: k, ctx: ctx, constants: map[query.Term]id{}, distinct: noSlot}
}

// constant returns a term's number, making one up if the graph lacks the term.
func (s *search) constant(t query.Term) id {
	n, ok := s.constants[t]
	if !ok {
		if n = s.terms.id(t); n == none {
			n, s.foreign = s.terms.count()+id(len(s.foreign)), append(s.foreign, t)
		}
		s.constants[t] = n
	}
	return n
}

func (s *search) newSlot(n id) slot {
	s.bound = append(s.bound, n)
	return slot(len(s.bound) - 1)
}

// view returns any term of the search, as dictionary.view does.
func (s *search) view(n id) query.Term {
	if n >= s.terms.count() {
		return s.foreign[n-s.terms.count()]
	}
	return s.terms.view(n)
}

// step spends one step.
func (s *search) step() bool {
	s.steps--
	if s.taken++; s.taken%4096 == 0 && s.err == nil {
		s.err = s.ctx.Err()
	}
	return s.going()
}

func (s *search) going() bool { return s.steps >= 0 && s.err == nil && !s.satisfied }

// with goes on with a slot holding n, unless it holds something else.
func (s *search) with(at slot, n id, next func() bool) bool {
	if s.bound[at] != none || n == none { // only a damaged index has a term of that number
		return s.bound[at] != n || n == none || next()
	}
	s.bound[at] = n
	more := next()
	s.bound[at] = none
	return more
}

// each visits the numbers below n, spending a step on each.
func (s *search) each(n int, visit func(i int) bool) bool {
	stride, count := 1, n
	if s.scattered && n > 1 {
		stride = goldenStride(n)
		if s.breadth > 0 && s.depth > 0 && n > s.breadth && !s.pursuing {
			count, s.narrowed = s.breadth, true
		}
	}
	nested := min(n-1, 1)
	s.depth += nested
	more := true
	for i := 0; count > 0 && more; count-- {
		more = s.step() && visit(i)
		if i += stride; i >= n {
			i -= n
		}
	}
	s.depth -= nested
	return more
}

// goldenStride returns a stride that visits every number below n and leaves no wide gap at any time.
func goldenStride(n int) int {
	for stride := int(float64(n) / math.Phi); ; stride++ {
		a, b := n, stride
		for b != 0 {
			a, b = b, a%b
		}
		if a == 1 {
			return stride
		}
	}
}
