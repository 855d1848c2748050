package bert

import "karl/internal/torch"

// LastStates returns the last layer's states, padded to the longest text.
func (m *Model) LastStates(s *torch.Scope, texts [][]Token) []float32 {
	return s.Zeros(1).Add(m.forward(s, texts, longestOf(texts))[m.Layers]).Floats() // the sum has full precision
}

// ReadWith reads a text again, with a number of threads.
func (m *Model) ReadWith(threads int, text Text) ([]uint16, error) {
	err := torch.Run(torch.Mode{Device: m.reader, Threads: threads}, func(s *torch.Scope) { m.fill(s, []*Text{&text}) })
	return text.States, err
}
