// Package paper is GFC in its paper's setting: the topic entity is given, each relation of one graph has an output of
// its own, and the model learns from answers.
package paper

import (
	"context"
	"slices"

	"karl/gfc"
	"karl/graph"
	"karl/internal/bert"
	"karl/internal/nn"
	"karl/internal/torch"
)

// Header is all of a model but its weights.
type Header struct {
	Encoder     string   // a BERT checkpoint, or empty for the BiGRU
	Words       []string // that the BiGRU has vectors for, sorted
	Relations   []string
	Width, Hops int
	// Returns lets a path step straight back, and end at its topic.
	Returns bool
}

// Model is a network with its weights. It is safe for concurrent use.
type Model struct {
	Header
	Version string // the checksum of its file

	bert      *bert.Model // nil with the BiGRU
	params    *nn.Params
	encoder   encoder
	flow      gfc.Flow
	relations []nn.Linear // Fʳ, by hop
}

func (m *Model) construct(b nn.Builder) {
	if m.bert == nil {
		m.encoder = newRecurrent(b.In("encoder"), m.Words, m.Width)
	} else {
		m.encoder = newPretrained(b.In("encoder"), m.bert, m.Width)
	}
	m.flow = gfc.NewFlow(b.In("flow"), m.Width, m.Hops)
	for t := range m.Hops {
		m.relations = append(m.relations, nn.NewLinear(b.In("relations").In(t), m.Width, 2*len(m.Relations)))
	}
}

// scores is what the network says of a batch.
type scores struct {
	r, rLogits torch.Tensor // [batch, hops, ways]
	a, aLogits torch.Tensor // [batch, hops]
}

// prior is added to the logits of r, so that an untrained model does not flood the graph.
const prior = -2

func (m *Model) forward(s *torch.Scope, batch []*example, noise *nn.Noise) scores {
	hops := m.flow.Forward(m.encoder.forward(s, batch, noise))
	byHop := make([]torch.Tensor, m.Hops)
	for t, relations := range m.relations {
		byHop[t] = relations.Forward(hops.Questions.Narrow(1, t, 1))
	}
	logits := byHop[0].Cat(1, byHop[1:]...).Shift(prior)
	return scores{logits.Sigmoid(), logits, hops.Weights.Softmax(), hops.Weights}
}

// The limits of a walk. Training follows fainter paths, to find the right one among them, and so needs tighter bounds.
var (
	training  = gfc.Limits{Frontier: 400, Edges: 4_000, Floor: 1e-4}
	answering = gfc.Limits{Floor: 1e-3}
)

func (m *Model) walker(ctx context.Context, g graph.Graph, limits gfc.Limits) (*gfc.Walker, error) {
	limits.NoStepBack, limits.TopicAnswers = !m.Returns, m.Returns
	return gfc.NewWalker(ctx, g, m.Relations, limits)
}

// split copies out each question's r, by hop, and its a.
func (s scores) split() (r [][][]float32, a [][]float32) {
	hops, ways := s.r.Shape()[1], s.r.Shape()[2]
	byHop := slices.Collect(slices.Chunk(s.r.Floats(), ways))
	return slices.Collect(slices.Chunk(byHop, hops)), slices.Collect(slices.Chunk(s.a.Floats(), hops))
}

// Close releases the weights.
func (m *Model) Close() {
	if m.params != nil {
		m.params.Free()
	}
	if m.bert != nil {
		m.bert.Close()
	}
}
