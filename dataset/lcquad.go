package dataset

import (
	"encoding/json"
	"fmt"
	"strings"
)

// readLCQuAD reads LC-QuAD 1.0's list of questions, which has no answers.
func readLCQuAD(text []byte) ([]Question, error) {
	var entries []struct {
		ID       id     `json:"_id"`
		Question string `json:"corrected_question"`
		SPARQL   string `json:"sparql_query"`
	}
	if err := json.Unmarshal(text, &entries); err != nil {
		return nil, err
	}
	questions := make([]Question, len(entries))
	for i, e := range entries {
		questions[i] = Question{ID: e.ID.or(i), Text: strings.TrimSpace(e.Question), SPARQL: e.SPARQL}
		if questions[i].Text == "" {
			return nil, fmt.Errorf(`question %s has no "corrected_question": a JSON list is read as LC-QuAD 1.0`, questions[i].ID)
		}
	}
	return questions, nil
}
