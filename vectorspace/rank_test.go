package vectorspace_test

import (
	"os"
	"slices"
	"testing"

	"karl/dataset"
	"karl/query"
	"karl/vectorspace"
)

// ranking says how well the vectors of gold queries point at their answers, as Table 5 of the KARL paper does.
type ranking struct {
	Questions  int // those with a SELECT query and an entity among the answers
	Candidates int // the distinct entities that answer any of them
	MRR        float64
	HitsAt10   float64
	HitsAt100  float64
}

// rankAnswers ranks all the candidates for each question, the most similar to its gold query first.
// A question's rank is that of its best-placed answer; a wrong candidate wins a tie.
func rankAnswers(s *vectorspace.Space, questions []dataset.Question) ranking {
	candidates := map[query.Term]vectorspace.Vector{}
	answers := make([]map[query.Term]bool, len(questions))
	for i, q := range questions {
		answers[i] = map[query.Term]bool{}
		for _, answer := range q.Answers {
			if answer.Kind == query.KindIRI && q.Query != nil && q.Query.Form == query.Select {
				answers[i][answer], candidates[answer] = true, s.Term(answer)
			}
		}
	}
	r := ranking{Candidates: len(candidates)}
	for i, q := range questions {
		if len(answers[i]) == 0 {
			continue
		}
		place := rank(s.Query(q.Query), answers[i], candidates)
		r.Questions++
		r.MRR += 1 / float64(place)
		if place <= 10 {
			r.HitsAt10++
		}
		if place <= 100 {
			r.HitsAt100++
		}
	}
	n := float64(max(r.Questions, 1))
	r.MRR, r.HitsAt10, r.HitsAt100 = r.MRR/n, r.HitsAt10/n, r.HitsAt100/n
	return r
}

func rank(target vectorspace.Vector, right map[query.Term]bool, candidates map[query.Term]vectorspace.Vector) int {
	best := 0.0
	for answer := range right {
		best = max(best, vectorspace.Similarity(target, candidates[answer]))
	}
	place := 1
	for candidate, vector := range candidates {
		if !right[candidate] && vectorspace.Similarity(target, vector) >= best {
			place++
		}
	}
	return place
}

func TestTheMostSimilarAnswerRanksFirst(t *testing.T) {
	question := func(text, answer string) dataset.Question {
		return dataset.Question{Query: parse(t, text), Answers: []query.Term{query.IRI(query.DBR + answer)}}
	}
	got := rankAnswers(smallSpace(t), []dataset.Question{
		question(`SELECT ?x { dbr:France dbo:capital ?x }`, "Paris"),
		question(`SELECT ?x { ?x dbo:capital dbr:Paris }`, "Zürich"),
		question(`ASK { ?x dbo:capital dbr:Paris }`, "France"),
		{},
	})
	if want := (ranking{Questions: 2, Candidates: 2, MRR: 0.75, HitsAt10: 1, HitsAt100: 1}); got != want {
		t.Errorf("got %+v", got)
	}
}

// TestRankingOnQALD needs ../shared, beside the repository, and real vectors in KARL_GLOVE.
func TestRankingOnQALD(t *testing.T) {
	const data = "../../shared/data/dbpedia/"
	if _, err := os.Stat(data); err != nil || os.Getenv("KARL_GLOVE") == "" {
		t.Skip("needs ../shared/data/dbpedia, and the name or path of GloVe vectors in KARL_GLOVE")
	}
	space := spaceOf(t, os.Getenv("KARL_GLOVE"))
	for _, name := range []string{"answerable/qald9.dev.json", "as-published/qald-9-test-multilingual.json"} {
		questions, err := dataset.Load(data + name)
		if err != nil {
			t.Fatal(err)
		}
		own := rankAnswers(space, questions)
		// As a control, each SELECT question gets the query of the one before it.
		questions = slices.DeleteFunc(questions, func(q dataset.Question) bool { return q.Query == nil || q.Query.Form != query.Select })
		previous := questions[len(questions)-1].Query
		for i := range questions {
			questions[i].Query, previous = previous, questions[i].Query
		}
		control := rankAnswers(space, questions)
		t.Logf("%s\nown query:     %+v\nanother query: %+v", name, own, control)
		if own.MRR <= control.MRR {
			t.Error("a query's vector says nothing about its answers")
		}
	}
}
