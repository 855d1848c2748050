package graph

import "karl/query"

// MaxMatches is the most entities that Lookup returns for one name.
const MaxMatches = 12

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
	Classes []string // a few of its classes, the most specific first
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
