package synth

import (
	"regexp"
	"slices"

	"karl/graph"
	"karl/query"
)

// link is a relation as people think of it, which the graph may store backwards or behind an intermediate node.
type link struct {
	graph.Relation
	entry          // its wording is nil where the lexicon has none
	plain *wording // from the label alone
	unit  graph.Unit
	code  bool          // its numbers are names, which nobody compares
	share float64       // how often to ask about it, from how much it is used
	pool  []graph.Value // some of its subjects
	known []*node       // the subjects met so far that much else refers to
}

var codeLabel = regexp.MustCompile(`(?i)\b(code|id|identifier|number|no|zone|isbn|issn|oclc|omim|pubchem|entrezgene|offset|year)$`)

// edge is a link as seen from one end.
type edge struct {
	*link
	inverse bool // seen from the object
}

func (e edge) back() edge { return edge{e.link, !e.inverse} }

// undoes reports whether e goes back along the other edge, or along one that means the same.
func (e edge) undoes(other edge) bool {
	return other.link != nil && e.inverse != other.inverse && (e.link == other.link || e.wording != nil && e.wording == other.wording)
}

// patterns returns the triple patterns that lead from one term to another along the edge.
func (e edge) patterns(from, to query.Term) []query.Pattern {
	if e.inverse != e.flipped {
		from, to = to, from
	}
	if e.via == "" {
		return []query.Pattern{{S: from, P: query.IRI(e.IRI), O: to}}
	}
	between := query.Var("via_" + either(e.inverse, from, to).Value)
	if !either(e.inverse, from, to).IsVar() {
		between = query.Var("via_" + either(e.inverse, to, from).Value)
	}
	steps := []query.Pattern{{S: from, P: query.IRI(e.via), O: between}, {S: between, P: query.IRI(e.IRI), O: to}}
	if e.inverse {
		slices.Reverse(steps)
	}
	return steps
}
