package bert

import "karl/internal/torch"

// LastStates returns the last layer's states, padded to the longest text.
func (m *Model) LastStates(s *torch.Scope, texts [][]Token) []float32 {
	return s.Zeros(1).Add(m.forward(s, texts, longestOf(texts))[m.Layers]).Floats() // the sum has full precision
}
