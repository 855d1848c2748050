package kb

import (
	"cmp"
	"slices"
	"strings"

	"karl/graph"
	"karl/query"
)

// describe works out the schema. It needs the classes and the labels.
func (x *index) describe() {
	numbers := x.predicateNumbers()
	domain, rangeOf := numbers.of(x.iri(query.RDFS+"domain")), numbers.of(x.iri(query.RDFS+"range"))
	relation := func(n id) graph.Relation {
		return graph.Relation{
			IRI: x.terms.at(n), Label: x.schemaLabel(n), Domain: x.declared(n, domain), Range: x.declared(n, rangeOf),
		}
	}
	for p, kinds := range x.objectKinds() {
		r := relation(x.predicates[p].term)
		r.Count, r.Values = int(x.predicates[p].triples), graph.Range(slices.Index(kinds[:], slices.Max(kinds[:])))
		x.Schema.Relations = append(x.Schema.Relations, r)
	}
	datatypeProperty := newEdge(x.Type, x.iri(query.OWL+"DatatypeProperty"))
	for _, n := range x.declaredRelations(domain, rangeOf) {
		if numbers.of(n) == none && x.answerable(n) {
			r := relation(n)
			r.Values = graph.DeclaredRange(r.Range, contains(x.types(n), datatypeProperty))
			x.Schema.Relations = append(x.Schema.Relations, r)
		}
	}
	x.describeClasses()
}

func (x *index) answerable(n id) bool { return x.terms.isIRI(n) && graph.Answerable(x.terms.at(n)) }

// schemaLabel returns the English label of a relation or a class, or else the words of its IRI.
func (x *index) schemaLabel(n id) string {
	if label := x.labels[n]; label != none && isEnglish(x.terms.view(label)) {
		return x.terms.at(label)
	}
	return graph.Words(x.terms.at(n))
}

// declared returns the first IRI that a term has for a predicate, or "".
func (x *index) declared(n id, predicate uint32) string {
	for _, e := range along(x.out.at(n), predicate) {
		if x.terms.isIRI(e.far()) {
			return x.terms.at(e.far())
		}
	}
	return ""
}

// objectKinds counts the objects of each Answerable predicate by their graph.Range.
func (x *index) objectKinds() [][graph.Texts + 1]int {
	kinds := make([][graph.Texts + 1]int, x.Answerable)
	for n := range x.terms.count() {
		if facts := x.facts(n, true); len(facts) > 0 {
			kind := graph.RangeOf(x.terms.view(n))
			for p, edges := range runs(facts, x.Answerable) {
				kinds[p][kind] += len(edges)
			}
		}
	}
	return kinds
}

// declaredRelations returns the terms that are typed as properties or that have one of the given predicates, sorted.
func (x *index) declaredRelations(predicates ...uint32) []id {
	var found []id
	for _, class := range x.classes {
		if iri := x.terms.at(class); isMetaclass(iri) && strings.HasSuffix(iri, "Property") {
			for _, e := range x.instances(class) {
				found = append(found, e.far())
			}
		}
	}
	for _, p := range predicates {
		if p != none {
			found = append(found, x.subjects.at(p)...)
		}
	}
	slices.Sort(found)
	return slices.Compact(found)
}

// isMetaclass reports whether the members of a class are parts of an ontology.
func isMetaclass(iri string) bool {
	if iri == query.OWL+"Thing" || iri == query.OWL+"NamedIndividual" || iri == query.RDFS+"Resource" {
		return false
	}
	return strings.HasPrefix(iri, query.OWL) || strings.HasPrefix(iri, query.RDFS) || iri == query.RDF+"Property"
}

func (x *index) describeClasses() {
	for c, n := range x.classes {
		x.listed = append(x.listed, none)
		if !x.answerable(n) {
			continue
		}
		class := graph.Class{
			IRI: x.terms.at(n), Label: x.schemaLabel(n), Count: len(x.members(n)), Implicit: len(x.implied.at(uint32(c))) > 0,
		}
		for _, e := range x.parents(n) {
			if e.far() != n && x.answerable(e.far()) {
				class.Parents = append(class.Parents, x.terms.at(e.far()))
			}
		}
		x.Schema.Classes = append(x.Schema.Classes, class)
	}
	slices.SortFunc(x.Schema.Classes, func(a, b graph.Class) int {
		return cmp.Or(b.Count-a.Count, strings.Compare(a.IRI, b.IRI))
	})
	for i, class := range x.Schema.Classes {
		x.listed[x.class(x.iri(class.IRI))] = uint32(i)
	}
}
