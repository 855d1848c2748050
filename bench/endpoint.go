package main

import (
	"context"
	"errors"

	"karl/internal/sparqltest"
)

// endpoint times questions that are answered through Virtuoso, with no reply reused.
func (b *bench) endpoint(ctx context.Context) error {
	questions, err := b.sample()
	if err != nil {
		return err
	}
	slice, err := b.sliceIndex(ctx)
	if err := errors.Join(err, b.loadVirtuoso(ctx)); err != nil {
		return err
	}
	small, err := b.sampleVirtuoso(ctx)
	if err != nil {
		return err
	}
	defer small.Stop()
	large := b.stores.virtuoso
	if err := errors.Join(small.Load(ctx, 1), small.IndexLabels(ctx), large.IndexLabels(ctx)); err != nil {
		return err
	}
	for _, c := range []struct {
		what  string
		flags []string
	}{
		{"The sample, --endpoint alone", []string{"--endpoint", small.URL}},
		{"The slice, --endpoint alone", []string{"--endpoint", large.URL}},
		{"The slice, --endpoint and --graph", []string{"--endpoint", large.URL, "--graph", slice}},
	} {
		err := b.serving(ctx, append(c.flags, "--endpoint-graph", large.DefaultGraph, "--endpoint-no-cache"), func(s server) error {
			times, err := timeEach(every(4, questions), s.ask)
			b.note(c.what, "ready in %s; %s", short(s.ready), times)
			return err
		})
		if err != nil {
			return err
		}
	}
	return nil
}

func (b *bench) sampleVirtuoso(ctx context.Context) (v sparqltest.VirtuosoServer, err error) {
	dir, _, err := b.storeFolder()
	if err != nil {
		return v, err
	}
	if err := unpack(sampleFile, dir); err != nil {
		return v, err
	}
	return sparqltest.StartVirtuoso(ctx, dir, virtuosoBuffers/10, []string{plainPath(sampleFile, dir)})
}
