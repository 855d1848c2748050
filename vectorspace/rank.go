package vectorspace

import (
	"karl/dataset"
	"karl/query"
)

// Ranking says how well the vectors of gold queries point at their answers, as Table 5 of the KARL paper does.
type Ranking struct {
	Questions  int     `json:"questions"`  // those with a SELECT query and an entity among the answers
	Candidates int     `json:"candidates"` // the distinct entities that answer any of them
	MRR        float64 `json:"mrr"`
	HitsAt10   float64 `json:"hits_at_10"`
	HitsAt100  float64 `json:"hits_at_100"`
}

// RankAnswers ranks all the candidates for each question, the most similar to its gold query first.
// A question's rank is that of its best-placed answer; a wrong candidate wins a tie.
func (s *Space) RankAnswers(questions []dataset.Question) Ranking {
	candidates := map[query.Term]Vector{}
	answers := make([]map[query.Term]bool, len(questions))
	for i, q := range questions {
		answers[i] = map[query.Term]bool{}
		for _, answer := range q.Answers {
			if answer.Kind == query.KindIRI && q.Query != nil && q.Query.Form == query.Select {
				answers[i][answer], candidates[answer] = true, s.Term(answer)
			}
		}
	}
	r := Ranking{Candidates: len(candidates)}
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

func rank(target Vector, right map[query.Term]bool, candidates map[query.Term]Vector) int {
	best := 0.0
	for answer := range right {
		best = max(best, Similarity(target, candidates[answer]))
	}
	place := 1
	for candidate, vector := range candidates {
		if !right[candidate] && Similarity(target, vector) >= best {
			place++
		}
	}
	return place
}
