package nl2sparql

import (
	"slices"

	"karl/linker"
)

// Used returns the entities and quantities that actions point at.
func Used(actions []Action) (used []*linker.Candidate) {
	for _, a := range actions {
		if a.Candidate != nil {
			used = append(used, a.Candidate)
		}
	}
	return used
}

// Outside returns a question without the words that the actions point at.
func Outside(q *linker.Question, actions []Action) string {
	text := []byte(q.Raw)
	for _, c := range Used(actions) {
		for i := c.Start; i < c.End; i++ {
			text[i] = ' '
		}
	}
	return string(text)
}

// Unsaid returns the stems that are left when each relation and class of the actions has taken those of its label.
func Unsaid(stems []string, actions []Action) []string {
	stems = slices.Clone(stems)
	for _, a := range actions {
		if a.Item == nil {
			continue
		}
		for _, stem := range a.Item.Stems {
			if i := slices.Index(stems, stem); i >= 0 {
				stems = slices.Delete(stems, i, i+1)
			}
		}
	}
	return stems
}
