package main

import (
	"bufio"
	"bytes"
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/klauspost/compress/zstd"
	"github.com/zeebo/xxh3"

	"karl/answer"
	"karl/kb"
	"karl/query"
)

func (e *experiments) renamed(ctx context.Context) error {
	k, renames, err := e.renamedSlice(ctx, "renamed", false)
	if err != nil {
		return err
	}
	defer k.Close()
	if err := e.kept(ctx, "before", e.shipped, k, renames, 0.70, 0.90); err != nil {
		return err
	}
	model, err := e.calibrate(ctx, k, e.before, nil)
	if err != nil {
		return err
	}
	return e.kept(ctx, "after", model, k, renames, 0.92, 0.99)
}

func (e *experiments) opaque(ctx context.Context) error {
	k, renames, err := e.renamedSlice(ctx, "opaque", true)
	if err != nil {
		return err
	}
	defer k.Close()
	model, err := e.calibrate(ctx, k, e.before, nil)
	if err != nil {
		return err
	}
	return e.kept(ctx, "after", model, k, renames, 0.85, 0.97)
}

// kept prints the share of the earlier dev F1 that a model has on a renamed slice.
func (e *experiments) kept(ctx context.Context, when string, model *answer.Model, k *kb.KB, renames map[string]rename, floor, target float64) error {
	now, err := evaluate(ctx, model, k, e.dev)
	if err != nil {
		return err
	}
	var was, is [2][]answer.Outcome // untouched, and with a renamed relation
	for i, q := range e.dev {
		part := 0
		if q.Query != nil && slices.ContainsFunc(q.Query.Terms(), func(t query.Term) bool { return renames[t.Value].iri != "" }) {
			part = 1
		}
		was[part], is[part] = append(was[part], e.earlier[i]), append(is[part], now[i])
	}
	e.atLeast("share of dev F1 kept, "+when+" calibrating", macroF1(now)/macroF1(e.earlier), floor, target)
	e.atLeast(fmt.Sprintf("  on the %d questions with a renamed relation", len(is[1])), macroF1(is[1])/macroF1(was[1]), floor, target)
	if when == "after" {
		e.atMost(fmt.Sprintf("loss on the %d untouched dev questions", len(is[0])), macroF1(was[0])-macroF1(is[0]), 0.02, 0)
	}
	return nil
}

// rename is a relation's new IRI, with its label or none.
type rename struct{ iri, label string }

// readRenames reads lines of an old IRI, a new one and a label. With opaque set, the new names are mere ids.
func readRenames(path string, opaque bool) (map[string]rename, error) {
	text, err := os.ReadFile(path)
	renames := map[string]rename{}
	for line := range strings.Lines(string(text)) {
		fields := strings.Split(strings.TrimSpace(line), "\t")
		if len(fields) != 3 {
			return nil, fmt.Errorf("%s: line %d does not have three columns", path, len(renames)+1)
		}
		if renames[fields[0]] = (rename{fields[1], fields[2]}); opaque {
			renames[fields[0]] = rename{iri: fmt.Sprintf("http://example.org/v2/P%d", 100+len(renames))}
		}
	}
	return renames, err
}

// renamedSlice indexes the slice with the predicates renamed, or opens the index of an earlier run. The ontology goes on
// declaring the old relations, and says nothing of the new ones but their labels.
func (e *experiments) renamedSlice(ctx context.Context, name string, opaque bool) (*kb.KB, map[string]rename, error) {
	renames, err := readRenames(filepath.Join(e.Data, "dbpedia", "renames.tsv"), opaque)
	if err != nil {
		return nil, nil, err
	}
	index := filepath.Join(e.work, fmt.Sprintf("%s-%08x.idx", name, uint32(xxh3.HashString(fmt.Sprint(e.slice.Version(), renames)))))
	if _, err := os.Stat(index); err != nil {
		if err := e.indexRenamed(ctx, index, renames); err != nil {
			return nil, nil, err
		}
	}
	k, err := kb.Open(index)
	return k, renames, err
}

func (e *experiments) indexRenamed(ctx context.Context, index string, renames map[string]rename) error {
	files, err := filepath.Glob(filepath.Join(e.Data, "dbpedia", "graph", "*.nt.zst"))
	if err != nil {
		return err
	}
	triples, err := os.CreateTemp(e.work, "*.nt")
	if err != nil {
		return err
	}
	defer os.Remove(triples.Name())
	defer triples.Close()
	out := bufio.NewWriter(triples)
	for _, r := range renames {
		if r.label != "" {
			fmt.Fprintf(out, "<%s> <%s> %q@en .\n", r.iri, query.Label, r.label)
		}
	}
	for _, path := range files {
		if err := copyRenamed(out, path, renames); err != nil {
			return err
		}
	}
	if err := out.Flush(); err != nil {
		return err
	}
	_, err = kb.Build(ctx, []string{triples.Name()}, index, kb.Options{})
	return err
}

func copyRenamed(out io.Writer, path string, renames map[string]rename) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	text, err := zstd.NewReader(file)
	if err != nil {
		return err
	}
	defer text.Close()
	lines := bufio.NewScanner(text)
	lines.Buffer(nil, 1<<24)
	for lines.Scan() {
		line := lines.Bytes()
		subject, rest, _ := bytes.Cut(line, []byte(" <"))
		predicate, object, _ := bytes.Cut(rest, []byte(">"))
		if r, ok := renames[string(predicate)]; ok {
			line = fmt.Appendf(nil, "%s <%s>%s", subject, r.iri, object)
		}
		if _, err := out.Write(append(line, '\n')); err != nil {
			return err
		}
	}
	return lines.Err()
}
