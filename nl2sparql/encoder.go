package nl2sparql

import (
	"math"
	"slices"

	"karl/internal/bert"
	"karl/internal/nn"
	"karl/internal/torch"
	"karl/linker"
	"karl/schema"
)

// maxPosition is the last position with an embedding of its own; later tokens share it.
const maxPosition = 47

type encoderLayer struct {
	self, bert         nn.Attention
	feedForward        nn.FeedForward
	attended, finished nn.LayerNorm
}

func newEncoderLayer(b nn.Builder, c Config) encoderLayer {
	return encoderLayer{
		nn.NewAttention(b.In("self"), c.Width, c.Heads), nn.NewAttention(b.In("bert"), c.Width, c.Heads),
		nn.NewFeedForward(b.In("feed_forward"), c.Width, c.Inner, c.Width),
		nn.NewLayerNorm(b.In("attended"), c.Width), nn.NewLayerNorm(b.In("finished"), c.Width),
	}
}

func (l encoderLayer) forward(x, b, mask torch.Tensor, mix mix, noise *nn.Noise) torch.Tensor {
	x = l.attended.Forward(x.Add(noise.Dropout(mix.blend(
		func() torch.Tensor { return l.self.Forward(x, l.self.Remember(x), mask) },
		func() torch.Tensor { return l.bert.Forward(x, l.bert.Remember(b), mask) },
	))))
	return l.finished.Forward(x.Add(noise.Dropout(l.feedForward.Forward(x))))
}

// encoded is a batch of questions, ready for the decoder.
type encoded struct {
	questions  []*linker.Question
	mask       torch.Tensor // [questions, 1, 1, length]
	states     torch.Tensor // [questions, length, width]
	vectors    torch.Tensor // [questions, length, 2·BERT's width], as in schema.Words
	slots      int          // for each question's candidates; the last is empty
	candidates torch.Tensor // [questions, slots, width]
	sources    []source     // for each layer of the decoder
}

func (m *Model) encode(s *torch.Scope, questions []*linker.Question, catalog *schema.Catalog, noise *nn.Noise) *encoded {
	texts := make([]*bert.Text, len(questions))
	for i, q := range questions {
		texts[i] = q.Text
	}
	batch := m.bert.Batch(s, texts)
	n, length, bertWidth := batch.Size, batch.Length, m.bert.Width
	marks, positions := make([]float32, n*length*linker.TokenFeatures), make([]int, length)
	for i, q := range questions {
		copy(marks[i*length*linker.TokenFeatures:], q.Marks())
	}
	for i := range positions {
		positions[i] = min(i, maxPosition)
	}

	words := m.bert.Words(s, batch.IDs).Reshape(n, length, bertWidth)
	features := batch.Spelling.Cat(2, s.Floats(marks, n, length, linker.TokenFeatures)).Scale(4)
	x := m.words.Forward(words.Scale(math.Sqrt(float64(bertWidth))/2).Cat(2, features)).Add(m.positions.Forward(s, positions))
	meanings := words
	var b torch.Tensor
	if m.Fused {
		b = m.fusion.Forward(noise.Dropout(batch.States))
		x, b, meanings = x.Add(b), m.fusionNorm.Forward(b), batch.States.Narrow(2, bertWidth, bertWidth)
	}
	x = noise.Dropout(m.inputNorm.Forward(x)) // [questions, length, width]
	for _, l := range m.encoder {
		x = l.forward(x, b, batch.Mask, m.drawMix(noise), noise)
	}

	e := &encoded{questions: questions, mask: batch.Mask, states: x, vectors: meanings.Cat(2, words)}
	for _, l := range m.decoder {
		e.sources = append(e.sources, l.source(x, b, m.drawMix(noise)))
	}
	m.encodeCandidates(e, catalog, noise)
	return e
}

// encodeCandidates represents each candidate by its words, its classes and its features.
func (m *Model) encodeCandidates(e *encoded, catalog *schema.Catalog, noise *nn.Noise) {
	for _, q := range e.questions {
		e.slots = max(e.slots, len(q.Candidates)+1)
	}
	s, n, length, width := e.states.Scope(), len(e.questions), e.states.Shape()[1], m.bert.Width+linker.CandidateFeatures
	spans, features := make([]float32, n*e.slots*length), make([]float32, n*e.slots*width)
	for i, q := range e.questions {
		for j, c := range q.Candidates {
			slot := i*e.slots + j
			for token := c.First; token <= c.Last; token++ {
				spans[slot*length+token] = 1 / float32(c.Last-c.First+1)
			}
			classes := []*schema.Item{catalog.ClassNamed(c.Qualifier())}
			for _, class := range c.Classes[:min(len(c.Classes), 2)] {
				classes = append(classes, catalog.Class(class))
			}
			classes = slices.DeleteFunc(classes, func(class *schema.Item) bool { return class == nil })
			copy(features[slot*width:], schema.Blend(classes, m.bert.Width))
			copy(features[slot*width+m.bert.Width:], q.Features(j))
		}
	}
	x := s.Floats(spans, n, e.slots, length).MatMul(e.states).Add(m.candidateIn.Forward(s.Floats(features, n, e.slots, width).Scale(6)))
	e.candidates = x.Add(noise.Dropout(m.candidateMix.Forward(x))) // [questions, slots, width]
}

// slot returns the place of a question's candidate, or the empty one's for nil.
func (e *encoded) slot(question int, c *linker.Candidate) int {
	for i := range e.questions[question].Candidates {
		if c == &e.questions[question].Candidates[i] {
			return i
		}
	}
	return e.slots - 1
}
