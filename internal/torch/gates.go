package torch

import "github.com/sugarme/gotch/libtch"

// Sigmoid returns 1 / (1 + e⁻ᵗ).
func (t Tensor) Sigmoid() Tensor { return t.unary(libtch.AtgSigmoid) }

// GRU returns the state of a gated recurrent unit after the input t, [batch, in], given its state before, [batch, out].
// The weights and biases hold the reset gate, the update gate and the candidate, in that order.
func (t Tensor) GRU(state, inputWeight, stateWeight, inputBias, stateBias Tensor) Tensor {
	return t.s.apply(func(o *handle) {
		libtch.AtgGruCell(o, t.handle(), state.handle(), inputWeight.handle(), stateWeight.handle(), inputBias.handle(), stateBias.handle())
	})
}
