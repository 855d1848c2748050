package kb

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"time"

	"github.com/schollz/progressbar/v3"
)

// Options says how to build an index.
type Options struct {
	Skip     bool      // skip broken lines and count them, rather than stop at the first
	Progress io.Writer // where to show progress; nil for nowhere
}

// Stats describes an index that has been built.
type Stats struct {
	Files     int
	Triples   int // distinct ones
	Skipped   int // broken lines
	Entities  int
	Relations int
	Classes   int
}

// Build indexes RDF files, and folders of them, into the file out. That file is replaced whole or left as it was.
func Build(ctx context.Context, paths []string, out string, o Options) (Stats, error) {
	sources, err := fileSources(paths)
	if err != nil {
		return Stats{}, err
	}
	if err := checkReplaceable(out); err != nil {
		return Stats{}, err
	}
	return build(ctx, sources, out, o)
}

// checkReplaceable refuses to write over anything but an index or an empty file.
func checkReplaceable(out string) error {
	if info, err := os.Stat(out); err == nil && (!info.Mode().IsRegular() || info.Size() > 0 && !isIndex(out)) {
		return fmt.Errorf("%s exists and is not an index; choose another name or remove it", out)
	}
	return nil
}

func build(ctx context.Context, sources []source, out string, o Options) (Stats, error) {
	file, err := createPending(out)
	if err != nil {
		return Stats{}, fmt.Errorf("cannot write %s: %w", out, err)
	}
	defer func() { _ = file.Cleanup() }()
	read, err := readAll(ctx, sources, o)
	if err != nil {
		return Stats{}, err
	}
	if read.terms.count() == 0 {
		return Stats{}, errors.New("the files hold no triples")
	}
	x := &index{}
	for _, stage := range []struct {
		name string
		run  func() error
	}{
		{"Sorting triples", func() error { x.link(read); return nil }},
		{"Finding classes", func() (err error) { beside(x.sortNumbers, func() { err = x.findClasses() }); return err }},
		{"Indexing names", func() error { x.findNames(); return nil }},
		{"Indexing words", func() error { beside(x.describe, func() { x.names.finish(&x.terms) }); return nil }},
		{"Writing the index", func() error { return x.write(file) }},
	} {
		o.report("%s\n", stage.name)
		if err := stage.run(); err != nil {
			return Stats{}, err
		}
		if err := ctx.Err(); err != nil {
			return Stats{}, err
		}
		reclaim(x.terms.count())
	}
	if err := file.CloseAtomicallyReplace(); err != nil {
		return Stats{}, fmt.Errorf("cannot write %s: %w", out, err)
	}
	if read.skipped > 0 {
		o.report("Broken lines skipped: %d\n", read.skipped)
	}
	return Stats{
		Files: len(sources), Triples: len(x.out.items), Skipped: read.skipped,
		Entities: x.Entities, Relations: len(x.Schema.Relations), Classes: len(x.Schema.Classes),
	}, nil
}

func (o Options) report(format string, args ...any) {
	if o.Progress != nil {
		fmt.Fprintf(o.Progress, format, args...)
	}
}

func (o Options) bar(bytes int64) *progressbar.ProgressBar {
	w := o.Progress
	if w == nil {
		w = io.Discard
	}
	return progressbar.NewOptions64(max(bytes, 1),
		progressbar.OptionSetWriter(w), progressbar.OptionSetDescription("Reading triples"),
		progressbar.OptionShowBytes(true), progressbar.OptionThrottle(time.Second/2))
}
