// Package gfc is GFC, a path reasoner: for each hop it scores the relations, and follows them on the reified graph.
// Flow and Walker are the paper's model. Model and Reasoner serve it on any graph, from linked names.
package gfc

import (
	"karl/graph"
	"karl/internal/bert"
	"karl/internal/nn"
	"karl/internal/torch"
	"karl/linker"
	"karl/schema"
)

// MaxHops is the length of the served model's longest path.
const MaxHops = 3

// Config is the shape of a served model.
type Config struct{ Width, Heads, Inner, Layers int }

// DefaultConfig is the shape of the shipped model.
func DefaultConfig() Config { return Config{Width: 192, Heads: 6, Inner: 384, Layers: 1} }

// Model is the served GFC. It scores relations by their labels, so it walks any graph. It is safe for concurrent use.
type Model struct {
	Config
	bert *bert.Model

	// What makes H⁰ of the frozen BERT's states.
	fusion, marks nn.Linear
	places        nn.Embedding // by a token's distance from the topic
	norm          nn.LayerNorm
	layers        []tuning

	flow Flow

	// Fʳ, and the head that says what the path is good for.
	hops      nn.Embedding
	intent    nn.FeedForward
	relations *schema.Scorer
	boldness  nn.Linear
	role      nn.FeedForward
}

// Role is what the path from a name does for its question. Stored models depend on the order.
type Role uint8

// The roles.
const (
	Whole  Role = iota // what it reaches is the answer
	Branch             // the answer is what it and the path from another name both reach
	Other              // the question counts, orders, compares or asks yes or no, or is not one for a graph
	roles
)

const (
	reach        = 16 // tokens further from the topic than this share a place
	markFeatures = 2  // a token is in the topic; its chance of being in another name
	// calm keeps the flow's attention, which does not divide by √d, from starting saturated.
	calm = 0.4
)

// New makes a model over an encoder. The familiar relations get offsets of their own.
func New(b nn.Builder, c Config, encoder *bert.Model, familiar []graph.Relation) *Model {
	d, iris := c.Width, make([]string, len(familiar))
	for i, r := range familiar {
		iris[i] = r.IRI
	}
	m := &Model{
		Config: c, bert: encoder,
		fusion:    nn.NewLinear(b.In("fusion"), 2*encoder.Width, d),
		marks:     nn.NewLinear(b.In("marks"), bert.Spellings+markFeatures, d),
		places:    nn.NewEmbedding(b.In("places"), 2*reach+1, d, 0.2),
		norm:      nn.NewLayerNorm(b.In("norm"), d),
		flow:      NewFlow(b.In("flow"), d, MaxHops),
		hops:      nn.NewEmbedding(b.In("hops"), MaxHops, d, 0.1),
		intent:    nn.NewFeedForward(b.In("intent"), d, c.Inner, d),
		relations: schema.NewScorer(b.In("relations"), d, encoder.Width, 2, iris),
		boldness:  nn.NewLinear(b.In("boldness"), d, 1),
		role:      nn.NewFeedForward(b.In("role"), MaxHops*d, d/2, int(roles)),
	}
	for i := range c.Layers {
		m.layers = append(m.layers, newTuning(b.In("layers").In(i), c))
	}
	return m
}

// tuning is a Transformer layer. It does the work of tuning BERT, which the other models share as it is.
type tuning struct {
	attention          nn.Attention
	feedForward        nn.FeedForward
	attended, finished nn.LayerNorm
}

func newTuning(b nn.Builder, c Config) tuning {
	return tuning{
		nn.NewAttention(b.In("attention"), c.Width, c.Heads), nn.NewFeedForward(b.In("feed_forward"), c.Width, c.Inner, c.Width),
		nn.NewLayerNorm(b.In("attended"), c.Width), nn.NewLayerNorm(b.In("finished"), c.Width),
	}
}

func (l tuning) forward(x, mask torch.Tensor, noise *nn.Noise) torch.Tensor {
	x = l.attended.Forward(x.Add(noise.Dropout(l.attention.Forward(x, l.attention.Remember(x), mask))))
	return l.finished.Forward(x.Add(noise.Dropout(l.feedForward.Forward(x))))
}

// Topic is a question as seen from one of its names.
type Topic struct {
	*bert.Text
	Names []linker.Span // the tagger's
	Span  linker.Span
}

// pass is the flow over a batch of topics.
type pass struct {
	Hops
	roles   torch.Tensor // [topics, roles], as logits
	states  torch.Tensor // [topics, length, width]
	vectors torch.Tensor // as in schema.Words
}

func (m *Model) forward(s *torch.Scope, topics []Topic, noise *nn.Noise) pass {
	texts := make([]*bert.Text, len(topics))
	for i, t := range topics {
		texts[i] = t.Text
	}
	batch := m.bert.Batch(s, texts)
	n, length, bertWidth := batch.Size, batch.Length, m.bert.Width
	marks, places := make([]float32, n*length*markFeatures), make([]int, n*length)
	for i, t := range topics {
		t.mark(marks[i*length*markFeatures:], places[i*length:])
	}

	x := m.fusion.Forward(noise.Dropout(batch.States))
	x = x.Add(m.marks.Forward(batch.Spelling.Cat(2, s.Floats(marks, n, length, markFeatures).Scale(3))))
	x = m.norm.Forward(x.Add(m.places.Forward(s, places).Reshape(n, length, m.Width)))
	for _, l := range m.layers {
		x = l.forward(x, batch.Mask, noise) // [topics, length, width]
	}
	hops := m.flow.Forward(x.Scale(calm), batch.Mask)
	return pass{
		Hops: hops, states: x, roles: m.role.Forward(hops.Questions.Reshape(n, -1)),
		vectors: batch.States.Narrow(2, bertWidth, bertWidth).Cat(2, m.bert.Words(s, batch.IDs).Reshape(n, length, bertWidth)),
	}
}

func (t Topic) mark(marks []float32, places []int) {
	for i := range t.Tokens {
		distance := min(i-t.Span.First, 0) + max(i-t.Span.Last, 0)
		places[i], marks[i*markFeatures] = reach+min(max(distance, -reach), reach), nn.Flag(distance == 0)
		for _, name := range t.Names {
			if name.First <= i && i <= name.Last && !name.Overlaps(t.Span) {
				marks[i*markFeatures+1] = max(marks[i*markFeatures+1], float32(name.Chance()))
			}
		}
	}
}

// intend returns what some hops look for, [rows, width], and the words that they may find it in. A row is a topic's
// place times MaxHops, plus a hop.
func (m *Model) intend(p pass, rows []int, noise *nn.Noise) (torch.Tensor, schema.Words) {
	s, n, topics := p.states.Scope(), len(rows), make([]int, len(rows))
	for i, row := range rows {
		topics[i] = row / MaxHops
	}
	q := p.Questions.Add(m.hops.First(s, MaxHops)).Reshape(-1, m.Width).Rows(rows)
	q = q.Add(noise.Dropout(m.intent.Forward(q)))
	// The scorer's attention starts from the flow's.
	attended := p.Attention.Reshape(-1, 1, p.states.Shape()[1]).Rows(rows).Shift(1e-9).Log().Reshape(n, 1, -1)
	return q, schema.Words{States: p.states.Rows(topics), Vectors: p.vectors.Rows(topics), Mask: attended}
}

// score returns the log-odds of r: [rows, ways].
func (m *Model) score(q torch.Tensor, words schema.Words, table *schema.Table, noise *nn.Noise) torch.Tensor {
	// All but one of thousands of ways are wrong, so each one's odds start from its share among them.
	return m.relations.Forward(q, words, table, noise).LogSoftmax().Add(m.boldness.Forward(q).Scale(3).Shift(1))
}
