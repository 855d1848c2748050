package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"
)

const scaleCopies = 10

// size is what a graph of some size costs.
type size struct {
	indexing usage
	question time.Duration
	resident float64
}

// scale indexes and serves the slice and then ten renamed copies of it, with the same questions.
func (b *bench) scale(ctx context.Context) error {
	files, err := b.graphFiles()
	if err != nil {
		return err
	}
	dir, err := b.once("copies", func(dir string) error { return generate(files, dir, scaleCopies, 1) })
	if err != nil {
		return err
	}
	small, err := b.measureSize(ctx, "One copy", copyPath(dir, 0))
	if err != nil {
		return err
	}
	large, err := b.measureSize(ctx, fmt.Sprint(scaleCopies, " copies"), dir)
	if err != nil {
		return err
	}
	b.require("Memory, indexing or serving", max(large.indexing.peakGB, large.resident), 16, " GB")
	b.require("Growth of indexing time", large.indexing.wall.Seconds()/small.indexing.wall.Seconds(), 1.5*scaleCopies, "x")
	b.require("Growth of a question's median", large.question.Seconds()/small.question.Seconds(), 1.5, "x")
	return nil
}

func (b *bench) measureSize(ctx context.Context, name, graph string) (s size, err error) {
	questions, err := b.sample()
	if err != nil {
		return s, err
	}
	index := filepath.Join(b.Work, "scale.idx")
	defer os.Remove(index)
	if s.indexing, err = b.karl(ctx, "index", graph, "--out", index); err != nil {
		return s, err
	}
	file, err := os.Stat(index)
	if err != nil {
		return s, err
	}
	b.note(name, "%.2f GB%s", float64(file.Size())/1e9, strings.TrimSpace(strings.TrimPrefix(s.indexing.output, index)))
	b.note(name+", indexing", "%s", s.indexing)
	err = b.serving(ctx, []string{"--graph", index}, func(karl server) error {
		times, err := timeEach(questions, karl.ask)
		if err != nil {
			return err
		}
		s.question = times.median()
		s.resident, err = karl.residentGB()
		b.note(name+", serving", "ready in %s; %s; %.2f GB resident", short(karl.ready), times, s.resident)
		return err
	})
	return s, err
}
