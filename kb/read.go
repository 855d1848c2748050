package kb

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"karl/internal/rdfio"
	"karl/query"
)

// source is one RDF document.
type source struct {
	size  int64
	stamp string // changes when the document does
	read  func(ctx context.Context, o rdfio.Options, emit func(s, p, o query.Term) error) (skipped int, err error)
}

func bytesSource(name string, data []byte, stamp string) source {
	return source{int64(len(data)), stamp, func(ctx context.Context, o rdfio.Options, emit func(s, p, o query.Term) error) (int, error) {
		return rdfio.Read(ctx, name, bytes.NewReader(data), o, emit)
	}}
}

// fileSources returns the files that paths name, and the RDF files in and under the folders that they name.
func fileSources(paths []string) ([]source, error) {
	if len(paths) == 0 {
		return nil, errors.New("no RDF files to index")
	}
	var sources []source
	var seen []string
	for _, path := range paths {
		files, err := rdfFiles(path)
		if err != nil {
			return nil, err
		}
		for _, file := range files {
			info, statErr := os.Stat(file)
			absolute, err := filepath.Abs(file)
			if err := errors.Join(statErr, err); err != nil {
				return nil, err
			}
			at, repeated := slices.BinarySearch(seen, absolute)
			if repeated {
				continue
			}
			seen = slices.Insert(seen, at, absolute)
			sources = slices.Insert(sources, at, source{
				size:  info.Size(),
				stamp: fmt.Sprint(absolute, " ", info.Size(), " ", info.ModTime().UnixNano()),
				read: func(ctx context.Context, o rdfio.Options, emit func(s, p, o query.Term) error) (int, error) {
					return rdfio.ReadFile(ctx, file, o, emit)
				},
			})
		}
	}
	return sources, nil
}

func rdfFiles(path string) ([]string, error) {
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return nil, err
	case isIndex(path):
		return nil, fmt.Errorf("%s is an index, which cannot be combined with other files or indexed again", path)
	case !info.IsDir():
		return []string{path}, nil
	}
	var files []string
	err = fs.WalkDir(os.DirFS(path), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil {
			return fmt.Errorf("%s: %w", path, err)
		}
		hidden := name != "." && strings.HasPrefix(entry.Name(), ".")
		if hidden && entry.IsDir() {
			return fs.SkipDir
		}
		if !hidden && !entry.IsDir() && rdfio.Supported(name) {
			files = append(files, filepath.Join(path, name))
		}
		return nil
	})
	if err == nil && len(files) == 0 {
		err = fmt.Errorf("%s: the folder has no RDF files", path)
	}
	return files, err
}

func isIndex(path string) bool {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return false
	}
	f, err := os.Open(path)
	if err != nil {
		return false
	}
	defer f.Close()
	return startsAsIndex(f)
}

// maxTriples keeps every count and every term's number within 32 bits.
const maxTriples = math.MaxUint32 / 4

// triples holds what has been read, with terms numbered in order of appearance.
type triples struct {
	terms   dictionary
	chunks  [][][3]id // so that growing never copies
	count   int
	skipped int
}

const chunkSize = 1 << 16

func readAll(ctx context.Context, sources []source, o Options) (*triples, error) {
	var total, done int64
	for _, s := range sources {
		total += s.size
	}
	bar := o.bar(total)
	defer func() { _ = bar.Exit() }()
	t := &triples{}
	for i, s := range sources {
		progress := func(n int64) { _ = bar.Set64(done + n) }
		skipped, err := s.read(ctx, rdfio.Options{Skip: o.Skip, Progress: progress}, t.adder(i))
		if err != nil {
			return nil, err
		}
		t.skipped += skipped
		progress(s.size)
		done += s.size
	}
	return t, nil
}

// adder returns the function that adds the triples of one document, whose blank nodes are its own.
func (t *triples) adder(document int) func(s, p, o query.Term) error {
	scope := "b" + strconv.Itoa(document) + "_"
	var last [3]query.Term // neighbouring triples often share terms
	var ids [3]id
	return func(s, p, o query.Term) error {
		if t.count == maxTriples {
			return fmt.Errorf("an index holds at most %d triples", maxTriples)
		}
		for i, term := range [...]query.Term{s, p, o} {
			if term == last[i] {
				continue
			}
			last[i] = term
			if term.Kind == query.KindBlank {
				term.Value = scope + term.Value
			}
			ids[i] = t.terms.number(term, (*table).intern)
		}
		if t.count%chunkSize == 0 {
			t.chunks = append(t.chunks, make([][3]id, 0, chunkSize))
		}
		chunk := &t.chunks[t.count/chunkSize]
		*chunk = append(*chunk, ids)
		t.count++
		return nil
	}
}
