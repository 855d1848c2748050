package nn

import "karl/internal/torch"

// Masked is added to a score to rule it out.
const Masked = -1e9

// Attention is multi-head attention.
type Attention struct {
	Query, Key, Value, Out Linear
	Heads                  int
}

// Memory is what an Attention attends to, already projected.
type Memory struct {
	Keys, Values torch.Tensor // [batch, heads, length, width/heads]
}

// NewAttention makes an Attention.
func NewAttention(b Builder, width, heads int) Attention {
	linear := func(name string) Linear { return NewLinear(b.In(name), width, width) }
	return Attention{linear("query"), linear("key"), linear("value"), linear("out"), heads}
}

// Remember projects x, [batch, length, width].
func (a Attention) Remember(x torch.Tensor) Memory {
	return Memory{a.split(a.Key.Forward(x)), a.split(a.Value.Forward(x))}
}

// Forward attends from x, [batch, length, width], to m. The mask is added to the scores.
func (a Attention) Forward(x torch.Tensor, m Memory, mask torch.Tensor) torch.Tensor {
	heads := a.split(a.Query.Forward(x)).Attend(m.Keys, m.Values, mask)
	return a.Out.Forward(heads.Transpose(1, 2).Reshape(x.Shape()...))
}

func (a Attention) split(x torch.Tensor) torch.Tensor {
	shape := x.Shape()
	return x.Reshape(shape[0], shape[1], a.Heads, -1).Transpose(1, 2)
}

// PaddingMask hides what lies past each sequence's length. It has the shape [batch, 1, 1, longest].
func PaddingMask(s *torch.Scope, lengths []int, longest int) torch.Tensor {
	mask := make([]float32, len(lengths)*longest)
	for i, n := range lengths {
		for j := n; j < longest; j++ {
			mask[i*longest+j] = Masked
		}
	}
	return s.Floats(mask, len(lengths), 1, 1, longest)
}

// CausalMask hides from each of the last n of total positions those after it. It has the shape [1, 1, n, total].
func CausalMask(s *torch.Scope, n, total int) torch.Tensor {
	lengths := make([]int, n)
	for i := range lengths {
		lengths[i] = total - n + i + 1
	}
	return PaddingMask(s, lengths, total).Reshape(1, 1, n, total)
}
