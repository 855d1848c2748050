// Package graph is the one interface through which karl reads a knowledge graph, local or remote.
package graph

import (
	"context"
	"errors"

	"karl/query"
)

// Graph is a knowledge graph. Its calls take batches, so that a remote graph costs one round trip for each.
// It is safe for concurrent use, and callers do not modify what it returns.
//
// Every method returns the context's error once that is done, and an error that wraps ErrUnavailable when the graph
// cannot be reached. A failure is never reported as an empty result.
type Graph interface {
	// Schema returns the relations and classes to answer with. Repeated calls are cheap.
	Schema(ctx context.Context) (*Schema, error)

	// Lookup returns, for each name, at most MaxMatches entities: the closest kind of match first and, within a kind,
	// the most prominent. Redirects are already followed.
	Lookup(ctx context.Context, names []Name) ([][]Entity, error)

	// Relations returns, for each probe, what its focus is connected to. The work for one probe is bounded.
	Relations(ctx context.Context, probes []Probe) ([]Profile, error)

	// Run evaluates a query. The error wraps ErrTooCostly when that would take too much time or memory.
	Run(ctx context.Context, q *query.Query) (*Result, error)
}

// The failures that callers tell apart.
var (
	ErrUnavailable = errors.New("the graph cannot be reached")
	ErrTooCostly   = errors.New("the query is too costly to run")
)

// MaxRows is the most values that Run returns.
const MaxRows = 10_000

// Result is the outcome of a query.
type Result struct {
	// Values are a Select's distinct values, in order. A Count gives one xsd:integer, and an Ask one xsd:boolean,
	// "true" or "false".
	Values []Value
	// Partial says that there are more values than these.
	Partial bool
}

// Value is a term with the name to show for it.
type Value struct {
	Term  query.Term
	Label string // an entity's English name, or else one made from its IRI; a literal's lexical form
}
