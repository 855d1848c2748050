package main

import (
	"context"
	"errors"
	"net/url"
	"os"
	"path/filepath"

	"karl/dataset"
	"karl/models"
)

// sampleFile is the graph that karl serves by default.
var sampleFile = filepath.Join("models", models.SampleName)

// waits times the other things that a user waits for, on the sample graph and on the slice.
func (b *bench) waits(ctx context.Context) error {
	all, err := b.devQuestions()
	if err != nil {
		return err
	}
	slice, err := b.sliceIndex(ctx)
	if err != nil {
		return err
	}
	questions := every(b.Every, all)
	few, many := filepath.Join(b.Work, "few.json"), filepath.Join(b.Work, "many.json")
	if err := errors.Join(writeQuestions(few, every(10, questions)), writeQuestions(many, questions)); err != nil {
		return err
	}
	if err := b.timeStarts(ctx, textsOf(questions)); err != nil {
		return err
	}
	for _, c := range []struct {
		what string
		args []string
	}{
		{"karl index, the sample", []string{"index", sampleFile, "--out", filepath.Join(b.Work, "sample.idx")}},
		{"karl ask, the sample", []string{"ask", warmUp[0]}},
		{"karl ask, the slice", []string{"ask", "--graph", slice, warmUp[0]}},
		{"karl eval, a tenth of the questions", []string{"eval", "--graph", slice, few}},
		{"karl eval, the questions", []string{"eval", "--graph", slice, many}},
	} {
		took, err := b.karl(ctx, c.args...)
		if err != nil {
			return err
		}
		b.note(c.what, "%s", short(took.wall))
	}
	return errors.Join(b.timePage(ctx, "the sample", questions), b.timePage(ctx, "the slice", questions, "--graph", slice))
}

func writeQuestions(path string, questions []dataset.Question) error {
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	return errors.Join(dataset.WriteQALD(file, questions), file.Close())
}

// timeStarts times make run and karl serve on the sample graph, after a first run.
func (b *bench) timeStarts(ctx context.Context, questions []string) error {
	var again server
	for range 2 {
		var err error
		if again, err = start(b.command(ctx, "make", "run", "ARGS=")); err != nil {
			return err
		}
		again.stop()
	}
	b.aim("A second make run", again.ready.Seconds(), 5, " s")
	return b.serving(ctx, nil, func(s server) error {
		b.aim("Ready on the sample", s.ready.Seconds(), 1, " s")
		if _, err := timeEach(questions, s.ask); err != nil {
			return err
		}
		resident, err := s.residentGB()
		b.aim("Resident on the sample", resident, 0.5, " GB")
		return err
	})
}

// timePage times the page with an answer, and the suggestions for the last word of a question.
func (b *bench) timePage(ctx context.Context, graph string, questions []dataset.Question, flags ...string) error {
	return b.serving(ctx, flags, func(s server) error {
		for _, route := range [][2]string{{"The answer page", "?q="}, {"Suggestions", "api/v1/suggest?q="}} {
			times, err := timeEach(textsOf(every(4, questions)), func(text string) error {
				_, err := bodyOf(client.Get(s.URL + route[1] + url.QueryEscape(text)))
				return err
			})
			if err != nil {
				return err
			}
			b.note(route[0]+", "+graph, "%s", times)
		}
		return nil
	})
}
