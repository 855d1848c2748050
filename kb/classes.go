package kb

import (
	"cmp"
	"fmt"
	"slices"

	"karl/query"
)

// maxAncestry bounds the pairs of a class and one of its ancestors, which grow as the square of a hierarchy's depth.
const maxAncestry = 50_000_000

type classFacts struct {
	members uint32 // through subclasses too
	direct  uint32 // typed with the class itself
	listed  uint32 // its place in Schema.Classes, or none
}

// implicit reports whether some members are typed only with a subclass.
func (f classFacts) implicit() bool { return f.members > f.direct }

// class returns a term's number as a class, or none.
func (x *index) class(n id) uint32 {
	if c, ok := slices.BinarySearch(x.classes, n); ok {
		return uint32(c)
	}
	return none
}

// instances returns the rdf:type edges that a term is the object of.
func (x *index) instances(class id) []edge { return along(x.edges(class, true), x.Type) }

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

// bySpecificity orders a class before its superclasses, and a small class before a large one.
func (x *index) bySpecificity(a, b uint32) int {
	return cmp.Or(cmp.Compare(x.classFacts[a].members, x.classFacts[b].members),
		cmp.Compare(len(x.ancestors.at(b)), len(x.ancestors.at(a))), cmp.Compare(a, b))
}

// findClasses lists whatever is used or declared as a class, closes the hierarchy, and counts the members.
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
	x.classFacts = make([]classFacts, len(x.classes))
	for c, n := range x.classes {
		x.classFacts[c] = classFacts{direct: uint32(len(x.instances(n))), listed: none}
	}
	var classes []uint32
	seen := newBitset(uint32(len(x.classes)))
	for n := range x.terms.count() {
		classes = x.appendClasses(classes[:0], n, seen)
		for _, c := range classes {
			x.classFacts[c].members++
		}
	}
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
			return fmt.Errorf("the class hierarchy is too deep: over %d pairs of a class and an ancestor", maxAncestry)
		}
		x.ancestors.starts = append(x.ancestors.starts, uint32(len(x.ancestors.items)))
	}
	x.descendants = gather(count, func(add func(uint32, uint32)) {
		for c := range count {
			for _, ancestor := range x.ancestors.at(c) {
				add(ancestor, c)
			}
		}
	})
	return nil
}
