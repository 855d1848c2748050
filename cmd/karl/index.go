package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/url"
	"os"
	"path"
	"path/filepath"

	"github.com/zeebo/xxh3"

	"karl/internal/fetch"
	"karl/internal/rdfio"
	"karl/kb"
)

type indexCmd struct {
	Paths []string `arg:"" name:"path" help:"RDF files, folders of them, or http(s) URLs, which are downloaded to the data folder once."`
	Out   string   `required:"" placeholder:"FILE" help:"The index to write."`
	dataFlags
}

func (c indexCmd) Run(ctx context.Context, out io.Writer) error {
	if _, err := os.Stat(c.Out); !errors.Is(err, os.ErrNotExist) && rdfio.Supported(c.Out) {
		return fmt.Errorf("--out %s would replace a graph file: give the index another name", c.Out)
	}
	for i, source := range c.Paths {
		if u, err := url.Parse(source); err == nil && (u.Scheme == "http" || u.Scheme == "https") {
			c.Paths[i] = filepath.Join(c.DataDir, "downloads", fmt.Sprintf("%016x", xxh3.HashString(source)), path.Base(u.Path))
			if !rdfio.Supported(c.Paths[i]) {
				return fmt.Errorf("%s does not end in the name of a graph file, such as labels.ttl.bz2", u.Redacted())
			}
			if err := fetch.File(ctx, fetch.Request{URL: source, Path: c.Paths[i], Progress: os.Stderr}); err != nil {
				return err
			}
		}
	}
	stats, err := kb.Build(ctx, c.Paths, c.Out, c.kbOptions())
	if err == nil {
		fmt.Fprintf(out, "%s: %d triples, %d entities, %d relations, %d classes; %d broken lines skipped\n",
			c.Out, stats.Triples, stats.Entities, stats.Relations, stats.Classes, stats.Skipped)
	}
	return err
}
