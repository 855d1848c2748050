package train

import (
	"context"
	"slices"

	"karl/graph"
	"karl/internal/bert"
	"karl/internal/nn"
	"karl/internal/torch"
	"karl/linker"
	"karl/nl2sparql"
	"karl/query"
)

// The tagger is trained briefly, so that it is hardly surer of its training questions than of others: the translator
// learns from those how far to trust it.
const taggerEpochs, taggerRate = 2, 2e-3

// findNames finds the names in the lessons, and drops those that lack one.
func (r *run) findNames(ctx context.Context) error {
	for _, c := range r.corpora {
		if err := r.each(ctx, "finding names", len(c.lessons), func(i int) error { return c.lessons[i].locate(ctx, c.graph) }); err != nil {
			return err
		}
		c.lessons = slices.DeleteFunc(c.lessons, func(l *lesson) bool { return l.names == nil })
	}
	r.logf("%d questions name all of their entities", len(r.lessons()))
	return nil
}

func (r *run) trainTagger(ctx context.Context) error {
	return r.train(ctx, r.taggerLoop(taggerEpochs, taggerRate))
}

func (r *run) taggerLoop(epochs int, rate float64) loop {
	return loop{
		name: "tagger", params: r.model.TaggerParams, rate: rate, epochs: epochs,
		groups: [][]*lesson{slices.DeleteFunc(r.lessons(), func(l *lesson) bool { return l.Query == nil })},
		loss: func(s *torch.Scope, batch []*lesson, noise *nn.Noise) torch.Tensor {
			names := make([][]linker.Span, len(batch))
			for i, l := range batch {
				names[i] = l.names
			}
			return r.model.Tagger.Loss(s, textsOf(batch), names, noise)
		},
	}
}

// tag gives every lesson the tagger's spans.
func (r *run) tag(ctx context.Context) error {
	all := r.lessons()
	slices.SortStableFunc(all, func(a, b *lesson) int { return len(a.text.Tokens) - len(b.text.Tokens) })
	batches := slices.Collect(slices.Chunk(all, batchSize))
	return r.each(ctx, "tagging", len(batches), func(i int) error {
		tagged, err := r.model.Tagger.Tag(textsOf(batches[i]))
		for j, l := range batches[i] {
			l.tagged = tagged[j]
		}
		return err
	})
}

func textsOf(batch []*lesson) []*bert.Text {
	texts := make([]*bert.Text, len(batch))
	for i, l := range batch {
		texts[i] = l.text
	}
	return texts
}

// locate finds the words that name each entity of the lesson's query.
func (l *lesson) locate(ctx context.Context, g graph.Graph) error {
	names := []linker.Span{}
	if l.Query != nil {
		for _, term := range nl2sparql.Named(l.Query) {
			x := query.Var("x")
			found, err := g.Run(ctx, &query.Query{Target: x, Where: query.Group{Values: []query.Values{{Var: x, Terms: []query.Term{term}}}}})
			if err != nil {
				return err
			}
			label := graph.LocalName(term.Value)
			if len(found.Values) > 0 {
				label = found.Values[0].Label
			}
			span, ok := linker.Locate(l.text, l.Mentions[term], label)
			if !ok || slices.ContainsFunc(names, span.Overlaps) {
				return nil
			}
			names, l.named = append(names, span), append(l.named, graph.Entity{Term: term, Label: label, Name: label})
		}
	}
	l.names = names
	return nil
}
