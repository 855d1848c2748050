package paper

import (
	"context"
	"fmt"
	"slices"

	"karl/dataset"
	"karl/internal/bert"
	"karl/internal/rdfio"
	"karl/kb"
	"karl/query"
)

// example is a question made ready for the network and the graph.
type example struct {
	*dataset.Question
	topics, gold []query.Term
	lost         bool // inGraph did not find its topic

	length int        // in tokens
	words  []int      // for the BiGRU
	text   *bert.Text // for BERT
}

// examples takes topics and answers to be names in a file of plain triples.
func examples(questions []dataset.Question) ([]*example, error) {
	all := make([]*example, len(questions))
	for i, q := range questions {
		if q.Topic == "" {
			return nil, fmt.Errorf("question %s, %q, has no topic entity: mark it as in \"who wrote [Dune]\"", q.ID, q.Text)
		}
		all[i] = &example{Question: &questions[i], topics: []query.Term{rdfio.PlainEntity(q.Topic)}}
		for _, answer := range q.Answers {
			all[i].gold = append(all[i].gold, rdfio.PlainEntity(answer.Value))
		}
	}
	return all, nil
}

// around returns the text before the topic and after it.
func (e *example) around() (before, after string) {
	return e.Text[:e.TopicAt], e.Text[e.TopicAt+len(e.Topic):]
}

// inGraph returns the examples whose topic the graph has. It is an error when there are none.
func inGraph(ctx context.Context, g *kb.KB, all []*example) ([]*example, error) {
	reified, err := g.Reify(ctx, nil)
	if err != nil {
		return nil, err
	}
	var known []*example
	for _, e := range all {
		nodes, err := reified.Nodes(ctx, e.topics)
		if err != nil {
			return nil, err
		}
		if e.lost = len(nodes) == 0; !e.lost {
			known = append(known, e)
		}
	}
	if known == nil {
		return nil, fmt.Errorf("the graph has none of the %d questions' topics: it must be the file of plain triples that they ask about", len(all))
	}
	return known, nil
}

// batches deals examples into batches of like length. Among those of one length it keeps the order.
func batches(all []*example, size int) [][]*example {
	sorted := slices.Clone(all)
	slices.SortStableFunc(sorted, func(a, b *example) int { return a.length - b.length })
	return slices.Collect(slices.Chunk(sorted, size))
}
