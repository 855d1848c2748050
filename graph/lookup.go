package graph

import "karl/query"

// The limits of Lookup.
const (
	MaxMatches   = 12  // entities for one name
	MaxNameBytes = 300 // a longer text is not a name
	MaxClasses   = 4   // for one entity
)

// Name is a piece of a question that may name an entity.
type Name struct {
	Text string // as the user typed it
	// Loose also asks for Partial and Misspelt matches, which cost more.
	Loose bool
}

// Entity is something that a name may mean.
type Entity struct {
	// Term is an IRI or, for a short text that is the value of a relation ("Toulouse" in an address), that literal.
	Term    query.Term
	Label   string   // its own name, to show
	Name    string   // the name that matched: Label, another label, or a redirect's
	Match   Match    // how Name matched
	Degree  int      // its prominence: the triples with an Answerable relation that it takes part in; may be capped
	Classes []string // up to MaxClasses of its classes, the most specific first
}

// Match is a kind of match between a name and an entity. Texts are compared after Fold.
type Match uint8

// The kinds of match, closest first.
const (
	Exact     Match = iota // the entity's label
	Alias                  // another name: a redirect, an alternative label, a demonym, a nickname
	Shortened              // the label without its qualifier or article: see Shorten
	Partial                // a label that has the name's words and others: a surname, a middle name left out
	Misspelt               // a label that matches after one or two typos are mended, or that lacks one of the words
)

// ShareRoom cuts groups of matches to MaxMatches in all. The groups take turns, so that none crowds out another.
func ShareRoom[T any](groups [][]T) {
	room, left := make([]int, len(groups)), MaxMatches
	for turn := range MaxMatches {
		for i, group := range groups {
			if left > 0 && turn < len(group) {
				room[i]++
				left--
			}
		}
	}
	for i := range groups {
		groups[i] = groups[i][:room[i]]
	}
}
