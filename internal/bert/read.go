package bert

import (
	"cmp"
	"context"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"

	"karl/internal/torch"
)

// Read encodes texts, on all cores. A text's states do not depend on which others are read with it, or at the same
// time. It calls done, if set, with the size of each batch.
func (m *Model) Read(ctx context.Context, raw []string, done func(n int)) ([]*Text, error) {
	texts := make([]*Text, len(raw))
	for i, text := range raw {
		tokens := m.Tokenize(text)
		if limit := min(MaxTokens, m.Positions); len(tokens) > limit {
			tokens = append(tokens[:limit-1], tokens[len(tokens)-1])
		}
		texts[i] = &Text{Raw: text, Tokens: tokens}
	}
	if done == nil {
		done = func(int) {}
	}
	if len(texts) == 1 && ctx.Err() == nil {
		defer done(1)
		if m.reader == torch.CPU {
			return texts, torch.Run(torch.Mode{Hurry: m.precision() == torch.Byte}, func(s *torch.Scope) { m.fill(s, texts) })
		}
		return texts, m.queue.join(texts[0], m.pass)
	}

	rest := slices.Clone(texts)
	slices.SortStableFunc(rest, func(a, b *Text) int { return cmp.Compare(len(b.Tokens), len(a.Tokens)) })
	var group errgroup.Group
	group.SetLimit(m.workers())
	for len(rest) > 0 && ctx.Err() == nil {
		batch := m.nextBatch(rest)
		rest = rest[len(batch):]
		group.Go(func() error {
			defer done(len(batch))
			return m.pass(batch)
		})
	}
	return texts, cmp.Or(group.Wait(), ctx.Err())
}

func (m *Model) workers() int {
	if m.reader != torch.CPU {
		return 2 // one copies while the other computes
	}
	return runtime.GOMAXPROCS(0)
}

// A GPU picks its kernels, and so its rounding, by the shape of a batch. So each batch is filled up to gpuRows, and
// each text to a length that depends on it alone. The padding costs less than starting the kernels does.
const gpuRows, gpuStep = 32, 32

func gpuLength(text *Text) int { return (len(text.Tokens) + gpuStep - 1) / gpuStep * gpuStep }

// nextBatch returns the texts to read together, of those that are left, which are the longest first. A CPU reads each
// alone: with packed weights that is nearly as fast, and needs no padding.
func (m *Model) nextBatch(rest []*Text) []*Text {
	n := 1
	for m.reader != torch.CPU && n < min(gpuRows, len(rest)) && gpuLength(rest[n]) == gpuLength(rest[0]) {
		n++
	}
	return rest[:n]
}

func (m *Model) pass(batch []*Text) error {
	return torch.Run(torch.Mode{Device: m.reader}, func(s *torch.Scope) { m.fill(s, batch) })
}

// fill sets the states of a batch.
func (m *Model) fill(s *torch.Scope, batch []*Text) {
	tokens, length := tokensOf(batch), len(batch[0].Tokens)
	if m.reader != torch.CPU {
		tokens = append(tokens, slices.Repeat(tokens[:1], gpuRows-len(tokens))...)
		length = min(gpuLength(batch[0]), m.Positions)
	}
	states := m.forward(s, tokens, length)
	both := states[m.Layers/2].Cat(2, states[m.Layers]).Narrow(0, 0, len(batch)).Halves()
	for i, text := range batch {
		text.States = slices.Clone(both[i*length*2*m.Width:][:len(text.Tokens)*2*m.Width])
	}
}
