package kb

import (
	"context"
	"slices"
	"strings"

	"karl/graph"
)

// The groups of match that share Lookup's room are the kinds of graph.Match and the literals.
const (
	literalGroup = int(graph.Misspelt) + 1
	groups       = literalGroup + 1
)

// groupOrder is the order of the groups in a result. Literals match exactly, and follow the IRIs that do.
var groupOrder = [groups]int{
	int(graph.Exact), literalGroup, int(graph.Alias), int(graph.Shortened), int(graph.Partial), int(graph.Misspelt),
}

const maxLiterals = 3 // for one name; the rest are rare spellings

// Lookup implements graph.Graph.
func (k *KB) Lookup(ctx context.Context, names []graph.Name) ([][]graph.Entity, error) {
	return batch(ctx, k, names, func(name graph.Name) ([]graph.Entity, error) { return k.lookup(name), nil })
}

// matches holds, for each group, the best names that match, with no entity twice.
type matches struct {
	*index
	groups   [groups][]uint32
	entities []id
}

// offer adds a name to a group, unless that is full or the entity has matched. It reports whether there is more room.
func (m *matches) offer(group int, name uint32) bool {
	if entity := m.names.entries[name].entity; len(m.groups[group]) < graph.MaxMatches && !slices.Contains(m.entities, entity) {
		m.groups[group], m.entities = append(m.groups[group], name), append(m.entities, entity)
	}
	return len(m.groups[group]) < graph.MaxMatches
}

func (k *KB) lookup(name graph.Name) []graph.Entity {
	if len(name.Text) > graph.MaxNameBytes {
		return nil
	}
	text := graph.Fold(name.Text)
	if text == "" {
		return nil
	}
	m := matches{index: &k.index}
	group := func(n uint32) int { return k.names.entries[n].group(&k.terms) }
	for equal := k.names.equal(text); len(equal) > 0; {
		g := group(equal[0])
		same := span(equal, func(uint32) bool { return false }, func(n uint32) bool { return group(n) == g })
		equal = equal[len(same):]
		if g == literalGroup {
			same = same[:min(len(same), maxLiterals)]
		}
		for _, n := range same {
			if !m.offer(g, n) {
				break
			}
		}
	}
	if name.Loose {
		words := strings.Split(text, " ")
		m.findPartial(words)
		m.findMisspelt(text, words)
	}
	var ordered [groups][]uint32
	for i, g := range groupOrder {
		ordered[i] = m.groups[g]
	}
	graph.ShareRoom(ordered[:])
	var entities []graph.Entity
	for i, g := range groupOrder {
		match := graph.Match(g)
		if g == literalGroup {
			match = graph.Exact
		}
		for _, n := range ordered[i] {
			entities = append(entities, k.entity(n, match))
		}
	}
	return entities
}

// entity describes what a name means.
func (k *KB) entity(name uint32, match graph.Match) graph.Entity {
	e := k.names.entries[name]
	entity := graph.Entity{
		Term: k.terms.term(e.entity), Label: strings.Clone(k.label(e.entity)), Match: match, Degree: int(k.degrees[e.entity]),
	}
	entity.Name = entity.Label
	if e.source != e.entity {
		entity.Name = strings.Clone(k.label(e.source))
	}
	s := k.scratch.Get().(*scratch)
	defer k.scratch.Put(s)
	s.classes = k.appendClasses(s.classes[:0], e.entity, s.seenClasses)
	slices.SortFunc(s.classes, k.bySpecificity)
	for _, c := range s.classes {
		if listed := k.listed[c]; listed != none && len(entity.Classes) < graph.MaxClasses {
			entity.Classes = append(entity.Classes, k.header.Schema.Classes[listed].IRI)
		}
	}
	return entity
}

// maxPartialSteps bounds the search for labels that have several common words.
const maxPartialSteps = 20_000

// findPartial offers the labels that have all of the words, the most prominent first.
func (m *matches) findPartial(words []string) {
	postings := make([][]uint32, len(words))
	for i, text := range words {
		w := m.names.words.find(text, 0)
		if w == none {
			return
		}
		postings[i] = m.names.postings.at(w)
	}
	slices.SortFunc(postings, func(a, b []uint32) int { return len(a) - len(b) })
next:
	for _, name := range postings[0][:min(len(postings[0]), maxPartialSteps)] {
		for i := 1; i < len(postings); i++ {
			if postings[i] = postings[i][gallop(postings[i], name):]; len(postings[i]) == 0 || postings[i][0] != name {
				continue next
			}
		}
		if m.names.entries[name].match == uint32(graph.Exact) && !m.offer(int(graph.Partial), name) {
			return
		}
	}
}
