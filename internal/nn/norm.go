package nn

import "karl/internal/torch"

// LayerNorm normalises the last dimension.
type LayerNorm struct {
	Weight, Bias torch.Tensor
	Epsilon      float64
}

// NewLayerNorm makes a LayerNorm with PyTorch's epsilon.
func NewLayerNorm(b Builder, width int) LayerNorm {
	return LayerNorm{b.Weight("weight", 1, 0, width), b.Weight("bias", 0, 0, width), 1e-5}
}

// Forward keeps the shape.
func (n LayerNorm) Forward(x torch.Tensor) torch.Tensor {
	return x.LayerNorm(n.Weight, n.Bias, n.Epsilon)
}
