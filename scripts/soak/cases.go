package main

import (
	"context"
	"fmt"
	"math/rand/v2"
	"strings"

	"karl/kb"
	"karl/models"
	"karl/synth"
)

const (
	seed      = 7
	newEvery  = 20  // one question in so many has never been asked, so that caches keep filling
	rateEvery = 101 // and one in so many gets a verdict, if it went to the API
)

// testCase is a question for a route, with the gist of the reply that a lone client got.
type testCase struct{ route, question, want string }

// routes are taken in turn.
var routes = []string{api, api, page, api, gerbil, api, api, text2sparql, api, api, download}

var odd = []string{
	"?", "東京", `<script>alert(1)</script>`, `Who is "} DROP ALL #?`, "=1+1", "top 0 films over 1e999 hours",
	strings.Repeat("Peru or ", 60) + "Chile?", strings.Repeat("long ", 200),
}

// writeCases writes n questions on the sample graph: of every kind that karl answers, a tenth that it declines, and a
// few odd ones.
func writeCases(ctx context.Context, folder string, n int) ([]testCase, error) {
	sample, err := kb.LoadBytes(ctx, models.SampleName, models.Sample, folder)
	if err != nil {
		return nil, err
	}
	defer sample.Close()
	written, err := synth.Questions(ctx, sample, synth.Options{N: max(1, n-n/10-len(odd)), Seed: seed, Lexicon: synth.DBpedia()})
	if err != nil {
		return nil, err
	}
	texts := odd
	for _, q := range append(written, synth.Refusals(n/10, seed)...) {
		texts = append(texts, q.Text)
	}
	cases := make([]testCase, len(texts))
	for i, text := range texts {
		cases[i] = testCase{route: routes[i%len(routes)], question: text}
	}
	return cases, nil
}

// pick returns the nth question of the load.
func pick(cases []testCase, n int) testCase {
	random := rand.New(rand.NewPCG(seed, uint64(n)))
	c := cases[random.IntN(len(cases))]
	if n%newEvery == 0 {
		words := strings.Fields(c.question)
		words[random.IntN(len(words))] = fmt.Sprintf("X%x", n)
		c.question, c.want = strings.Join(words, " "), ""
	}
	return c
}
