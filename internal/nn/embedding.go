package nn

import "karl/internal/torch"

// Embedding is a table of vectors.
type Embedding struct {
	Weight torch.Tensor
}

// NewEmbedding makes a table whose elements start with the given deviation.
func NewEmbedding(b Builder, rows, width int, deviation float64) Embedding {
	return Embedding{b.Weight("weight", 0, deviation, rows, width)}
}

// Forward returns [len(rows), width].
func (e Embedding) Forward(s *torch.Scope, rows []int) torch.Tensor {
	return s.Use(e.Weight).Rows(rows)
}

// First returns the first n rows, as for the positions of a sequence.
func (e Embedding) First(s *torch.Scope, n int) torch.Tensor { return s.Use(e.Weight).Narrow(0, 0, n) }
