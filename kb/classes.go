package kb

import (
	"cmp"
	"errors"
	"slices"

	"karl/query"
)

// The bounds on the pairs of a class and an ancestor, and of a class and a member, which a deep hierarchy multiplies.
const (
	maxAncestry = 50_000_000
	maxImplied  = 500_000_000
)

var errDeepHierarchy = errors.New("the rdfs:subClassOf hierarchy is too deep to index")

// class returns a term's number as a class, or none.
func (x *index) class(n id) uint32 {
	if c, ok := slices.BinarySearch(x.classes, n); ok {
		return uint32(c)
	}
	return none
}

// instances returns the rdf:type edges that a term is the object of.
func (x *index) instances(class id) []edge { return along(x.edges(class, true), x.Type) }

// members returns an edge to each member of a class, through subclasses too.
func (x *index) members(class id) []edge {
	if c := x.class(class); c != none && len(x.implied.at(c)) > 0 {
		return x.implied.at(c)
	}
	return x.instances(class)
}

// parents returns the rdfs:subClassOf edges that a term is the subject of.
func (x *index) parents(class id) []edge { return along(x.edges(class, false), x.SubClassOf) }

// appendClasses appends the classes that a term has, through subclasses too, each once.
// It needs an empty set of classes to work in, and leaves it empty.
func (x *index) appendClasses(classes []uint32, n id, seen bitset) []uint32 {
	start := len(classes)
	for _, e := range x.types(n) {
		direct := x.class(e.far())
		if seen.has(direct) {
			continue
		}
		for _, c := range x.ancestors.at(direct) {
			if !seen.has(c) {
				seen.add(c)
				classes = append(classes, c)
			}
		}
	}
	for _, c := range classes[start:] {
		seen.remove(c)
	}
	return classes
}

// bySpecificity orders a class with more ancestors first, and so before its superclasses; then a smaller one.
func (x *index) bySpecificity(a, b uint32) int {
	return cmp.Or(len(x.ancestors.at(b))-len(x.ancestors.at(a)), cmp.Compare(x.listed[b], x.listed[a]))
}

// findClasses lists whatever is used or declared as a class, and works out the ancestors and members of each.
func (x *index) findClasses() error {
	for _, declared := range []string{query.OWL + "Class", query.RDFS + "Class"} {
		for _, e := range x.instances(x.iri(declared)) {
			x.classes = append(x.classes, e.far())
		}
	}
	for n := range x.terms.count() {
		if len(x.instances(n))+len(x.parents(n))+len(along(x.in.at(n), x.SubClassOf)) > 0 {
			x.classes = append(x.classes, n)
		}
	}
	slices.Sort(x.classes)
	x.classes = slices.Compact(x.classes)
	if err := x.closeHierarchy(); err != nil {
		return err
	}
	return x.implyMembers()
}

func (x *index) implyMembers() error {
	count := uint32(len(x.classes))
	var classes []uint32
	seen := newBitset(count)
	eachMember := func(visit func(class uint32, member id)) {
		for n := range x.terms.count() {
			classes = x.appendClasses(classes[:0], n, seen)
			for _, c := range classes {
				visit(c, n)
			}
		}
	}
	members := make([]int, count)
	eachMember(func(c uint32, _ id) { members[c]++ })
	implicit, total := newBitset(count), 0
	for c, n := range x.classes {
		if members[c] > len(x.instances(n)) {
			implicit.add(uint32(c))
			total += members[c]
		}
	}
	if total > maxImplied {
		return errDeepHierarchy
	}
	x.implied = gather(count, func(add func(uint32, edge)) {
		eachMember(func(c uint32, n id) {
			if implicit.has(c) {
				add(c, newEdge(x.Type, n))
			}
		})
	})
	return nil
}

func (x *index) closeHierarchy() error {
	count := uint32(len(x.classes))
	seen := newBitset(count)
	x.ancestors.starts = []uint32{0}
	var found []uint32
	for c := range count {
		found = append(found[:0], c)
		seen.add(c)
		for i := 0; i < len(found); i++ {
			for _, e := range x.parents(x.classes[found[i]]) {
				if parent := x.class(e.far()); !seen.has(parent) {
					seen.add(parent)
					found = append(found, parent)
				}
			}
		}
		for _, ancestor := range found {
			seen.remove(ancestor)
		}
		slices.Sort(found)
		if x.ancestors.items = append(x.ancestors.items, found...); len(x.ancestors.items) > maxAncestry {
			return errDeepHierarchy
		}
		x.ancestors.starts = append(x.ancestors.starts, uint32(len(x.ancestors.items)))
	}
	return nil
}
