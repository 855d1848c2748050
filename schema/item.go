package schema

import (
	"slices"
	"strings"

	"karl/graph"
	"karl/internal/nn"
	"karl/query"
)

// Item is a relation or a class. The one with no IRI stands for whatever the graph has no word for.
type Item struct {
	graph.Relation // a class has only the IRI, the label and the count

	Known string     // the IRI that the model knows it by: its own, or the one that it had before a rename
	Unit  graph.Unit // a relation's, which its Label no longer names
	// Amount, if set, says that the relation's values only stand for numbers, as a price does, and leads to those.
	Amount   *Item
	Parents  []string // a class's
	Implicit bool     // as in graph.Class
	Stems    []string

	synonym []string  // the stems of its new label, where Stems are those of the one before a rename
	words   string    // the label as it is embedded
	key     []float32 // meaning, wording, traits
	depth   int       // a class's number of ancestors
}

// Traits is the number of features that follow the two vectors in an item's key.
const Traits = 8

func newItem(r graph.Relation) *Item {
	item := &Item{Relation: r, Known: r.IRI}
	if r.Values != graph.Dates {
		item.Label, item.Unit = graph.SplitUnit(r.Label)
	}
	item.words, item.Stems = graph.SplitWords(item.Label), graph.Stems(graph.SplitWords(item.Label))
	return item
}

func (item *Item) setKey(vectors []float32) {
	item.key = slices.Concat(vectors, nn.Flags(
		item.Values == graph.Entities, item.Values == graph.Numbers, item.Values == graph.Dates,
		item.Values == graph.Texts, item.Unit.Symbol != "", strings.HasPrefix(item.Known, query.DBP),
		strings.Contains(strings.TrimPrefix(item.Known, query.DBO), "/") && strings.HasPrefix(item.Known, query.DBO),
		item.IRI == "",
	))
}

// Meaning is BERT's embedding of the label.
func (item *Item) Meaning() []float32 { return item.key[:(len(item.key)-Traits)/2] }

// Traits says what kind of item it is.
func (item *Item) Traits() []float32 { return item.key[len(item.key)-Traits:] }

// Similarity is the cosine between the meanings of two items.
func (item *Item) Similarity(other *Item) float32 { return dot(item.Meaning(), other.Meaning()) }

// Twins reports whether two items have the same name, as dbo:director and dbp:directors do.
func (item *Item) Twins(other *Item) bool {
	return item == other || TwinName(item.Known) == TwinName(other.Known)
}

// TwinName returns the name that an IRI shares with its twins.
func TwinName(iri string) string {
	return strings.TrimSuffix(strings.ToLower(iri[strings.LastIndexAny(iri, "/#:")+1:]), "s")
}

// Covered returns the share of the label's stems that are among the given ones.
func (item *Item) Covered(stems []string) float32 {
	return max(covered(item.Stems, stems), covered(item.synonym, stems))
}

func covered(label, stems []string) float32 {
	var n float32
	for _, stem := range label {
		n += nn.Flag(slices.Contains(stems, stem))
	}
	return n / float32(max(len(label), 1))
}
