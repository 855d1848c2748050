// Package nl2sparql is KARL: a BERT-fused encoder and decoder that write a question's query.
//
// The decoder writes a query as a program of actions on one current set. "Which films by Nolan last over 2 hours?" is
//
//	Start(Christopher Nolan) Hop(director, backwards) Class(film) Measure(runtime) Above(2 hours) Select
//
// An action's operator comes from a small vocabulary, and its argument is pointed at.
package nl2sparql

import (
	"karl/linker"
	"karl/query"
	"karl/schema"
)

// Op is an action's operator. Stored models depend on the order.
type Op uint8

// The operators, by the kind of their argument.
const (
	Begin Op = iota // only ever the decoder's first input

	// No argument.
	Select
	Count
	Ask
	OffTopic
	Foreign
	Highest // order by the last Measure or Tally
	Lowest

	// An entity.
	Start   // the set is this entity
	Or      // and this one
	With    // keep what the next Via links to it
	Without // keep what the next Via does not link to it
	Except  // drop it
	Exceeds // keep what measures more than it does
	Trails  // keep what measures less

	// A quantity, to compare the last Measure or Tally with.
	Above
	Below
	AtLeast
	AtMost
	Equal
	Top // keep so many of the ordered set
	Nth // keep the one at that place

	// A relation.
	Hop     // the set becomes the values of the relation
	Via     // completes With and Without
	Has     // keep what has the relation
	Lacks   // keep what does not
	Measure // take its value, for the next action
	Tally   // count its values, for the next action

	// A class: keep its members, or start with all of them.
	Class

	opCount = int(iota)
)

func (op Op) ends() bool          { return Select <= op && op <= Foreign }
func (op Op) takesEntity() bool   { return Start <= op && op <= Trails }
func (op Op) takesQuantity() bool { return Above <= op && op <= Nth }
func (op Op) takesRelation() bool { return Hop <= op && op <= Tally }

// comparisons gives the operators that compare their SPARQL spelling.
var comparisons = map[Op]query.Op{
	Above: query.Gt, Below: query.Lt, AtLeast: query.Ge, AtMost: query.Le, Equal: query.Eq,
	Exceeds: query.Gt, Trails: query.Lt,
}

// Action is one step of a program.
type Action struct {
	Op        Op
	Candidate *linker.Candidate // an entity or a quantity: an element of the question's Candidates
	Item      *schema.Item      // a relation or a class
	Inverse   bool              // the current set is the relation's object

	// A Loose Class also keeps what the graph gives no type that speaks against it. Rivals are the types that do.
	Loose  bool
	Rivals []*schema.Item
}
