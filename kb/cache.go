package kb

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"
	"time"

	"github.com/gofrs/flock"
	"github.com/zeebo/xxh3"
)

// Load opens one index file, or an index of RDF files and folders of them. That index is kept in cacheDir, and is built
// again when a file is added, removed or changed. Several processes may share the folder.
func Load(ctx context.Context, paths []string, cacheDir string, o Options) (*KB, error) {
	if len(paths) == 1 && (isIndex(paths[0]) || strings.EqualFold(filepath.Ext(paths[0]), extension)) {
		return Open(paths[0])
	}
	sources, err := fileSources(paths)
	if err != nil {
		return nil, err
	}
	absolute := make([]string, len(paths))
	for i, path := range paths {
		if absolute[i], err = filepath.Abs(path); err != nil {
			return nil, err
		}
	}
	slices.Sort(absolute)
	return cached(ctx, digest(slices.Compact(absolute)...), sources, cacheDir, o)
}

// LoadBytes is Load for one RDF document in memory, whose name tells its format.
func LoadBytes(ctx context.Context, name string, data []byte, cacheDir string) (*KB, error) {
	return cached(ctx, digest("bytes", name), []source{bytesSource(name, data, fmt.Sprint(xxh3.Hash128(data)))}, cacheDir, Options{})
}

const extension = ".idx"

func digest(parts ...string) string {
	return fmt.Sprintf("%016x", xxh3.HashString(strings.Join(parts, "\x00")))
}

// cached opens the index of some sources, named by the graph's key and by their state, building it if it has to.
func cached(ctx context.Context, key string, sources []source, dir string, o Options) (*KB, error) {
	state := []string{fmt.Sprint(formatVersion, o.Skip)}
	for _, s := range sources {
		state = append(state, s.stamp)
	}
	name := key + "-" + digest(state...) + extension
	path := filepath.Join(dir, name)
	if k, err := Open(path); err == nil {
		return k, nil
	}
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return nil, fmt.Errorf("cannot make the folder for indexes: %w", err)
	}
	lock := flock.New(filepath.Join(dir, key+".lock"))
	defer lock.Close()
	locked, err := lock.TryLock()
	if err == nil && !locked {
		o.report("Waiting for another process to index the same files\n")
		_, err = lock.TryLockContext(ctx, 100*time.Millisecond)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot lock %s: %w", lock.Path(), err)
	}
	k, err := Open(path)
	if err == nil {
		return k, nil
	}
	if !errors.Is(err, os.ErrNotExist) {
		o.report("Indexing again: %v\n", err)
	}
	stats, err := build(ctx, sources, path, o)
	if err != nil {
		return nil, err
	}
	removeStale(dir, key, name)
	if stats.Triples >= large {
		debug.FreeOSMemory() // a server goes on with far less than building took
	}
	return Open(path)
}

// removeStale removes a graph's other indexes, and what interrupted builds of it have left. A process that has one of
// them open keeps its data.
func removeStale(dir, key, keep string) {
	entries, _ := os.ReadDir(dir) // what cannot be removed only takes up room
	for _, e := range entries {
		if e.Name() != keep && strings.HasPrefix(strings.TrimPrefix(e.Name(), "."), key+"-") {
			_ = os.Remove(filepath.Join(dir, e.Name()))
		}
	}
}
