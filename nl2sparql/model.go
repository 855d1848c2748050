package nl2sparql

import (
	"karl/graph"
	"karl/internal/bert"
	"karl/internal/nn"
	"karl/internal/torch"
	"karl/linker"
	"karl/schema"
)

// Config is the shape of a model.
type Config struct {
	Width, Heads, Inner          int
	EncoderLayers, DecoderLayers int
	Fused                        bool // attend to BERT's states; without, only its word embeddings are used
	// The relations and classes that training pointed at often enough to learn an offset for.
	Relations []graph.Relation
	Classes   []string
}

// DefaultConfig is the shape of the shipped model.
func DefaultConfig() Config {
	return Config{Width: 192, Heads: 6, Inner: 384, EncoderLayers: 2, DecoderLayers: 2, Fused: true}
}

// Model translates questions into programs. It is safe for concurrent use.
type Model struct {
	Config
	bert *bert.Model

	// The encoder.
	words, fusion         nn.Linear
	positions             nn.Embedding
	inputNorm, fusionNorm nn.LayerNorm
	encoder               []encoderLayer
	candidateIn           nn.Linear
	candidateMix          nn.FeedForward

	// The decoder.
	ops, steps nn.Embedding
	situation  nn.Linear
	stepNorm   nn.LayerNorm
	decoder    []decoderLayer

	// Its outputs.
	opOut                     nn.Linear
	intents                   nn.Embedding
	intentMix                 nn.FeedForward
	candidateQuery, hintQuery nn.Linear
	relations, classes        *schema.Scorer
}

// New makes a model over an encoder.
func New(b nn.Builder, c Config, encoder *bert.Model) *Model {
	d, bertWidth := c.Width, encoder.Width
	var relations []string
	for _, r := range c.Relations {
		relations = append(relations, r.IRI)
	}
	m := &Model{
		Config: c, bert: encoder,
		words:        nn.NewLinear(b.In("words"), bertWidth+bert.Spellings+linker.TokenFeatures, d),
		fusion:       nn.NewLinear(b.In("fusion"), 2*bertWidth, d),
		positions:    nn.NewEmbedding(b.In("positions"), maxPosition+1, d, 0.1),
		inputNorm:    nn.NewLayerNorm(b.In("input_norm"), d),
		fusionNorm:   nn.NewLayerNorm(b.In("fusion_norm"), d),
		candidateIn:  nn.NewLinear(b.In("candidate_in"), bertWidth+linker.CandidateFeatures, d),
		candidateMix: nn.NewFeedForward(b.In("candidate_mix"), d, d/2, d),

		ops:       nn.NewEmbedding(b.In("ops"), 2*opCount, d, 0.5),
		steps:     nn.NewEmbedding(b.In("steps"), maxActions+1, d, 0.2),
		situation: nn.NewLinear(b.In("situation"), 2*bertWidth+schema.Traits+setFeatures, d),
		stepNorm:  nn.NewLayerNorm(b.In("step_norm"), d),

		opOut:          nn.NewLinear(b.In("op_out"), d, opCount),
		intents:        nn.NewEmbedding(b.In("intents"), opCount, d, 0.3),
		intentMix:      nn.NewFeedForward(b.In("intent_mix"), d, d, d),
		candidateQuery: nn.NewLinear(b.In("candidate_query"), d, d+pointerFeatures),
		hintQuery:      nn.NewLinear(b.In("hint_query"), d, hintFeatures),
		relations:      schema.NewScorer(b.In("relations"), d, bertWidth, 2, relations),
		classes:        schema.NewScorer(b.In("classes"), d, bertWidth, 1, c.Classes),
	}
	for i := range c.EncoderLayers {
		m.encoder = append(m.encoder, newEncoderLayer(b.In("encoder").In(i), c))
	}
	for i := range c.DecoderLayers {
		m.decoder = append(m.decoder, newDecoderLayer(b.In("decoder").In(i), c))
	}
	return m
}

// mix is drop-net's choice of what a layer attends to: its own model's states, BERT's, or half of each.
type mix struct{ own, bert bool }

func (m *Model) drawMix(noise *nn.Noise) mix {
	switch {
	case !m.Fused || noise.Chance(1.0/3):
		return mix{own: true}
	case noise.Chance(1.0 / 2):
		return mix{bert: true}
	}
	return mix{true, true}
}

// blend returns a·own() + b·bert(), and computes only what it needs.
func (x mix) blend(own, bert func() torch.Tensor) torch.Tensor {
	switch {
	case !x.bert:
		return own()
	case !x.own:
		return bert()
	}
	return own().Add(bert()).Scale(0.5)
}
