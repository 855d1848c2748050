// Package kb is the local knowledge base: a dictionary, sorted adjacency arrays in both directions and an index of
// names, in one memory-mapped file. It builds that file from RDF and implements graph.Graph over it.
package kb

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"runtime"
	"runtime/debug"
	"sync"

	"github.com/edsrzf/mmap-go"

	"karl/graph"
)

// KB is an open index. It is safe for concurrent use, and what it returns stays valid after Close.
type KB struct {
	index
	numbers predicateNumbers
	path    string
	version string
	scratch sync.Pool // of *scratch

	open sync.RWMutex // held for reading by every call that touches file
	file mmap.MMap    // nil once closed
}

var _ graph.Graph = (*KB)(nil)

var errClosed = fmt.Errorf("%w: its index is closed", graph.ErrUnavailable)

// Open checks and maps an index file.
func Open(path string) (*KB, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	if !startsAsIndex(f) {
		return nil, fmt.Errorf("%s: %w", path, errNotIndex)
	}
	k := &KB{path: path}
	if k.file, err = mmap.Map(f, mmap.RDONLY, 0); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	if err := k.load(); err != nil {
		return nil, errors.Join(err, k.Close())
	}
	k.scratch.New = func() any { return newScratch(&k.index) }
	return k, nil
}

// load checks the mapped file and takes its arrays. It does so while reading, since the file may be cut short meanwhile.
func (k *KB) load() (err error) {
	fault := k.reading(context.Background(), func() {
		if k.version, err = verify(k.file); err == nil {
			err = k.attach(k.file)
		}
		k.numbers = k.predicateNumbers()
	})
	if err != nil {
		return fmt.Errorf("%s: %w", k.path, err)
	}
	return fault
}

// Close waits for the calls in progress and unmaps the index. Later calls fail with graph.ErrUnavailable.
func (k *KB) Close() error {
	k.open.Lock()
	defer k.open.Unlock()
	if k.file == nil {
		return nil
	}
	return k.file.Unmap()
}

// Path is the index file that was opened.
func (k *KB) Path() string { return k.path }

// Version is a hash of the index's contents: the same files, in the same order by their paths, give the same one.
func (k *KB) Version() string { return k.version }

// Triples is the number of distinct triples.
func (k *KB) Triples() int { return len(k.out.items) }

// Entities is the number of IRIs that Lookup can find.
func (k *KB) Entities() int { return k.header.Entities }

// Schema implements graph.Graph.
func (k *KB) Schema(ctx context.Context) (*graph.Schema, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	return &k.header.Schema, nil
}

// reading keeps the index open while f runs. Open checks the checksum but not each number in the arrays, and the file
// may be cut short later, so a stray read is reported here as damage.
func (k *KB) reading(ctx context.Context, f func()) (err error) {
	k.open.RLock()
	defer k.open.RUnlock()
	if k.file == nil {
		return errClosed
	}
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case runtime.Error:
			err = fmt.Errorf("%w: %s: %w (%w)", graph.ErrUnavailable, k.path, errDamaged, cause)
		default:
			panic(cause)
		}
	}()
	if ctx.Err() == nil {
		f()
	}
	return ctx.Err()
}

// batch answers each request in turn, while reading, and stops at the first error.
func batch[In, Out any](ctx context.Context, k *KB, requests []In, answer func(In) (Out, error)) ([]Out, error) {
	answers := make([]Out, len(requests))
	var failure error
	err := k.reading(ctx, func() {
		for i := 0; i < len(requests) && failure == nil && ctx.Err() == nil; i++ {
			answers[i], failure = answer(requests[i])
		}
	})
	if err := cmp.Or(err, failure); err != nil {
		return nil, err
	}
	return answers, nil
}
