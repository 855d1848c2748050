package answer

import "karl/graph"

// Hop is one step of the path that GFC walked.
type Hop struct {
	From      graph.Value   // on the first hop from a name in the question, its entity; else the zero Value
	Relations []HopRelation // the one that was followed, then a few others by score
	Words     []HopWord     // the words that the hop attended to most, in the question's order
	Entities  []HopEntity   // a few of those that it reached, the highest score first
	Reached   int           // how many it reached, within the bound on the frontier
}

// HopRelation is a relation with its score, from 0 to 1, on one hop.
type HopRelation struct {
	IRI, Label string
	Inverse    bool // from object to subject
	Score      float64
}

// HopWord is a word of the question with its share of a hop's attention.
type HopWord struct {
	Start, End int // byte offsets in Answer.Question
	Weight     float64
}

// HopEntity is a value with its score, from 0 to 1, after a hop.
type HopEntity struct {
	graph.Value
	Score float64
}
