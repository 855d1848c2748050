package kb

import (
	"slices"

	"karl/query"
)

// valueList binds a variable to the far end of each of some edges, which are sorted and have one predicate.
type valueList struct {
	*search
	variable slot
	edges    []edge
}

func (v *valueList) size() int {
	if v.bound[v.variable] != none {
		return 0
	}
	return len(v.edges)
}

func (v *valueList) list() ([]edge, slot) {
	if v.bound[v.variable] != none {
		return nil, noSlot
	}
	return v.edges, v.variable
}

func (v *valueList) solve(next func() bool) bool {
	if n := v.bound[v.variable]; n != none {
		return !reaches(v.edges, n) || next()
	}
	return v.each(len(v.edges), func(i int) bool { return v.with(v.variable, v.edges[i].far(), next) })
}

// link ties a variable's slot inside a group to its slot outside.
type link struct{ inner, outer slot }

// branch is one side of a UNION. A variable that it tests and may not bind has a slot of its own there, since a test
// must not see what is bound outside its group; exports joins those slots to the outer ones.
type branch struct {
	*join
	exports []link
	after   func() bool // what follows the UNION
	leave   func() bool // exports a solution and goes on; made once
}

func (b *branch) export(from int) bool {
	if from == len(b.exports) {
		return b.after()
	}
	l := b.exports[from]
	if b.bound[l.inner] == none {
		return b.export(from + 1)
	}
	return b.with(l.outer, b.bound[l.inner], func() bool { return b.export(from + 1) })
}

func (b *branch) size() int {
	if _, size := b.smallest(); size < last {
		return size
	}
	return 1 // it has only tests
}

func (b *branch) solve(next func() bool) bool {
	b.after = next
	return b.join.solve(b.leave)
}

// anyOf is a union.
type anyOf []part

func (u anyOf) size() int {
	total := 0
	for _, p := range u {
		total += p.size()
	}
	return min(total, last-1)
}

func (u anyOf) solve(next func() bool) bool {
	for _, p := range u {
		if !p.solve(next) {
			return false
		}
	}
	return true
}

// test is a part that binds nothing. It runs as soon as the variables that it needs are bound, or else last.
type test struct {
	*search
	needs []slot
	holds func() bool
}

func (t *test) size() int {
	if slices.ContainsFunc(t.needs, func(at slot) bool { return t.bound[at] == none }) {
		return last
	}
	return 0
}

func (t *test) solve(next func() bool) bool {
	holds := t.holds()
	return t.going() && (!holds || next())
}

// lacks reports whether a group has no solution once the imports are copied into it.
func (s *search) lacks(j *join, imports []link) bool {
	for _, l := range imports {
		s.bound[l.inner] = s.bound[l.outer]
	}
	breadth := s.breadth
	s.breadth = 0
	lacks := j.solve(stop)
	s.breadth = breadth
	return lacks
}

func stop() bool { return false }

// read returns the value in a slot.
func (s *search) read(at slot, as query.Func) value {
	if s.bound[at] == none {
		return value{}
	}
	return readValue(s.view(s.bound[at]), as)
}
