package answer

import (
	"cmp"
	"slices"

	"karl/gfc"
	"karl/graph"
	"karl/internal/bert"
	"karl/linker"
)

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

// shownWords is the most words that a hop is said to attend to.
const shownWords = 3

// pathOf returns GFC's chains as users see them. A branch ends where it joins the first chain.
func pathOf(q *linker.Question, chains []*gfc.Chain) []Hop {
	var path []Hop
	for i, c := range chains {
		links := c.Links
		if i > 0 {
			links = links[:1]
		}
		for _, link := range links {
			path = append(path, hopOf(q, link))
		}
		path[len(path)-len(links)].From = graph.Value{Term: c.Topic.Term, Label: c.Topic.Label}
	}
	return path
}

func hopOf(q *linker.Question, link gfc.Link) Hop {
	hop := Hop{Reached: link.Reached, Words: attendedWords(q.Tokens, link.Attention)}
	for i, c := range append([]gfc.Choice{link.Choice}, link.Best...) {
		if i == 0 || c != link.Choice && c.IRI != "" {
			hop.Relations = append(hop.Relations, HopRelation{c.IRI, c.Label, c.Inverse, float64(c.Score)})
		}
	}
	for _, e := range link.Entities {
		hop.Entities = append(hop.Entities, HopEntity{e.Value, float64(e.Score)})
	}
	return hop
}

// attendedWords sums a hop's attention by word, and keeps the words with more than an even share.
func attendedWords(tokens []bert.Token, attention []float32) []HopWord {
	var words []HopWord
	for i := 1; i < len(tokens)-1; i++ {
		if !tokens[i].Continues || words == nil {
			words = append(words, HopWord{Start: tokens[i].Start})
		}
		word := &words[len(words)-1]
		word.End, word.Weight = tokens[i].End, word.Weight+float64(attention[i])
	}
	slices.SortStableFunc(words, func(a, b HopWord) int { return cmp.Compare(b.Weight, a.Weight) })
	kept := min(len(words), 1)
	for kept < min(len(words), shownWords) && words[kept].Weight > 1/float64(len(words)) {
		kept++
	}
	slices.SortFunc(words[:kept], func(a, b HopWord) int { return a.Start - b.Start })
	return words[:kept]
}
