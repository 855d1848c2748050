package nl2sparql

import (
	"slices"

	"karl/internal/nn"
	"karl/internal/torch"
	"karl/schema"
)

// choice is a point in a program where the decoder picks an operator, or the argument of one.
type choice struct {
	row      int // of the decoder's states
	question int
	draft    *draft
	op       Op
	hints    []hint
	hidden   *schema.Item // in training, an item that the graph is made to lack
}

func statesOf(h torch.Tensor, choices []choice) torch.Tensor {
	rows := make([]int, len(choices))
	for i, c := range choices {
		rows[i] = c.row
	}
	return h.Rows(rows)
}

func questionsOf(choices []choice) []int {
	questions := make([]int, len(choices))
	for i, c := range choices {
		questions[i] = c.question
	}
	return questions
}

// chooseOps returns the log-probability of each operator, [choices, opCount], under the grammar.
func (m *Model) chooseOps(e *encoded, h torch.Tensor, choices []choice) torch.Tensor {
	mask := make([]float32, len(choices)*opCount)
	for i, c := range choices {
		for op := range Op(opCount) {
			mask[i*opCount+int(op)] = nn.Masked * nn.Flag(!c.draft.allows(op, e.questions[c.question]))
		}
	}
	return m.opOut.Forward(statesOf(h, choices)).Add(h.Scope().Floats(mask, len(choices), opCount)).LogSoftmax()
}

// intend turns the decoder's states into what each choice's operator looks for: [choices, width].
func (m *Model) intend(h torch.Tensor, choices []choice, noise *nn.Noise) torch.Tensor {
	ops := make([]int, len(choices))
	for i, c := range choices {
		ops[i] = int(c.op)
	}
	x := statesOf(h, choices).Add(m.intents.Forward(h.Scope(), ops))
	return x.Add(noise.Dropout(m.intentMix.Forward(x)))
}

// pointerFeatures is the number of features that relate a candidate to a draft.
const pointerFeatures = 2

// pointAtCandidates returns the log-probability of each entity or quantity: [choices, slots].
func (m *Model) pointAtCandidates(e *encoded, h torch.Tensor, choices []choice, noise *nn.Noise) torch.Tensor {
	s, n := h.Scope(), len(choices)
	mask, features := make([]float32, n*e.slots), make([]float32, n*e.slots*pointerFeatures)
	for i, c := range choices {
		candidates, used, read := e.questions[c.question].Candidates, Used(c.draft.actions), 0
		if len(used) > 0 {
			read = used[len(used)-1].Start
		}
		for j := range e.slots {
			if j >= len(candidates) || !c.draft.admits(c.op, &candidates[j]) {
				mask[i*e.slots+j] = nn.Masked
			} else {
				copy(features[(i*e.slots+j)*pointerFeatures:], nn.Flags(slices.Contains(used, &candidates[j]), candidates[j].Start < read))
			}
		}
	}
	keys := e.candidates.Rows(questionsOf(choices)).Scale(0.1).Cat(2, s.Floats(features, n, e.slots, pointerFeatures))
	query := m.candidateQuery.Forward(m.intend(h, choices, noise)).Unsqueeze(1)
	return keys.Mul(query).Sum(2).Add(s.Floats(mask, n, e.slots)).LogSoftmax()
}

// hiddenScore rules an item out, but leaves label smoothing finite.
const hiddenScore = -30

// pointAtItems returns the log-probability of each relation, in each direction, or of each class: [choices, ways·columns].
// Guided is with the graph's hints. Unguided is by the question alone, and so tells when the graph lacks what is asked.
func (m *Model) pointAtItems(e *encoded, h torch.Tensor, choices []choice, table *schema.Table, noise *nn.Noise) (guided, unguided torch.Tensor) {
	s, n, questions, scorer := h.Scope(), len(choices), questionsOf(choices), m.relations
	if choices[0].op == Class {
		scorer = m.classes
	}
	intent := m.intend(h, choices, noise)
	words := schema.Words{States: e.states, Vectors: e.vectors, Mask: e.mask.Reshape(len(e.questions), 1, -1)}
	if len(e.questions) > 1 {
		words = schema.Words{States: words.States.Rows(questions), Vectors: words.Vectors.Rows(questions), Mask: words.Mask.Rows(questions)}
	}
	scores := scorer.Forward(intent, words, table, noise)
	width := scores.Shape()[1]

	var hidden, places, owners []int
	var features []float32
	for i, c := range choices {
		if c.hidden != nil {
			hidden = append(hidden, i*width+column(table, c.hidden, false), i*width+column(table, c.hidden, true))
		}
		for _, h := range c.hints {
			places, owners = append(places, i*width+column(table, h.item, h.inverse)), append(owners, i)
			features = append(features, h.features[:]...)
		}
	}
	scores = scores.Reshape(-1)
	if len(hidden) > 0 {
		scores = scores.AddRows(hidden, s.Zeros(len(hidden)).Shift(hiddenScore))
	}
	unguided = scores.Reshape(n, width).LogSoftmax()
	if len(places) == 0 {
		return unguided, unguided
	}
	bonuses := m.hintQuery.Forward(intent).Shift(1).Rows(owners).Mul(s.Floats(features, len(places), hintFeatures)).Sum(1)
	return scores.AddRows(places, bonuses).Reshape(n, width).LogSoftmax(), unguided
}

// column returns the place of an item among a choice's scores.
func column(table *schema.Table, item *schema.Item, inverse bool) int {
	if inverse {
		return table.Len() + table.Column(item)
	}
	return table.Column(item)
}

// hinted returns the items that the choices' hints are about.
func hinted(choices []choice) []*schema.Item {
	var items []*schema.Item
	for _, c := range choices {
		for _, h := range c.hints {
			items = append(items, h.item)
		}
	}
	return items
}

// argument is a kind of argument, each of which has its pointer.
type argument int

const (
	noArgument argument = iota
	candidateArgument
	relationArgument
	classArgument
	argumentKinds
)

func (op Op) argument() argument {
	switch {
	case op.takesEntity() || op.takesQuantity():
		return candidateArgument
	case op.takesRelation():
		return relationArgument
	case op == Class:
		return classArgument
	}
	return noArgument
}
