package main

import (
	"context"
	"fmt"
	"path/filepath"

	"karl/answer"
	"karl/dataset"
	"karl/kb"
)

func (e *experiments) metaQA(ctx context.Context) error {
	k, err := kb.Load(ctx, []string{filepath.Join(e.Data, "metaqa", "kb.txt")}, e.work, kb.Options{})
	if err != nil {
		return err
	}
	defer k.Close()
	model, err := e.calibrate(ctx, k, nil, nil)
	if err != nil {
		return err
	}
	for _, set := range []struct {
		hops          string
		every         int
		floor, target float64
	}{{"1-hop", 10, 0.80, 0.95}, {"2-hop", 20, 0.55, 0.85}} {
		all, err := e.load("metaqa/%s/qa_dev.txt", set.hops)
		if err != nil {
			return err
		}
		var some []dataset.Question
		for i := set.every - 1; i < len(all); i += set.every {
			some = append(some, all[i])
		}
		before, after, err := e.compare(ctx, model, k, some)
		if err != nil {
			return err
		}
		what := fmt.Sprintf("Hits@1 on %d of %s dev, from %.3f", len(some), set.hops, answer.Summarise(before).HitsAt1)
		e.atLeast(what, answer.Summarise(after).HitsAt1, set.floor, set.target)
	}
	return nil
}

// compare evaluates the shipped model and another.
func (e *experiments) compare(ctx context.Context, model *answer.Model, k *kb.KB, questions []dataset.Question) (before, after []answer.Outcome, err error) {
	if before, err = evaluate(ctx, e.shipped, k, questions); err == nil {
		after, err = evaluate(ctx, model, k, questions)
	}
	return before, after, err
}
