package kb

import (
	"cmp"
	"slices"
	"strings"

	"karl/graph"
	"karl/query"
)

const (
	maxValueWords = 6 // a longer value of a relation is not a name
	maxRedirects  = 8 // in a chain
)

// namer finds the labels of a stretch of terms, and the names of its entities.
type namer struct {
	*index
	namings    []naming // by predicate
	classWords []string // by class
	ontology   bitset   // the terms that describe the graph
	values     bitset   // the literals that are more than their subject's name; all namers share it

	seen     bitset // for appendClasses
	classes  []uint32
	given    []givenName
	added    map[string]bool // the current entity's folded names
	found    nameIndex
	entities int
}

// givenName is a literal that names its subject.
type givenName struct {
	literal id
	role    role
	foreign bool
}

// findNames fills in the labels and the name index's entries, in order of prominence.
func (x *index) findNames() {
	count := x.terms.count()
	shared := namer{index: x, ontology: x.ontologyTerms(), values: newBitset(count)}
	for _, p := range x.predicates {
		shared.namings = append(shared.namings, namingOf(x.terms.at(p.term)))
	}
	for _, class := range x.classes {
		shared.classWords = append(shared.classWords, " "+graph.Words(x.terms.at(class)))
	}
	namers := slices.Repeat([]namer{shared}, int(count/stretch+1))
	eachTerm := func(visit func(*namer, id)) {
		inParallel(count, func(from, to id) {
			m := namers[from/stretch] // a copy, which shares no cache line with another core's
			m.seen, m.added = newBitset(uint32(len(x.classes))), map[string]bool{}
			for n := from; n < to; n++ {
				visit(&m, n)
			}
			m.seen, m.added = nil, nil
			namers[from/stretch] = m
		})
	}
	x.labels = allocate[id](int(count))
	eachTerm((*namer).chooseLabel)
	eachTerm((*namer).addNames)
	parts := make([]nameIndex, len(namers))
	for i, m := range namers {
		parts[i] = m.found
		x.Entities += m.entities
	}
	x.names.concat(parts)
}

func (m *namer) addNames(n id) {
	switch {
	case m.values.has(n):
		m.addValue(n)
	case m.isEntity(n):
		m.addEntity(n)
	}
}

// ontologyTerms returns the relations, the ontology itself, and the classes that are not objects of ordinary relations.
func (x *index) ontologyTerms() bitset {
	terms := newBitset(x.terms.count())
	numbers := x.predicateNumbers()
	for _, class := range x.classes {
		terms.add(class)
		if isMetaclass(x.terms.at(class)) {
			for _, e := range x.instances(class) {
				terms.add(e.far())
			}
		}
	}
	for _, class := range x.classes {
		if len(x.facts(class, true)) > 0 {
			terms.remove(class)
		}
	}
	for _, n := range x.declaredRelations(numbers.of(x.iri(query.RDFS+"domain")), numbers.of(x.iri(query.RDFS+"range"))) {
		terms.add(n)
	}
	for _, p := range x.predicates {
		terms.add(p.term)
	}
	return terms
}

// givenNames returns the literals that name a term, the best label first. The next call overwrites them.
func (m *namer) givenNames(n id) []givenName {
	m.given = m.given[:0]
	for p, edges := range runs(m.out.at(n), none) {
		r := m.namings[p].role
		if owner := m.namings[p].owner; owner != "" && m.isA(n, owner) {
			r = m.namings[p].ownRole
		}
		if r == isNoName {
			continue
		}
		for _, e := range edges {
			if t := m.terms.view(e.far()); t.Kind == query.KindLiteral && strings.TrimSpace(t.Value) != "" {
				m.given = append(m.given, givenName{e.far(), r, !isEnglish(t)})
			}
		}
	}
	rank := func(g givenName) int {
		if g.foreign || g.role > isTitle { // after any proper English name
			return int(isNoName + g.role)
		}
		return int(g.role)
	}
	slices.SortStableFunc(m.given, func(a, b givenName) int { return cmp.Compare(rank(a), rank(b)) })
	return m.given
}

// isA reports whether a term has a class whose name ends in the given words.
func (m *namer) isA(n id, words string) bool {
	m.classes = m.appendClasses(m.classes[:0], n, m.seen)
	return slices.ContainsFunc(m.classes, func(c uint32) bool {
		rest, ok := strings.CutSuffix(m.classWords[c], words)
		return ok && strings.HasSuffix(rest, " ")
	})
}

// chooseLabel sets a term's label, and notes which of its literals are values and not names.
func (m *namer) chooseLabel(n id) {
	m.labels[n] = none
	given := m.givenNames(n)
	if len(given) > 0 && (given[0].role <= isTitle || !m.terms.isIRI(n) || !isReadable(m.terms.at(n))) {
		m.labels[n] = given[0].literal
	}
	facts := m.facts(n, false)
	if len(facts) == 0 || m.ontology.has(n) {
		return
	}
	label := m.label(n)
	for _, e := range facts {
		if o := e.far(); m.terms.isLiteral(o) && !m.values.has(o) && !strings.EqualFold(m.terms.at(o), label) &&
			(!m.terms.isIRI(n) || m.namings[e.predicate()].role > isName) {
			m.values.addShared(o)
		}
	}
}

// isEntity reports whether a term is an IRI that a question can name.
func (m *namer) isEntity(n id) bool {
	if !m.terms.isIRI(n) || m.ontology.has(n) {
		return false
	}
	if iri := m.terms.at(n); strings.HasPrefix(iri, query.DBR) && strings.Contains(iri, "__") {
		return false // DBpedia's intermediate nodes, such as one post in a career
	}
	if m.target(n) != n && len(m.facts(n, false)) == 0 {
		return false
	}
	return m.degrees[n] > 0 || m.labels[n] != none || len(m.types(n)) > 0 || len(along(m.in.at(n), m.Redirects)) > 0
}

// target returns where a term's redirects lead: to itself when it has none, or when they do not end.
func (m *namer) target(n id) id {
	at := n
	for range maxRedirects + 1 {
		next := along(m.out.at(at), m.Redirects)
		if len(next) == 0 {
			return at
		}
		at = next[0].far()
	}
	return n
}

func (m *namer) addValue(n id) {
	if t := m.terms.view(n); len(t.Value) <= graph.MaxNameBytes && isEnglish(t) && graph.RangeOf(t) == graph.Texts &&
		t.Datatype != query.XSD+"boolean" {
		if folded := graph.Fold(t.Value); folded != "" && strings.Count(folded, " ") < maxValueWords {
			m.found.add(folded, entry{n, n, uint32(graph.Exact)})
		}
	}
}

func (m *namer) addEntity(n id) {
	if len(m.added) > 8 {
		m.added = map[string]bool{} // clearing takes as long as the map has ever been
	}
	clear(m.added)
	label := m.label(n)
	m.addName(n, n, label, graph.Exact)
	if m.labels[n] == none {
		m.addName(n, n, graph.Words(m.terms.at(n)), graph.Exact)
	}
	given := m.givenNames(n)
	named := len(given) > 0 && given[0].role <= isName
	for _, g := range given {
		if g.literal != m.labels[n] && (g.role != isTitle && g.role != isOtherName || !named && m.labels[n] != none) {
			m.addName(n, g.literal, m.terms.at(g.literal), graph.Alias)
		}
	}
	if (!named || given[0].foreign) && m.labels[n] != none && isReadable(m.terms.at(n)) {
		m.addName(n, n, graph.Words(m.terms.at(n)), graph.Alias)
	}
	if len(along(m.out.at(n), m.Redirects)) == 0 {
		m.addRedirects(n, n, maxRedirects)
	}
	for _, short := range graph.Shorten(label) {
		m.addName(n, n, short, graph.Shortened)
	}
	if len(m.added) > 0 {
		m.entities++
	}
}

// addRedirects names an entity after whatever redirects to one of its pages.
func (m *namer) addRedirects(entity, page id, depth int) {
	for _, e := range along(m.in.at(page), m.Redirects) {
		if from := e.far(); depth > 0 && along(m.out.at(from), m.Redirects)[0].far() == page {
			m.addName(entity, from, m.label(from), graph.Alias)
			m.addRedirects(entity, from, depth-1)
		}
	}
}

func (m *namer) addName(entity, source id, text string, match graph.Match) {
	if len(text) > graph.MaxNameBytes {
		return
	}
	if folded := graph.Fold(text); folded != "" && !m.added[folded] {
		m.added[folded] = true
		m.found.add(folded, entry{entity, source, uint32(match)})
	}
}
