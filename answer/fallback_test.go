package answer_test

import (
	"slices"
	"strings"
	"testing"

	"karl/answer"
	"karl/dataset"
	"karl/query"
	"karl/synth"
)

var pathsOnTheSample = map[string]string{
	"What is the capital of Canada?":                                                 "Ottawa",
	"Which countries border Portugal?":                                               "Spain",
	"What is the capital of the country that Lyon is in?":                            "Paris",
	"What is the capital of the country that borders the country that Lisbon is in?": "Madrid",
	"Which country borders both Portugal and France?":                                "Spain",
	"Can you tell me who directed Jaws?":                                             "Steven Spielberg",
}

func askGFC(t *testing.T, s *answer.Service, question string) *answer.Answer {
	return must(s.Ask(t.Context(), answer.Request{Question: question, Reasoner: answer.GFC}))
}

func wantPaths(t *testing.T, s *answer.Service) {
	t.Helper()
	for question, want := range pathsOnTheSample {
		a := askGFC(t, s, question)
		if labels(a) != want || a.Source != answer.GFC {
			t.Errorf("%q: got %s from %s, want %s; read as %q with %.2f", question, labels(a), a.Source, want, a.Words, a.Confidence)
		} else if again := must(s.Run(t.Context(), must(query.Parse(a.Query.String())))); !slices.Equal(again.Values, a.Values) {
			t.Errorf("%q: the query gives %v, and the answer was %v", question, again.Values, a.Values)
		}
	}
}

func TestGFCAnswersWithTheQueryOfItsPath(t *testing.T) {
	wantPaths(t, serve(t, answer.Graphs{Local: sample(t)}))
}

func TestGFCShowsEachHop(t *testing.T) {
	a := askGFC(t, serve(t, answer.Graphs{Local: sample(t)}), "What is the capital of the country that Lyon is in?")
	if len(a.Path) != 2 || a.Path[0].From.Label != "Lyon" || !a.Path[1].From.Term.IsZero() {
		t.Fatalf("got %+v", a.Path)
	}
	for i, want := range []struct{ relation, entity string }{{"country", "France"}, {"capital", "Paris"}} {
		hop := a.Path[i]
		if followed := hop.Relations[0]; followed.Label != want.relation || followed.Score < 0.3 || followed.Score > 1 || len(hop.Relations) < 2 {
			t.Errorf("hop %d follows %+v", i+1, hop.Relations)
		}
		if hop.Reached != 1 || hop.Entities[0].Label != want.entity {
			t.Errorf("hop %d reaches %+v", i+1, hop.Entities)
		}
		readsCapital := slices.ContainsFunc(hop.Words, func(w answer.HopWord) bool { return a.Question[w.Start:w.End] == "capital" })
		if len(hop.Words) == 0 || readsCapital != (want.relation == "capital") {
			t.Errorf("hop %d attends to %+v", i+1, hop.Words)
		}
	}
}

func TestGFCGivesNoListForAQuestionThatWantsMore(t *testing.T) {
	graph := sample(t)
	model := *shippedModel(t)
	model.Ranker.Threshold = 0 // the guard must not rest on a low confidence
	s := must(answer.NewService(t.Context(), &model, answer.Graphs{Local: graph}))
	defer s.Close()
	questions := []dataset.Question{
		{Text: "Does Spain border France?"}, {Text: "Can Spain be said to border France?"}, {Text: "How many countries border Germany?"},
		{Text: "Count the films directed by Steven Spielberg"}, {Text: "What is the largest city in Japan?"},
		{Text: "Which film did Steven Spielberg direct first?"}, {Text: "Which neighbours of Germany do not use the euro?"},
	}
	for _, q := range must(synth.Questions(t.Context(), graph, synth.Options{N: 400, Seed: 7, Lexicon: synth.DBpedia()})) {
		if slices.Contains([]string{"yes-no", "count", "superlative"}, q.Kind) {
			questions = append(questions, q)
		}
	}
	for _, q := range questions {
		if a := askGFC(t, s, q.Text); len(a.Values) > 1 {
			t.Errorf("%q: got %s", q.Text, labels(a))
		}
	}
}

func TestGFCIsAskedOnlyWhereKARLIsUnsure(t *testing.T) {
	graph := sample(t)
	if a := must(serve(t, answer.Graphs{Local: graph}).Ask(t.Context(), answer.Request{Question: "Who directed Jaws?"})); a.Source != answer.KARL || a.Path != nil || a.Timings.Fallback != 0 {
		t.Errorf("got %+v", a)
	}

	model := *shippedModel(t)
	model.Ranker.Weights = map[string]float64{"bias": -6} // KARL trusts none of its readings
	s := must(answer.NewService(t.Context(), &model, answer.Graphs{Local: graph}))
	defer s.Close()
	request := answer.Request{Question: "Who directed Jaws?"}
	first := must(s.Ask(t.Context(), request))
	if first.Source != answer.GFC || labels(first) != "Steven Spielberg" || !strings.Contains(first.Query.String(), "dbo:director") {
		t.Fatalf("got %s from %s", labels(first), first.Source)
	}
	if request.Reading = first.Key; labels(must(s.Ask(t.Context(), request))) != labels(first) {
		t.Error("a link to GFC's reading gives another answer")
	}
	if a := must(s.Ask(t.Context(), answer.Request{Question: request.Question, Reasoner: answer.KARL})); a.Source != answer.None {
		t.Errorf("KARL alone: got %s from %s", labels(a), a.Source)
	}
}
