package gfc

import (
	"karl/internal/nn"
	"karl/internal/torch"
)

// Flow turns an encoded question into one vector for each hop, and says at which hop the answer lies.
type Flow struct {
	key, gate, hop nn.Linear // Fᵏ, the self-gate's W and b, and Fʰ
	hops           int
}

// Hops is what Flow reads from a batch of questions.
type Hops struct {
	Questions torch.Tensor // q: [batch, hops, width]
	Attention torch.Tensor // each token's share of q: [batch, hops, length]
	Weights   torch.Tensor // the logits of a: [batch, hops]
}

// NewFlow makes a Flow.
func NewFlow(b nn.Builder, width, hops int) Flow {
	// The scores have no 1/√d, so Fᵏ starts small enough to leave their softmax unsaturated.
	key := nn.Linear{
		Weight: b.In("key").Weight("weight", 0, 1/float64(width), width, width),
		Bias:   b.In("key").Weight("bias", 0, 0, width),
	}
	return Flow{key, nn.NewLinear(b.In("gate"), width, width), nn.NewLinear(b.In("hop"), hops*width, hops), hops}
}

// Forward reads h0, [batch, length, width]. The mask is an nn.PaddingMask.
func (f Flow) Forward(h0, mask torch.Tensor) Hops {
	batch, length := h0.Shape()[0], h0.Shape()[1]
	mask = mask.Reshape(batch, 1, length)
	tokens := mask.Shift(1).Relu() // 1, or 0 for padding

	questions, attention := make([]torch.Tensor, f.hops), make([]torch.Tensor, f.hops)
	h, u := h0, torch.Tensor{}
	for t := range f.hops {
		s := h0.MatMul(f.key.Forward(h).Transpose(1, 2)).Add(mask).Softmax() // [batch, length, length]
		if t == 0 {
			u = s.MatMul(h)
		} else {
			u = f.gate.Forward(u).Sigmoid().Mul(u).Add(s.MatMul(h))
		}
		h = h0.Add(u)
		attention[t] = tokens.MatMul(s).Add(mask).Softmax() // of the column sums: [batch, 1, length]
		questions[t] = attention[t].MatMul(h)               // [batch, 1, width]
	}
	q := questions[0].Cat(1, questions[1:]...)
	return Hops{q, attention[0].Cat(1, attention[1:]...), f.hop.Forward(q.Reshape(batch, -1))}
}
