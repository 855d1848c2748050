package nl2sparql

import (
	"karl/internal/nn"
	"karl/internal/torch"
	"karl/linker"
	"karl/schema"
)

const (
	// smoothing is light, because the programs' probabilities become confidences.
	smoothing = 0.02

	// In training an item competes with those that the graph hints at, the most used, and a sample of the others.
	commonRivals, sampledRivals = 250, 350
)

// target is the right column of a choice, with the weight of its example.
type target struct {
	column int
	weight float32
}

// Loss is the mean over examples, which share a teacher, of each one's weight times the label-smoothed cross-entropy
// of its program.
func (m *Model) Loss(s *torch.Scope, examples []*Example, weights []float64, noise *nn.Noise) torch.Tensor {
	catalog, length := examples[0].Teacher.Catalog, 0
	questions, programs := make([]*linker.Question, len(examples)), make([][]view, len(examples))
	for i, x := range examples {
		questions[i], programs[i], length = x.Question, x.views, max(length, len(x.views))
	}
	e := m.encode(s, questions, catalog, noise)
	h := m.decode(e, programs, make([]nn.Memory, len(m.decoder)), noise)

	var steps []choice
	var ops []target
	var choices [argumentKinds][]choice
	var actions [argumentKinds][]Action
	for i, x := range examples {
		for t, c := range x.choices {
			c.row, c.question = i*length+t, i
			kind := c.op.argument()
			steps, ops = append(steps, c), append(ops, target{int(c.op), float32(weights[i])})
			choices[kind], actions[kind] = append(choices[kind], c), append(actions[kind], x.program[t])
		}
	}
	targets := func(kind argument, place func(choice, Action) int) (all []target) {
		for i, c := range choices[kind] {
			all = append(all, target{place(c, actions[kind][i]), float32(weights[c.question])})
		}
		return all
	}

	loss := crossEntropy(m.chooseOps(e, h, steps), ops)
	if kind := candidateArgument; len(choices[kind]) > 0 {
		slots := targets(kind, func(c choice, a Action) int { return e.slot(c.question, a.Candidate) })
		loss = loss.Add(crossEntropy(m.pointAtCandidates(e, h, choices[kind], noise), slots))
	}
	for i, whole := range []*schema.Table{catalog.Relations, catalog.Classes} {
		if kind := relationArgument + argument(i); len(choices[kind]) > 0 {
			table := rivals(whole, choices[kind], actions[kind], noise)
			columns := targets(kind, func(_ choice, a Action) int { return column(table, a.Item, a.Inverse) })
			guided, unguided := m.pointAtItems(e, h, choices[kind], table, noise)
			loss = loss.Add(crossEntropy(guided, columns).Add(crossEntropy(unguided, columns)).Scale(0.6))
		}
	}
	return loss.Scale(1 / float64(len(examples)))
}

// rivals returns the table to train a batch's choices against.
func rivals(whole *schema.Table, choices []choice, actions []Action, noise *nn.Noise) *schema.Table {
	items := hinted(choices)
	for i, a := range actions {
		if items = append(items, a.Item); choices[i].hidden != nil {
			items = append(items, choices[i].hidden)
		}
	}
	if noise == nil {
		return whole.Extend(items)
	}
	items = append(items, whole.Items[:min(whole.Len(), commonRivals)]...)
	for range sampledRivals {
		items = append(items, whole.Items[noise.IntN(whole.Len())])
	}
	return schema.NewTable(items)
}

// crossEntropy sums the weighted losses of rows of log-probabilities. Smoothing is spread over the columns
// that are not masked.
func crossEntropy(scores torch.Tensor, targets []target) torch.Tensor {
	s, width := scores.Scope(), scores.Shape()[1]
	places, weights := make([]int, len(targets)), make([]float32, len(targets))
	for i, t := range targets {
		places[i], weights[i] = i*width+t.column, -t.weight
	}
	open := scores.Above(hiddenScore)
	spread := scores.Mul(open).Sum(1).Div(open.Sum(1)).Scale(smoothing)
	return scores.Reshape(-1).Rows(places).Scale(1 - smoothing).Add(spread).Mul(s.Floats(weights, len(weights))).Total()
}
