package main

import (
	"context"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"karl/query"
)

const clients = 16

// questions times whole questions over HTTP, each asked once of a server, against T5 generating their gold queries.
func (b *bench) questions(ctx context.Context) error {
	all, err := b.devQuestions()
	if err != nil {
		return err
	}
	index, err := b.sliceIndex(ctx)
	if err != nil {
		return err
	}
	flags, sample := []string{"--graph", index}, every(b.Every, all)
	var inTurn timings
	err = b.serving(ctx, flags, func(s server) (err error) {
		if inTurn, err = timeEach(textsOf(all), s.ask); err != nil {
			return err
		}
		b.note("Every dev question in turn", "%s", inTurn)
		b.aim("p99 over the median", inTurn.quantile(0.99).Seconds()/inTurn.median().Seconds(), 4, "x")
		resident, err := s.residentGB()
		b.aim("Resident on the slice", resident, 1.5, " GB")
		return err
	})
	if err != nil {
		return err
	}
	var together time.Duration
	err = b.serving(ctx, flags, func(s server) (err error) {
		b.aim("Ready on the slice", s.ready.Seconds(), 1, " s")
		together, err = timeOf(func() error { return s.askTogether(textsOf(sample)) })
		return err
	})
	if err != nil {
		return err
	}
	var queries []string
	for _, q := range sample {
		queries = append(queries, compact(q.Query))
	}
	peers, err := b.peer(ctx, "t5.py", map[string]any{"questions": textsOf(sample), "queries": queries, "batch": clients})
	if err != nil {
		return err
	}
	b.race("A whole question, median", every(b.Every, inTurn).median(), peers["one"], goal{2, 5})
	b.race("The same questions from 16 clients", together, peers["batched"], goal{2, 5})
	count := float64(len(sample))
	b.note("Questions a second", "karl %.1f, peer %.1f, on %.0f questions", count/together.Seconds(), count/peers["batched"].Seconds, count)
	return nil
}

func (s server) askTogether(questions []string) error {
	var group errgroup.Group
	group.SetLimit(clients)
	for _, question := range questions {
		group.Go(func() error { return s.ask(question) })
	}
	return group.Wait()
}

// compact spells a query as briefly as a model could write it: with prefixed names, and no declarations or indents.
func compact(q *query.Query) string {
	var words []string
	for line := range strings.Lines(q.String()) {
		if !strings.HasPrefix(line, "PREFIX ") {
			words = append(words, strings.Fields(line)...)
		}
	}
	return strings.Join(words, " ")
}
