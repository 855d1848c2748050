package answer

import (
	"context"
	"fmt"
	"strings"
	"time"

	"karl/graph"
	"karl/query"
)

const (
	maxExamples = 5
	examplesFor = 3 * time.Second // the longest that a page waits for them
)

// dbpediaExamples are offered on the graphs that answer them.
var dbpediaExamples = []string{
	"What is the capital of Canada?",
	"Which countries border Brazil?",
	"Which films did Ridley Scott direct?",
	"Which cities in Japan have more than 2 million inhabitants?",
	"Is Sydney the capital of Australia?",
}

// Examples returns a few questions that the service answers with confidence. It looks for them once.
func (s *Service) Examples(ctx context.Context) []string {
	s.examples.Lock()
	defer s.examples.Unlock()
	if s.examples.found != nil {
		return s.examples.found
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), examplesFor)
	defer cancel()
	found := []string{}
	try := func(question string) {
		if a, err := s.Ask(ctx, Request{Question: question}); err == nil && a.Source != None && a.Confidence > 0.6 {
			found = append(found, question)
		}
	}
	for _, question := range dbpediaExamples {
		try(question)
	}
	relations := s.Catalog.Relations.Items[1:]
	for _, r := range relations[:min(len(relations), 4*maxExamples)] {
		if len(found) == maxExamples {
			break
		}
		x := query.Var("x")
		result, err := s.guide.Run(ctx, &query.Query{
			Target: x, Limit: 1, Where: query.Group{Patterns: []query.Pattern{{S: x, P: query.IRI(r.IRI), O: query.Var("y")}}},
		})
		// A label with a stop word, such as "directed by", is no noun to ask for.
		if words := graph.SplitWords(r.Label); err == nil && len(result.Values) > 0 && len(strings.Fields(words)) == len(r.Stems) {
			try(fmt.Sprintf("What is the %s of %s?", words, result.Values[0].Label))
		}
	}
	s.examples.found = found
	return found
}
