package kb

// triplePattern is a pattern whose predicate is one step.
type triplePattern struct {
	*search
	s, p, o slot
	// The last predicate seen, as a term and by its number.
	term   id
	number uint32
}

// predicate returns the number of the predicate, which must be bound.
func (t *triplePattern) predicate() uint32 {
	if n := t.bound[t.p]; n != t.term {
		t.term, t.number = n, t.numbers.of(n)
	}
	return t.number
}

// candidates returns the edges from the bound end, and the slot of the other. One end must be bound.
func (t *triplePattern) candidates() ([]edge, slot) {
	near, far := t.s, t.o
	if t.bound[t.s] == none {
		near, far = t.o, t.s
	}
	edges := t.edges(t.bound[near], near != t.s)
	if t.bound[t.p] != none {
		edges = along(edges, t.predicate())
	}
	return edges, far
}

func (t *triplePattern) list() ([]edge, slot) {
	if t.bound[t.p] == none || (t.bound[t.s] == none) == (t.bound[t.o] == none) {
		return nil, noSlot
	}
	return t.candidates()
}

func (t *triplePattern) size() int {
	s, p, o := t.bound[t.s] != none, t.bound[t.p] != none, t.bound[t.o] != none
	switch {
	case s && p && o, p && t.predicate() == none:
		return 0
	case s || o:
		edges, _ := t.candidates()
		return len(edges)
	case p:
		return int(t.predicates[t.predicate()].triples)
	}
	return len(t.out.items)
}

func (t *triplePattern) solve(next func() bool) bool {
	s, p, o := t.bound[t.s], t.bound[t.p], t.bound[t.o]
	switch {
	case p != none && t.predicate() == none:
		return true
	case s != none && p != none && o != none:
		return !contains(t.edges(s, false), newEdge(t.predicate(), o)) || next()
	case s != none || o != none:
		edges, far := t.candidates()
		return t.each(len(edges), func(i int) bool {
			return t.with(far, edges[i].far(), func() bool {
				return t.with(t.p, t.predicates[edges[i].predicate()].term, next)
			})
		})
	case p != none:
		subjects := t.subjects.at(t.predicate())
		return t.each(len(subjects), func(i int) bool { return t.from(subjects[i], next) })
	}
	return t.each(int(t.terms.count()), func(i int) bool { return t.from(id(i), next) })
}

func (t *triplePattern) from(subject id, next func() bool) bool {
	return t.with(t.s, subject, func() bool { return t.solve(next) })
}

// memberPattern is member a/rdfs:subClassOf* class.
type memberPattern struct {
	*search
	member, of slot
}

func (m *memberPattern) list() ([]edge, slot) {
	if m.bound[m.member] != none || m.bound[m.of] == none {
		return nil, noSlot
	}
	return m.members(m.bound[m.of]), m.member
}

func (m *memberPattern) size() int {
	member, class := m.bound[m.member], m.bound[m.of]
	switch {
	case member != none && class != none, m.Type == none:
		return 0
	case member != none:
		return len(m.types(member))
	case class != none:
		return len(m.members(class))
	}
	return int(m.predicates[m.Type].triples)
}

func (m *memberPattern) solve(next func() bool) bool {
	member, class := m.bound[m.member], m.bound[m.of]
	switch {
	case member != none && class != none:
		return !reaches(m.members(class), member) || next()
	case member != none:
		types := m.types(member)
		return m.each(len(types), func(i int) bool {
			ancestors := m.ancestors.at(m.class(types[i].far()))
			return m.each(len(ancestors), func(i int) bool { return m.with(m.of, m.classes[ancestors[i]], next) })
		})
	case class != none:
		members := m.members(class)
		return m.each(len(members), func(i int) bool { return m.with(m.member, members[i].far(), next) })
	}
	return m.each(len(m.classes), func(c int) bool {
		return m.with(m.of, m.classes[c], func() bool { return m.solve(next) })
	})
}
