package rdfio

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"sync/atomic"

	"github.com/cosnicolaou/pbzip2"
	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// decompressors has the decompressor for each extension.
var decompressors = map[string]func(context.Context, io.Reader) (io.ReadCloser, error){
	".gz": func(_ context.Context, r io.Reader) (io.ReadCloser, error) { return gzip.NewReader(r) },
	".bz2": func(ctx context.Context, r io.Reader) (io.ReadCloser, error) { //nolint:unparam // the table's type
		return io.NopCloser(pbzip2.NewReader(ctx, r)), nil
	},
	".zst": func(_ context.Context, r io.Reader) (io.ReadCloser, error) {
		z, err := zstd.NewReader(r, zstd.WithDecoderLowmem(false))
		if err != nil {
			return nil, err
		}
		return z.IOReadCloser(), nil
	},
}

// openText returns a file's text, decompressed and without a byte order mark. Reads fail once ctx is done.
func openText(ctx context.Context, r io.Reader, compression string, progress func(int64)) (text io.Reader, release func(), err error) {
	file := &counter{Reader: r}
	plain := io.NopCloser(file)
	if compression != "" {
		if plain, err = decompressors[compression](ctx, file); err != nil {
			return nil, nil, damaged(err)
		}
	}
	watched := &watcher{ctx: ctx, plain: plain, file: file, progress: progress}
	return transform.NewReader(bufio.NewReaderSize(watched, 64<<10), unicode.BOMOverride(transform.Nop)), func() { _ = plain.Close() }, nil
}

func damaged(err error) error { return fmt.Errorf("the file is damaged or cannot be read: %w", err) }

// counter counts the bytes that a decompressor reads, on whatever goroutine.
type counter struct {
	io.Reader
	n atomic.Int64
}

func (c *counter) Read(p []byte) (int, error) {
	n, err := c.Reader.Read(p)
	c.n.Add(int64(n))
	return n, err
}

// watcher reports progress and heeds a context on the parser's goroutine.
type watcher struct {
	ctx      context.Context
	plain    io.Reader
	file     *counter
	progress func(int64)
	reported int64
}

func (w *watcher) Read(p []byte) (int, error) {
	n, err := w.plain.Read(p)
	if w.ctx.Err() != nil {
		return 0, w.ctx.Err()
	}
	if at := w.file.n.Load(); w.progress != nil && (at-w.reported >= chunkSize || err != nil) {
		w.reported = at
		w.progress(at)
	}
	if err != nil && !errors.Is(err, io.EOF) {
		err = damaged(err)
	}
	return n, err
}
