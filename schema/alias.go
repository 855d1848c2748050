package schema

import (
	"maps"
	"slices"
	"strings"

	"karl/graph"
)

// Alias is what a model knows a renamed relation or class as.
type Alias struct {
	Former []string // its earlier IRIs, the oldest first
	Label  string   // the first label that it had; empty where all were mere ids
}

// Rename carries what a model knows of a relation or a class over to its new IRI. It must not be called once the
// labels are in use.
func (l *Labels) Rename(from, label, to string) {
	alias := l.aliases[from]
	if alias.Label == "" && !opaque(from, label) {
		alias.Label = label
	}
	alias.Former = append(slices.Clone(alias.Former), from)
	delete(l.aliases, from)
	if alias.Former[0] != to {
		l.aliases[to] = alias
	}
}

// Aliases returns those that Rename has made, by their present IRIs.
func (l *Labels) Aliases() map[string]Alias { return maps.Clone(l.aliases) }

// opaque reports whether a label only spells an id, as "p17" does.
func opaque(iri, label string) bool {
	return label == graph.Words(iri) && strings.ContainsAny(label, "0123456789")
}

// known returns the IRI that a model knows a relation or a class by.
func (l *Labels) known(iri string) string {
	if former := l.aliases[iri].Former; len(former) > 0 {
		return former[0]
	}
	return iri
}

// superseded returns the former IRIs of a schema's relations and classes.
func (l *Labels) superseded(s *graph.Schema) map[string]bool {
	former := map[string]bool{}
	note := func(iri string) {
		for _, was := range l.aliases[iri].Former {
			former[was] = true
		}
	}
	for _, r := range s.Relations {
		note(r.IRI)
	}
	for _, c := range s.Classes {
		note(c.IRI)
	}
	return former
}

// item makes an item. One that was renamed is scored as it was before, and the words of its new label count too.
func (l *Labels) item(r graph.Relation) *Item {
	item, was := newItem(r), r
	was.IRI, was.Label = l.known(r.IRI), l.aliases[r.IRI].Label
	if item.Known = was.IRI; was.Label == "" {
		return item
	}
	former := newItem(was)
	if former.IRI = r.IRI; !opaque(r.IRI, r.Label) {
		former.Label, former.synonym = item.Label, item.Stems
	}
	return former
}
