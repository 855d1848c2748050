package kb

import (
	"slices"

	"karl/query"
)

// valueList binds a variable to the far end of each of some edges, which are sorted and have one predicate.
type valueList struct {
	*search
	variable slot
	list     []edge
}

func (v *valueList) size() int {
	if v.bound[v.variable] != none {
		return 0
	}
	return len(v.list)
}

func (v *valueList) solve(next func() bool) bool {
	if n := v.bound[v.variable]; n != none {
		return len(v.list) == 0 || !contains(v.list, newEdge(v.list[0].predicate(), n)) || next()
	}
	return v.each(len(v.list), func(i int) bool { return v.with(v.variable, v.list[i].far(), next) })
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

type union struct {
	*search
	branches []*branch
}

func (u *union) size() int {
	total := 0
	for _, b := range u.branches {
		_, size := b.smallest()
		if size >= last { // it has only tests
			size = 1
		}
		total += size
	}
	return min(total, last-1)
}

func (u *union) solve(next func() bool) bool {
	for _, b := range u.branches {
		if b.after = next; !b.solve(b.leave) {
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
