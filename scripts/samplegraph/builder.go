package main

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/knakk/rdf"

	"karl/graph"
	"karl/query"
)

const altLabel = "http://www.w3.org/2004/02/skos/core#altLabel"

// builder collects the graph's triples.
type builder struct {
	fixes fixes
	lines map[string]bool
	taken map[string]bool // the entities' labels, folded
}

func newBuilder() *builder {
	return &builder{newFixes(), map[string]bool{}, map[string]bool{}}
}

// must returns a term that the pinned sources are known to give without error.
func must[T any](term T, err error) T {
	if err != nil {
		panic(err)
	}
	return term
}

func iri(text string) rdf.IRI { return must(rdf.NewIRI(text)) }

func english(text string) rdf.Literal { return must(rdf.NewLangLiteral(text, "en")) }

func typed(text, datatype string) rdf.Literal {
	return rdf.NewTypedLiteral(text, iri(query.XSD+datatype))
}

func double(n float64) rdf.Literal { return typed(strconv.FormatFloat(n, 'f', 1, 64), "double") }

// resource returns the IRI that DBpedia would give the page with this title.
func resource(label string) rdf.IRI {
	return iri(query.DBR + strings.NewReplacer(" ", "_", "?", "%3F", "%", "%25", `"`, "%22", "`", "%60").Replace(label))
}

func (b *builder) add(subject rdf.IRI, predicate string, object rdf.Object) {
	b.lines[rdf.Triple{Subj: subject, Pred: iri(predicate), Obj: object}.Serialize(rdf.NTriples)] = true
}

// entity gives a resource its label and its class, with the superclasses as DBpedia does.
func (b *builder) entity(label, class string) rdf.IRI {
	subject := resource(label)
	b.taken[graph.Fold(label)] = true
	b.add(subject, query.Label, english(label))
	for ; class != ""; class = superclasses[class] {
		b.add(subject, query.Type, iri(query.DBO+class))
	}
	return subject
}

// alias gives the entity with this label other names.
func (b *builder) alias(label string, names ...string) {
	for _, name := range names {
		if graph.Fold(name) != graph.Fold(label) {
			b.add(resource(label), altLabel, english(name))
		}
	}
}

func (b *builder) population(subject rdf.IRI, n int) {
	if n > 0 {
		b.add(subject, query.DBO+"populationTotal", typed(strconv.Itoa(n), "nonNegativeInteger"))
	}
}

func (b *builder) nTriples() []byte {
	return []byte(strings.Join(slices.Sorted(maps.Keys(b.lines)), ""))
}
