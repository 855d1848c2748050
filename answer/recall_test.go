package answer_test

import (
	"testing"

	"karl/answer"
)

func TestAnApprovedQueryAnswersItsQuestionAndItsOwnKey(t *testing.T) {
	model := *shippedModel(t)
	model.Approved = answer.Approved{answer.Key("What is the capital of Canada?"): "SELECT ?x { dbr:Peru dbo:capital ?x }"}
	s := must(answer.NewService(t.Context(), &model, answer.Graphs{Local: sample(t)}))
	defer s.Close()
	wantAnswers(t, s, map[string]string{"what is the capital of canada": "Lima", "Name the capital of Canada": "Ottawa"})
	request := answer.Request{Question: "What is the capital of Canada?"}
	request.Reading = must(s.Ask(t.Context(), request)).Key
	if got := labels(must(s.Ask(t.Context(), request))); got != "Lima" {
		t.Errorf("with the reply's key: got %s", got)
	}
}
