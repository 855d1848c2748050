package main

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"time"

	"karl/internal/sparqltest"
)

// virtuosoBuffers is 2.7 GB, which holds the whole slice.
const virtuosoBuffers = 340_000

// stores are the peers that hold the graph. Each is loaded once in a run.
type stores struct {
	dir                        string
	oxigraph                   sparqltest.OxigraphStore
	virtuoso                   sparqltest.VirtuosoServer
	oxigraphLoad, virtuosoLoad time.Duration
}

func (s *stores) close() {
	if s.virtuoso.Stop != nil {
		s.virtuoso.Stop()
	}
	_ = os.RemoveAll(s.dir)
}

// storeFolder returns a new folder for a peer's database, and the files to load.
func (b *bench) storeFolder() (dir string, files []string, err error) {
	if b.stores.dir == "" {
		if b.stores.dir, err = os.MkdirTemp(b.Work, "stores-"); err != nil {
			return "", nil, err
		}
	}
	files, filesErr := b.plainFiles()
	dir, err = os.MkdirTemp(b.stores.dir, "")
	return dir, files, errors.Join(filesErr, err)
}

func (b *bench) loadOxigraph(ctx context.Context) error {
	s := &b.stores
	if s.oxigraph != "" {
		return nil
	}
	dir, files, err := b.storeFolder()
	if err != nil {
		return err
	}
	s.oxigraph = sparqltest.OxigraphStore(dir)
	s.oxigraphLoad, err = timeOf(func() error { return s.oxigraph.Load(ctx, files, "--lenient") })
	return err
}

func (b *bench) loadVirtuoso(ctx context.Context) error {
	s := &b.stores
	if s.virtuoso.Stop != nil {
		return nil
	}
	dir, files, err := b.storeFolder()
	if err != nil {
		return err
	}
	if s.virtuoso, err = sparqltest.StartVirtuoso(ctx, dir, virtuosoBuffers, files); err != nil {
		return err
	}
	s.virtuosoLoad, err = timeOf(func() error {
		return errors.Join(s.virtuoso.Load(ctx, runtime.GOMAXPROCS(0)), s.virtuoso.SQL(ctx, "checkpoint;"))
	})
	return err
}

// indexing times the way from uncompressed N-Triples to a database on disk.
func (b *bench) indexing(ctx context.Context) error {
	files, err := b.plainFiles()
	if err != nil {
		return err
	}
	out := filepath.Join(b.Work, "timed.idx")
	ours, err := b.karl(ctx, append([]string{"index", "--out", out}, files...)...)
	if err != nil {
		return err
	}
	if err := errors.Join(os.Remove(out), b.loadOxigraph(ctx), b.loadVirtuoso(ctx)); err != nil {
		return err
	}
	b.note("karl index", "%s", ours)
	b.note("Loading", "Oxigraph %s, Virtuoso %s", short(b.stores.oxigraphLoad), short(b.stores.virtuosoLoad))
	b.race("Indexing", ours.wall, faster(b.stores.oxigraphLoad, b.stores.virtuosoLoad), goal{2, 4})
	return nil
}

func faster(oxigraph, virtuoso time.Duration) figure {
	if oxigraph < virtuoso {
		return figure{oxigraph.Seconds(), "Oxigraph"}
	}
	return figure{virtuoso.Seconds(), "Virtuoso"}
}
