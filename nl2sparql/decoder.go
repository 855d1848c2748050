package nl2sparql

import (
	"karl/internal/nn"
	"karl/internal/torch"
	"karl/schema"
)

type decoderLayer struct {
	self, encoder, bert          nn.Attention
	feedForward                  nn.FeedForward
	recalled, attended, finished nn.LayerNorm
}

func newDecoderLayer(b nn.Builder, c Config) decoderLayer {
	attention := func(name string) nn.Attention { return nn.NewAttention(b.In(name), c.Width, c.Heads) }
	norm := func(name string) nn.LayerNorm { return nn.NewLayerNorm(b.In(name), c.Width) }
	return decoderLayer{
		attention("self"), attention("encoder"), attention("bert"),
		nn.NewFeedForward(b.In("feed_forward"), c.Width, c.Inner, c.Width),
		norm("recalled"), norm("attended"), norm("finished"),
	}
}

// source is what one layer of the decoder attends to.
type source struct {
	mix           mix
	encoder, bert nn.Memory
}

func (l decoderLayer) source(encoder, bert torch.Tensor, mix mix) source {
	src := source{mix: mix}
	if mix.own {
		src.encoder = l.encoder.Remember(encoder)
	}
	if mix.bert {
		src.bert = l.bert.Remember(bert)
	}
	return src
}

// forward takes y, [programs, steps, width], which follows the steps in past, and adds its own to past.
func (l decoderLayer) forward(y torch.Tensor, past *nn.Memory, src source, causal, mask torch.Tensor, noise *nn.Noise) torch.Tensor {
	shape, own := y.Shape(), l.self.Remember(y)
	if !past.Keys.IsZero() {
		own = nn.Memory{Keys: past.Keys.Cat(2, own.Keys), Values: past.Values.Cat(2, own.Values)}
	}
	*past = own
	y = l.recalled.Forward(y.Add(noise.Dropout(l.self.Forward(y, own, causal))))

	y = y.Reshape(mask.Shape()[0], -1, shape[2]) // the programs of one question attend to it side by side
	y = l.attended.Forward(y.Add(noise.Dropout(src.mix.blend(
		func() torch.Tensor { return l.encoder.Forward(y, src.encoder, mask) },
		func() torch.Tensor { return l.bert.Forward(y, src.bert, mask) },
	))))
	return l.finished.Forward(y.Add(noise.Dropout(l.feedForward.Forward(y)))).Reshape(shape...)
}

// decode returns the state after each view: [programs·steps, width]. The programs are one for each question, or all
// of one question. Past has each layer's earlier steps, and gets these too.
func (m *Model) decode(e *encoded, programs [][]view, past []nn.Memory, noise *nn.Noise) torch.Tensor {
	s, length, bertWidth := e.states.Scope(), 0, m.bert.Width
	for _, views := range programs {
		length = max(length, len(views))
	}
	rows, width := len(programs)*length, 2*bertWidth+schema.Traits+setFeatures
	ops, steps, slots, situations := make([]int, rows), make([]int, rows), make([]int, rows), make([]float32, rows*width)
	for i, views := range programs {
		question := i % len(e.questions)
		for t, v := range views {
			row, last := i*length+t, v.draft.last()
			ops[row], steps[row] = int(last.Op)+opCount*int(nn.Flag(last.Inverse)), len(v.draft.actions)
			slots[row] = question*e.slots + e.slot(question, last.Candidate)
			situation := situations[row*width:]
			if last.Item != nil {
				copy(situation, last.Item.Meaning())
				copy(situation[2*bertWidth:], last.Item.Traits())
			}
			copy(situation[bertWidth:], schema.Blend(v.classes, bertWidth))
			copy(situation[2*bertWidth+schema.Traits:], v.set[:])
		}
	}

	y := m.ops.Forward(s, ops).Add(m.steps.Forward(s, steps)).Add(e.candidates.Reshape(-1, m.Width).Rows(slots).Scale(0.5))
	y = y.Add(m.situation.Forward(s.Floats(situations, rows, width).Scale(8)))
	y = noise.Dropout(m.stepNorm.Forward(y)).Reshape(len(programs), length, m.Width)
	total := length
	if !past[0].Keys.IsZero() {
		total += past[0].Keys.Shape()[2]
	}
	causal := nn.CausalMask(s, length, total)
	for i, l := range m.decoder {
		y = l.forward(y, &past[i], e.sources[i], causal, e.mask, noise)
	}
	return y.Reshape(rows, m.Width)
}
