package train

import (
	"context"
	"fmt"
	"slices"
	"time"

	"karl/gfc"
	"karl/internal/nn"
	"karl/internal/torch"
	"karl/query"
)

// Fallback trains the GFC of o.From, or a new one where that has none or anew is set, and writes the model.
func Fallback(ctx context.Context, o Options, anew bool) error {
	r := &run{Options: o, model: o.From, start: time.Now()}
	if anew || r.model.GFC == nil {
		if err := r.model.AddGFC(gfc.DefaultConfig(), o.Seed); err != nil {
			return err
		}
	}
	write := func(context.Context) error { return save(r.model, r.corpora[0].catalog, r.Out) }
	return r.perform(ctx, r.gather, r.favourPaths, r.read, r.findNames, r.tag, r.noteTrained, r.catalogue, r.trainFallback,
		write, r.fitConfidence)
}

// favourPaths drops every second written question that GFC only has to learn to decline.
func (r *run) favourPaths(context.Context) error {
	for _, c := range r.corpora {
		odd := false
		c.lessons = slices.DeleteFunc(c.lessons, func(l *lesson) bool {
			q := l.Query
			if l.fromFile || q == nil || q.Form == query.Select && q.Order == nil && q.Having == nil && q.Where.NotExists == nil {
				return false
			}
			odd = !odd
			return odd
		})
	}
	return nil
}

// walks is a lesson as GFC learns it: from each of its names, on its graph.
type walks struct {
	reasoner *gfc.Reasoner
	examples []*gfc.Example
}

// trainFallback trains the model's GFC, if it has one, on the lessons, whose names have been found and tagged.
func (r *run) trainFallback(ctx context.Context) error {
	if r.model.GFC == nil {
		return nil
	}
	taught, groups := map[*lesson]walks{}, make([][]*lesson, len(r.corpora))
	for n, c := range r.corpora {
		reasoner, err := r.model.GFC.On(ctx, c.graph, c.catalog)
		if err != nil {
			return err
		}
		examples := make([][]*gfc.Example, len(c.lessons))
		err = r.each(ctx, "finding paths", len(c.lessons), func(i int) (err error) {
			examples[i], err = c.lessons[i].walks(ctx, c, reasoner)
			return err
		})
		if err != nil {
			return err
		}
		for i, l := range c.lessons {
			if examples[i] != nil {
				taught[l], groups[n] = walks{reasoner, examples[i]}, append(groups[n], l)
			}
		}
	}
	r.logf("%d questions have a name to walk from", len(taught))

	// A step that has begun is finished, so that the checkpoint after an interruption is exact.
	steady := context.WithoutCancel(ctx)
	return r.train(ctx, loop{
		name: "fallback", params: r.model.GFCParams, rate: r.Rate, epochs: r.Epochs, groups: groups,
		loss: func(s *torch.Scope, batch []*lesson, noise *nn.Noise) torch.Tensor {
			examples, weights := make([]*gfc.Example, len(batch)), make([]float64, len(batch))
			for i, l := range batch {
				examples[i], weights[i] = taught[l].examples[noise.IntN(len(taught[l].examples))], l.weight
			}
			loss, err := taught[batch[0]].reasoner.Loss(steady, s, examples, weights, noise)
			if err != nil {
				s.Fail(fmt.Errorf("a walk failed: %w", err))
			}
			return loss
		},
	})
}

// falseName is the tagger's chance above which words that are no name teach GFC not to start from them.
const falseName = 0.1

// walks returns an example for each name of the lesson, and one for the likeliest words that only look like a name.
func (l *lesson) walks(ctx context.Context, c *corpus, reasoner *gfc.Reasoner) ([]*gfc.Example, error) {
	var examples []*gfc.Example
	for i, span := range l.names {
		x, err := reasoner.Teach(ctx, c.graph, gfc.Topic{Text: l.text, Names: l.tagged, Span: span}, l.named[i].Term, l.Query, len(l.names))
		if err != nil {
			return nil, err
		}
		examples = append(examples, x)
	}
	for _, span := range l.tagged {
		if (span.Chance() > falseName || examples == nil) && !slices.ContainsFunc(l.names, span.Overlaps) {
			return append(examples, gfc.Decline(gfc.Topic{Text: l.text, Names: l.tagged, Span: span})), nil
		}
	}
	return examples, nil
}
