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
	t.bound[t.s] = subject
	more := t.solve(next)
	t.bound[t.s] = none
	return more
}

// memberPattern is member a/rdfs:subClassOf* class.
type memberPattern struct {
	*search
	member, of slot
	totalled   uint32   // the class that totals is for
	totals     []uint32 // the running total of its descendants' direct members
}

func (m *memberPattern) size() int {
	member, class := m.bound[m.member], m.bound[m.of]
	switch {
	case member != none && class != none, m.Type == none:
		return 0
	case member != none:
		return len(m.types(member))
	case class == none:
		return int(m.predicates[m.Type].triples)
	}
	if c := m.class(class); c != none {
		return int(m.classFacts[c].members)
	}
	return 0
}

func (m *memberPattern) solve(next func() bool) bool {
	member, class := m.bound[m.member], m.bound[m.of]
	switch {
	case member != none && class != none:
		return !m.isMember(member, class) || next()
	case member != none:
		types := m.types(member)
		return m.each(len(types), func(i int) bool {
			ancestors := m.ancestors.at(m.class(types[i].far()))
			return m.each(len(ancestors), func(i int) bool { return m.with(m.of, m.classes[ancestors[i]], next) })
		})
	case class != none:
		c := m.class(class)
		return c == none || m.members(c, next)
	}
	return m.each(len(m.classes), func(c int) bool {
		return m.with(m.of, m.classes[c], func() bool { return m.members(uint32(c), next) })
	})
}

func (m *memberPattern) isMember(n, class id) bool {
	types := m.types(n)
	if contains(types, newEdge(m.Type, class)) {
		return true
	}
	c := m.class(class)
	if c == none || !m.classFacts[c].implicit() {
		return false
	}
	for _, e := range types {
		if contains(m.ancestors.at(m.class(e.far())), c) {
			return true
		}
	}
	return false
}

// members binds each member of a class, perhaps more than once. The lists of its subclasses count as one list, so that
// a sample takes from each by its length.
func (m *memberPattern) members(c uint32, next func() bool) bool {
	if !m.classFacts[c].implicit() {
		direct := m.instances(m.classes[c])
		return m.each(len(direct), func(i int) bool { return m.with(m.member, direct[i].far(), next) })
	}
	subclasses := m.descendants.at(c)
	if m.totalled != c {
		m.totalled, m.totals = c, append(m.totals[:0], 0)
		for i, sub := range subclasses {
			m.totals = append(m.totals, m.totals[i]+m.classFacts[sub].direct)
		}
	}
	return m.each(int(m.totals[len(subclasses)]), func(i int) bool {
		sub := gallop(m.totals, uint32(i)+1) - 1
		return m.with(m.member, m.instances(m.classes[subclasses[sub]])[uint32(i)-m.totals[sub]].far(), next)
	})
}
