package nn

import "karl/internal/torch"

// BiGRU reads sequences in both directions with gated recurrent units.
type BiGRU struct {
	forward, backward gru
}

type gru struct {
	input, state Linear
	width        int
}

// NewBiGRU makes a BiGRU. Each direction gives half of out, which is even.
func NewBiGRU(b Builder, in, out int) BiGRU {
	one := func(b Builder) gru {
		return gru{NewLinear(b.In("input"), in, 3*out/2), NewLinear(b.In("state"), out/2, 3*out/2), out / 2}
	}
	return BiGRU{one(b.In("forward")), one(b.In("backward"))}
}

// Forward maps [batch, longest, in] to [batch, longest, out]. What lies past a sequence's length does not affect it.
func (g BiGRU) Forward(x torch.Tensor, lengths []int) torch.Tensor {
	batch, longest := len(lengths), x.Shape()[1]
	mirror := make([]int, 0, batch*longest)
	for i, n := range lengths {
		for j := range longest {
			if j < n {
				j = n - 1 - j
			}
			mirror = append(mirror, i*longest+j)
		}
	}
	reverse := func(x torch.Tensor) torch.Tensor {
		return x.Reshape(batch*longest, -1).Rows(mirror).Reshape(batch, longest, -1)
	}
	return g.forward.read(x).Cat(2, reverse(g.backward.read(reverse(x))))
}

func (g gru) read(x torch.Tensor) torch.Tensor {
	batch, longest := x.Shape()[0], x.Shape()[1]
	h, states := x.Scope().Zeros(batch, g.width), make([]torch.Tensor, longest)
	for j := range states {
		h = x.Narrow(1, j, 1).Reshape(batch, -1).GRU(h, g.input.Weight, g.state.Weight, g.input.Bias, g.state.Bias)
		states[j] = h
	}
	return states[0].Cat(1, states[1:]...).Reshape(batch, longest, g.width)
}
