package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"karl/dataset"
)

// glob returns the data's files that match a pattern, of which there must be some.
func (b *bench) glob(pattern string) ([]string, error) {
	paths, err := filepath.Glob(filepath.Join(b.Data, pattern))
	if err == nil && len(paths) == 0 {
		err = fmt.Errorf("%s has no %s", b.Data, pattern)
	}
	return paths, err
}

func (b *bench) graphFiles() ([]string, error) { return b.glob("graph/*.nt.zst") }

// devQuestions returns the dev questions that the slice answers and that have a gold query.
func (b *bench) devQuestions() (all []dataset.Question, err error) {
	paths, err := b.glob("answerable/*.dev.json")
	for _, path := range paths {
		questions, err := dataset.Load(path)
		if err != nil {
			return nil, err
		}
		for _, q := range questions {
			if q.Query != nil && len(q.Answers) > 0 {
				all = append(all, q)
			}
		}
	}
	return all, err
}

// every returns every nth item.
func every[S ~[]T, T any](n int, items S) (some S) {
	for i := 0; i < len(items); i += n {
		some = append(some, items[i])
	}
	return some
}

func textsOf(questions []dataset.Question) (texts []string) {
	for _, q := range questions {
		texts = append(texts, q.Text)
	}
	return texts
}

// sample returns the texts of the questions to compare on.
func (b *bench) sample() ([]string, error) {
	questions, err := b.devQuestions()
	return textsOf(every(b.Every, questions)), err
}

// once returns a folder in the work folder, which fill has filled in this run or an earlier one.
func (b *bench) once(name string, fill func(dir string) error) (string, error) {
	dir := filepath.Join(b.Work, name)
	if _, err := os.Stat(dir); err == nil {
		return dir, nil
	}
	partial, err := os.MkdirTemp(b.Work, name+"-")
	if err != nil {
		return "", err
	}
	if err := fill(partial); err != nil {
		return "", errors.Join(err, os.RemoveAll(partial))
	}
	return dir, os.Rename(partial, dir)
}

// plainFiles returns the graph's files, uncompressed, since Virtuoso and Oxigraph read no zstd.
func (b *bench) plainFiles() ([]string, error) {
	files, err := b.graphFiles()
	if err != nil {
		return nil, err
	}
	dir, err := b.once("plain", func(dir string) (err error) {
		for _, file := range files {
			err = errors.Join(err, unpack(file, dir))
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	return filepath.Glob(filepath.Join(dir, "*.nt"))
}

func plainPath(file, dir string) string {
	return filepath.Join(dir, strings.TrimSuffix(filepath.Base(file), ".zst"))
}

// unpack decompresses a file to its plainPath.
func unpack(file, dir string) error {
	return decompress(file, func(text io.Reader) error {
		plain, err := os.Create(plainPath(file, dir))
		if err != nil {
			return err
		}
		_, err = io.Copy(plain, text)
		return errors.Join(err, plain.Sync(), plain.Close()) // so that no one is timed while it is written
	})
}

// sliceIndex returns an index of the graph.
func (b *bench) sliceIndex(ctx context.Context) (string, error) {
	const name = "slice.idx"
	dir, err := b.once("index", func(dir string) error {
		_, err := b.karl(ctx, "index", filepath.Join(b.Data, "graph"), "--out", filepath.Join(dir, name))
		return err
	})
	return filepath.Join(dir, name), err
}
