package torch

// Fail leaves the scope at once, and makes Run return an error with the text of err.
func (s *Scope) Fail(err error) { panic(failure(err.Error())) }
