package nn

import "karl/internal/torch"

// FeedForward is two linear maps with a ReLU between them.
type FeedForward struct {
	Up, Down Linear
}

// NewFeedForward makes a FeedForward.
func NewFeedForward(b Builder, in, hidden, out int) FeedForward {
	return FeedForward{NewLinear(b.In("up"), in, hidden), NewLinear(b.In("down"), hidden, out)}
}

// Forward maps [..., in] to [..., out].
func (f FeedForward) Forward(x torch.Tensor) torch.Tensor {
	return f.Down.Forward(f.Up.Forward(x).Relu())
}
