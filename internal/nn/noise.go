package nn

import (
	"math/rand/v2"

	"karl/internal/torch"
)

// Noise is the randomness of one training pass. At inference it is nil, and changes nothing.
type Noise struct {
	*rand.Rand
	// masks is a long run of dropout factors. Cutting masks from it is faster than drawing them, and unlike
	// libtorch's shared generator it gives the same result however the workers are scheduled.
	masks torch.Tensor
}

const (
	dropoutRate = 0.1
	maskLength  = 1 << 23
)

func dropoutMasks(s *torch.Scope, seed uint64) torch.Tensor {
	random, masks := rand.New(rand.NewPCG(seed, 1)), make([]float32, maskLength)
	for i := range masks {
		if random.Float64() >= dropoutRate {
			masks[i] = 1 / (1 - dropoutRate)
		}
	}
	return s.Floats(masks, maskLength)
}

// Dropout zeroes a tenth of x's elements and scales the rest to keep the mean.
func (n *Noise) Dropout(x torch.Tensor) torch.Tensor {
	if n == nil {
		return x
	}
	shape, size := x.Shape(), x.Size()
	return x.Mul(x.Scope().Use(n.masks).Narrow(0, n.IntN(max(maskLength-size, 1)), size).Reshape(shape...))
}

// Chance is true with probability p in training, and never at inference.
func (n *Noise) Chance(p float64) bool { return n != nil && n.Float64() < p }
