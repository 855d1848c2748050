package graph

import "karl/query"

// MaxSample is the most values of a probe's focus that are examined.
const MaxSample = 200

// Probe asks what a partial query can go on with.
type Probe struct {
	Where query.Group // empty when Focus is a constant
	Focus query.Term  // a variable of Where, or a constant
	// Other, when set, is a constant, and the probe asks only for the edges between any value of Focus and Other.
	// These are sought among all of the values, not only a sample, and the profile has nothing but Edges.
	Other query.Term
}

// Profile describes the distinct values of a probe's focus: all of them, or an even sample of MaxSample.
type Profile struct {
	Size    int  // how many values were examined; 0 when Where has no solution
	Sampled bool // there may be more values than Size
	Edges   []Edge
	Classes []Membership // superclasses included; only classes that Answerable accepts
	Typed   int          // how many of the examined values have any such class
}

// Edge is an Answerable relation that some values of the focus have.
type Edge struct {
	Relation string
	Inverse  bool // the focus is the object
	Count    int  // how many of the examined values have it
}

// Membership is a class that some values of the focus have.
type Membership struct {
	Class string
	Count int
}
