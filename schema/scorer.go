package schema

import (
	"karl/internal/nn"
	"karl/internal/torch"
)

const offsetWidth = 48

// Scorer points at the items of a table. An item's score has three parts: what the model's state makes of its label;
// how like its label is to the words that the state attends to, which holds on any graph; and a learned offset, which
// only the items seen in training have.
type Scorer struct {
	focus, query, offsetQuery nn.Linear
	sharpness                 torch.Tensor // [2, 1], of the likeness in meaning and in wording
	offsets                   nn.Embedding
	familiar                  map[string]int // rows of offsets
	ways                      int
}

// Words is a question's tokens, once for each state that points, or once for them all.
type Words struct {
	States  torch.Tensor // [rows, length, width], the model's own
	Vectors torch.Tensor // [rows, length, 2·BERT's width], in the space of the labels' meanings and wordings
	Mask    torch.Tensor // [rows, 1, length]
}

// NewScorer makes a scorer. Ways is 2 where an item can be followed in either direction, and else 1.
func NewScorer(b nn.Builder, width, encoderWidth, ways int, familiar []string) *Scorer {
	s := &Scorer{
		focus:       nn.NewLinear(b.In("focus"), width, width),
		query:       nn.NewLinear(b.In("query"), width, ways*(2*encoderWidth+Traits)),
		offsetQuery: nn.NewLinear(b.In("offset_query"), width, ways*offsetWidth),
		sharpness:   b.Weight("sharpness", 1, 0, 2, 1),
		offsets:     nn.NewEmbedding(b.In("offsets"), max(len(familiar), 1), offsetWidth, 0.02),
		familiar:    map[string]int{}, ways: ways,
	}
	for i, iri := range familiar {
		s.familiar[iri] = i
	}
	return s
}

// Attention returns each word's share in what the states h compare labels with, by row and then by word.
func (sc *Scorer) Attention(h torch.Tensor, words Words) torch.Tensor {
	focus := sc.focus.Forward(h).Reshape(words.States.Shape()[0], -1, h.Shape()[1])
	return focus.MatMul(words.States.Transpose(1, 2)).Scale(0.1).Add(words.Mask).Softmax()
}

// Forward scores a table for each state in h, [rows, width]. It returns [rows, ways·columns], the forward way first.
func (sc *Scorer) Forward(h torch.Tensor, words Words, table *Table, noise *nn.Noise) torch.Tensor {
	s, rows := h.Scope(), h.Shape()[0]
	attended := sc.Attention(h, words).MatMul(words.Vectors).Reshape(rows, 2, -1).Unit().Mul(sc.sharpness).Scale(10)
	likeness := attended.Reshape(rows, 1, -1).Cat(2, s.Zeros(rows, 1, Traits))
	query := sc.query.Forward(h).Reshape(rows, sc.ways, -1).Scale(2).Add(likeness) // [rows, ways, key]

	// Training often goes without the offsets, as a new graph will.
	var offsets torch.Tensor // [familiar items and one for the others, rows·ways]
	if !noise.Chance(0.25) {
		offsetQuery := sc.offsetQuery.Forward(h).Reshape(-1, offsetWidth).Scale(2)
		offsets = offsetQuery.Linear(sc.offsets.Weight, torch.Tensor{}).Transpose(0, 1).Cat(0, s.Zeros(1, rows*sc.ways))
	}
	return sc.score(query.Reshape(rows*sc.ways, -1), offsets, table).Reshape(rows, -1)
}

func (sc *Scorer) score(query, offsets torch.Tensor, table *Table) torch.Tensor {
	scores := query.Linear(table.ownKeys(query.Scope()), torch.Tensor{}) // [rows·ways, items]
	if !offsets.IsZero() {
		scores = scores.Add(offsets.Rows(sc.offsetRows(table)).Transpose(0, 1))
	}
	if table.base == nil {
		return scores
	}
	return sc.score(query, offsets, table.base).Cat(1, scores)
}

// offsetRows returns the row of offsets for each of table.Items. It is the one past the last for an unfamiliar item.
func (sc *Scorer) offsetRows(table *Table) []int {
	if rows, ok := table.offsetRows.Load(sc); ok {
		return rows.([]int)
	}
	rows, none := make([]int, len(table.Items)), sc.offsets.Weight.Shape()[0]
	for column, item := range table.Items {
		row, ok := sc.familiar[item.Known]
		if !ok {
			row = none
		}
		rows[column] = row
	}
	table.offsetRows.Store(sc, rows)
	return rows
}
