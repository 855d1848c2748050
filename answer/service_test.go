package answer_test

import (
	"errors"
	"math"
	"slices"
	"strings"
	"sync"
	"testing"

	"karl/answer"
	"karl/graph"
	"karl/query"
)

var onTheSample = map[string]string{
	"What is the capital of Canada?":             "Ottawa",
	"capital of canada":                          "Ottawa",
	"WHAT IS THE CAPITAL OF CANADA":              "Ottawa",
	"\ufeff  what’s the\tcapital of Canda ?\r\n": "Ottawa",
	"Which countries border Portugal?":           "Spain",
	"How many countries border Germany":          "9",
	"Who directed Jaws?":                         "Steven Spielberg",
	"Is Ottawa the capital of Canada?":           "true",
	"Is Toronto the capital of Canada?":          "false",
	"Which is larger, Peru or Belgium?":          "Peru",
	"Which country has the largest area?":        "Russia",
	"Who is Ridley Scott?":                       "Ridley Scott",

	"Who is Ridley Scott married to?":         "no_fact",
	"What is the capital of Xqzvwlandia?":     "no_entity",
	"What is the average area of a country?":  "unsure",
	"Do you have a body?":                     "inexpressible",
	"How far is Bangkok from here?":           "inexpressible",
	"How can I sleep better?":                 "inexpressible",
	"Quelle est la capitale de la Belgique ?": "not_english",
}

func TestAnswersOnTheSample(t *testing.T) {
	wantAnswers(t, serve(t, answer.Graphs{Local: sample(t)}), onTheSample)
}

func TestTheShownQueryYieldsTheAnswer(t *testing.T) {
	s := serve(t, answer.Graphs{Local: sample(t)})
	for _, question := range append(s.Examples(t.Context()), "What is the capital of the country with the largest area?") {
		a := must(s.Ask(t.Context(), answer.Request{Question: question}))
		if a.Source == answer.None {
			t.Fatalf("%q: no answer", question)
		}
		if again := must(s.Run(t.Context(), must(query.Parse(a.Query.String())))); !slices.Equal(again.Values, a.Values) {
			t.Errorf("%q: the query gives %v, and the answer was %v", question, again.Values, a.Values)
		}
	}
}

const shop = `@prefix : <http://example.org/shop#> . @prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
:Kettle rdfs:subClassOf :Appliance . :Toaster rdfs:subClassOf :Appliance .
:k1 a :Kettle ; :name "Steamy" ; :madeBy :acme ; :weight_g 900 ; :price [ :amount 25 ; :currency "EUR" ] .
:k2 a :Kettle ; :name "Boilmaster" ; :madeBy :zenith ; :weight_g 1400 ; :price [ :amount 60 ; :currency "EUR" ] .
:t1 a :Toaster ; :name "Crispy" ; :madeBy :acme ; :weight_g 2100 ; :price [ :amount 40 ; :currency "EUR" ] .
:acme a :Manufacturer ; :name "Acme & Sons" ; :city "Ghent" . :zenith a :Manufacturer ; :name "Zenith" ; :city "Porto" .`

func TestAnswersOnAGraphThatTheModelHasNotSeen(t *testing.T) {
	wantAnswers(t, serve(t, answer.Graphs{Local: index(t, "shop.ttl", []byte(shop))}), map[string]string{
		"Who makes the Boilmaster?":              "Zenith",
		"Which toasters are made by Acme & Sons": "Crispy",
		"manufacturers in Ghent":                 "Acme & Sons",
		"How many appliances are there?":         "3",
		"What is the price of Crispy?":           "40",
		"Which kettle has the highest price?":    "Boilmaster",
		"Which appliances weigh more than 1 kg?": "Boilmaster|Crispy",
	})
}

func TestAskersCanChooseTheEntityAndTheReading(t *testing.T) {
	s := serve(t, answer.Graphs{Local: sample(t)})
	request := answer.Request{Question: "In which country is London?"}
	first := must(s.Ask(t.Context(), request))
	if labels(first) != "United Kingdom" || len(first.Links) != 1 || len(first.Links[0].Others) == 0 || len(first.Others) == 0 {
		t.Fatalf("got %s, with the links %v and the other readings %v", labels(first), first.Links, first.Others)
	}
	request.Entity = first.Links[0].Others[0].Term.Value
	if got := labels(must(s.Ask(t.Context(), request))); got != "Canada" {
		t.Errorf("as %s: got %s", request.Entity, got)
	}
	request.Entity, request.Reading = "", first.Others[0].Key
	if a := must(s.Ask(t.Context(), request)); a.Source == answer.None || a.Words != first.Others[0].Words {
		t.Errorf("got the reading %q, want %q", a.Words, first.Others[0].Words)
	}
}

func TestBadQuestionsAreRefused(t *testing.T) {
	s := serve(t, answer.Graphs{Local: sample(t)})
	for question, want := range map[string]string{
		"": "empty", "\u200b \n\u200b": "empty", "caf\xe9": "UTF-8", strings.Repeat("why ", 200): "limit is 500", strings.Repeat("?", 400): "too many",
	} {
		if _, err := s.Ask(t.Context(), answer.Request{Question: question}); !errors.Is(err, answer.ErrBadQuestion) || !strings.Contains(err.Error(), want) {
			t.Errorf("%.20q: got %v, want %q", question, err, want)
		}
	}
}

func TestConcurrentAnswersAreThoseGivenOneAtATime(t *testing.T) {
	s := serve(t, answer.Graphs{Local: sample(t)})
	var group sync.WaitGroup
	for question := range onTheSample {
		alone := must(s.Ask(t.Context(), answer.Request{Question: question}))
		group.Go(func() {
			if a := must(s.Ask(t.Context(), answer.Request{Question: question})); labels(a) != labels(alone) || math.Abs(a.Confidence-alone.Confidence) > 1e-4 {
				t.Errorf("%q: got %s with %v, and alone %s with %v", question, labels(a), a.Confidence, labels(alone), alone.Confidence)
			}
		})
	}
	group.Wait()
}

func FuzzAsk(f *testing.F) {
	for _, seed := range []string{"?", "0", "'s", "東京", "\ue000", "> } DROP ALL #", "top 0 films over 1e999 hours", "the 99999999999999999999th film", "Peru or Peru or Chile"} {
		f.Add(seed)
	}
	s := serve(f, answer.Graphs{Local: sample(f)})
	f.Fuzz(func(t *testing.T, question string) {
		a, err := s.Ask(t.Context(), answer.Request{Question: question})
		switch {
		case errors.Is(err, answer.ErrBadQuestion), errors.Is(err, graph.ErrTooCostly):
		case err != nil:
			t.Fatal(err)
		case (a.Source == answer.None) != (len(a.Values) == 0) || (a.Source == answer.None) != (a.Reason.Explain() != ""):
			t.Fatalf("got %+v", a)
		case a.Query != nil:
			must(query.Parse(a.Query.String()))
		}
	})
}
