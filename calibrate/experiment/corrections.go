package main

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"karl/answer"
	"karl/calibrate"
	"karl/dataset"
	"karl/query"
	"karl/vectorspace"
)

const corrected = 50

func (e *experiments) corrections(ctx context.Context) error {
	feedback, err := e.missedQuestions(ctx)
	if err != nil {
		return err
	}
	model, err := e.calibrate(ctx, e.slice, e.before, feedback)
	if err != nil {
		return err
	}
	var questions, reworded []dataset.Question
	for _, f := range feedback {
		questions = append(questions, f.Question)
		if f.Text = reword(f.Text); f.Text != "" {
			reworded = append(reworded, f.Question)
		}
	}
	now, err := evaluate(ctx, model, e.slice, slices.Concat(questions, e.dev))
	if err != nil {
		return err
	}
	e.atLeast(fmt.Sprintf("share of %d corrected questions now right", len(questions)), shareRight(now[:len(questions)]), 0.80, 1)
	weights := *model
	weights.Approved = nil
	alone, err := evaluate(ctx, &weights, e.slice, questions)
	if err != nil {
		return err
	}
	fmt.Printf("    by the weights alone: %.3f, with misses by stage %v\n", shareRight(alone), answer.Summarise(alone).Stages)
	e.atMost(fmt.Sprintf("loss on the %d dev questions", len(e.dev)), macroF1(e.earlier)-macroF1(now[len(questions):]), 0.02, 0)

	unanswerable, err := e.load("dbpedia/answerable/%s.dev.json", "unanswerable")
	if err != nil {
		return err
	}
	for i, set := range [][]dataset.Question{reworded, unanswerable} {
		before, after, err := e.compare(ctx, model, e.slice, set)
		if err != nil {
			return err
		}
		fmt.Printf("  Macro F1 of %d %s questions: %.3f before, %.3f after\n", len(set), []string{"reworded", "unanswerable"}[i], macroF1(before), macroF1(after))
	}
	return nil
}

func shareRight(outcomes []answer.Outcome) float64 {
	right := slices.DeleteFunc(slices.Clone(outcomes), func(o answer.Outcome) bool { return o.F1 < 1 })
	return float64(len(right)) / float64(len(outcomes))
}

// missedQuestions returns corrections for the first questions that the shipped model gets wrong, of the shuffled
// training files. As in the dev files, a question counts where its query finds 1 to 1,000 answers on the slice.
func (e *experiments) missedQuestions(ctx context.Context) (feedback []calibrate.Feedback, err error) {
	all, err := e.load("dbpedia/questions/%s.train.json", "lcquad", "qald9", "simple")
	if err != nil {
		return nil, err
	}
	rand.New(rand.NewPCG(e.Seed, 0)).Shuffle(len(all), func(i, j int) { all[i], all[j] = all[j], all[i] })
	s, err := answer.NewService(ctx, e.shipped, answer.Graphs{Local: e.slice})
	if err != nil {
		return nil, err
	}
	defer s.Close()
	for i := 0; i < len(all) && len(feedback) < corrected; i++ {
		q, err := s.WithAnswers(ctx, all[i])
		if err != nil {
			return nil, err
		}
		if len(q.Answers) == 0 || len(q.Answers) > 1000 {
			continue
		}
		o, err := s.Evaluate(ctx, q, "")
		if err != nil {
			return nil, err
		}
		if o.F1 < 1 {
			given, _ := query.Parse(o.SPARQL) // nil where there was no reading
			feedback = append(feedback, calibrate.Feedback{Question: q, Reward: vectorspace.Plain().Reward(given, q.Query)})
		}
	}
	return feedback, nil
}

// openings pairs the ways that a question starts with others that mean the same.
var openings = [][2]string{
	{"what is ", "tell me "}, {"what's ", "tell me "}, {"what are ", "name "}, {"what was ", "tell me "},
	{"who is ", "name "}, {"who was ", "name "}, {"who are ", "list "}, {"who ", "which person "},
	{"what ", "which "}, {"which ", "what "}, {"in which ", "in what "}, {"where ", "in which place "},
	{"name ", "give me "}, {"list ", "show me "}, {"give me ", "list "}, {"count ", "give the number of "},
	{"how many ", "what number of "},
}

// reword returns a question with another opening, or "" where it knows none.
func reword(question string) string {
	for _, pair := range openings {
		if n := len(pair[0]); len(question) > n && strings.EqualFold(question[:n], pair[0]) {
			return pair[1] + strings.TrimRight(question[n:], " ?.")
		}
	}
	return ""
}
