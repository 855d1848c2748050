// Package bert runs a frozen BERT checkpoint over text.
package bert

import (
	"karl/internal/nn"
	"karl/internal/torch"
)

// Config is what karl reads of a checkpoint's config.json.
type Config struct {
	Type       string  `json:"model_type"`
	Activation string  `json:"hidden_act"`
	Vocabulary int     `json:"vocab_size"`
	Positions  int     `json:"max_position_embeddings"`
	Segments   int     `json:"type_vocab_size"`
	Width      int     `json:"hidden_size"`
	Inner      int     `json:"intermediate_size"`
	Heads      int     `json:"num_attention_heads"`
	Layers     int     `json:"num_hidden_layers"`
	Epsilon    float64 `json:"layer_norm_eps"`
}

// Model is a loaded checkpoint. It is safe for concurrent use.
type Model struct {
	Config
	*Tokenizer
	Name   string       // on the hub, or its folder
	Device torch.Device // of the models over it

	reader                     torch.Device // where Read computes
	params                     []*nn.Params
	words, positions, segments nn.Embedding
	vocabulary                 nn.Embedding // words, on Device
	norm                       nn.LayerNorm
	layers                     []layer
	queue                      *queue
}

type layer struct {
	project, out       nn.Linear // project gives the queries, keys and values at once
	up, down           nn.Linear
	attended, finished nn.LayerNorm
}

// construct names the weights as transformers does.
func (m *Model) construct(b nn.Builder) {
	norm := func(b nn.Builder) nn.LayerNorm {
		n := nn.NewLayerNorm(b.In("LayerNorm"), m.Width)
		n.Epsilon = m.Epsilon
		return n
	}
	m.constructVocabulary(b)
	m.words = m.vocabulary
	m.positions = nn.NewEmbedding(b.In("embeddings.position_embeddings"), m.Positions, m.Width, 0)
	m.segments = nn.NewEmbedding(b.In("embeddings.token_type_embeddings"), m.Segments, m.Width, 0)
	m.norm = norm(b.In("embeddings"))
	for i := range m.Layers {
		b := b.In("encoder.layer").In(i).Frozen(m.precision())
		m.layers = append(m.layers, layer{
			project:  nn.NewLinear(b.In("attention.self"), m.Width, 3*m.Width),
			out:      nn.NewLinear(b.In("attention.output.dense"), m.Width, m.Width),
			attended: norm(b.In("attention.output")),
			up:       nn.NewLinear(b.In("intermediate.dense"), m.Width, m.Inner),
			down:     nn.NewLinear(b.In("output.dense"), m.Inner, m.Width),
			finished: norm(b.In("output")),
		})
	}
}

func (m *Model) constructVocabulary(b nn.Builder) {
	m.vocabulary = nn.NewEmbedding(b.In("embeddings.word_embeddings"), m.Vocabulary, m.Width, 0)
}

// precision is how finely a CPU multiplies by the weights. Bytes move the states of MiniLM by 3% of their length.
// The errors add up with depth, and no larger encoder's F1 has been measured with them.
func (m *Model) precision() torch.Precision {
	if m.Width <= 384 && m.Layers <= 6 {
		return torch.Byte
	}
	return torch.Half
}

// forward returns the hidden states after the embeddings and after each layer, each [texts, length, width].
// The weights have their full precision only on a CPU, in a scope that records gradients.
func (m *Model) forward(s *torch.Scope, texts [][]Token, length int) []torch.Tensor {
	ids, lengths := pad(texts, length)
	mask := nn.PaddingMask(s, lengths, length).Native()
	x := m.words.Forward(s, ids).Reshape(len(texts), length, m.Width)
	x = m.norm.Forward(x.Add(m.segments.First(s, 1)).Add(m.positions.First(s, length))).Native()
	states := []torch.Tensor{x}
	for _, l := range m.layers {
		x = s.Only(func() torch.Tensor {
			heads := l.project.Forward(x).Reshape(len(texts), length, 3*m.Heads, -1).Transpose(1, 2)
			part := func(i int) torch.Tensor { return heads.Narrow(1, i*m.Heads, m.Heads) }
			attended := part(0).Attend(part(1), part(2), mask).Transpose(1, 2).Reshape(len(texts), length, m.Width)
			x := l.attended.Forward(x.Add(l.out.Forward(attended)))
			return l.finished.Forward(x.Add(l.down.Forward(l.up.Forward(x).Gelu())))
		})
		states = append(states, x)
	}
	return states
}

// Words returns the word embeddings of pieces, out of context and of length 1: [len(ids), width].
func (m *Model) Words(s *torch.Scope, ids []int) torch.Tensor {
	return m.vocabulary.Forward(s, ids).Unit()
}

// Close releases the weights.
func (m *Model) Close() {
	for _, params := range m.params {
		params.Free()
	}
}

func longestOf(texts [][]Token) (longest int) {
	for _, tokens := range texts {
		longest = max(longest, len(tokens))
	}
	return longest
}

func pad(texts [][]Token, length int) (ids, lengths []int) {
	ids, lengths = make([]int, len(texts)*length), make([]int, len(texts))
	for i, tokens := range texts {
		lengths[i] = len(tokens)
		for j, token := range tokens {
			ids[i*length+j] = token.ID
		}
	}
	return ids, lengths
}
