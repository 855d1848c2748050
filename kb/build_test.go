package kb

import (
	"bytes"
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/sync/errgroup"
)

func writeFile(t *testing.T, path, text string) string {
	t.Helper()
	check(t, os.MkdirAll(filepath.Dir(path), 0o755))
	check(t, os.WriteFile(path, []byte(text), 0o644))
	return path
}

func filesIn(t *testing.T, dir, pattern string) []string {
	t.Helper()
	paths, err := filepath.Glob(filepath.Join(dir, pattern))
	check(t, err)
	return paths
}

func wantError(t *testing.T, err error, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) {
			t.Errorf("got the error %v, want one with %q", err, part)
		}
	}
}

func TestBuildReadsFolders(t *testing.T) {
	dir, out := t.TempDir(), filepath.Join(t.TempDir(), "graph.idx")
	one := writeFile(t, dir+"/one.ttl", prefixes+"_:n :p :a . :a :p :b . :a :p :b .")
	writeFile(t, dir+"/sub/two.TTL", prefixes+"_:n :p :a . :a :p :b .")
	writeFile(t, dir+"/.git/three.ttl", "broken")
	writeFile(t, dir+"/notes.md", "broken")
	var progress bytes.Buffer
	stats, err := Build(t.Context(), []string{dir, one}, out, Options{Progress: &progress})
	check(t, err)
	if want := (Stats{Files: 2, Triples: 3, Entities: 2, Relations: 1}); stats != want || progress.Len() == 0 {
		t.Errorf("got %+v and the progress %q, want %+v", stats, &progress, want)
	}
	fromIndex, err := Load(t.Context(), []string{out}, t.TempDir(), Options{})
	check(t, err)
	defer fromIndex.Close()
	fromFiles, err := Load(t.Context(), []string{dir}, t.TempDir(), Options{})
	check(t, err)
	defer fromFiles.Close()
	if fromIndex.Version() != fromFiles.Version() || fromIndex.Triples() != 3 || fromIndex.Entities() != 2 {
		t.Errorf("versions %s and %s, %d triples", fromIndex.Version(), fromFiles.Version(), fromIndex.Triples())
	}
}

func TestFailedBuildChangesNothing(t *testing.T) {
	dir, outDir := t.TempDir(), t.TempDir()
	out := filepath.Join(outDir, "graph.idx")
	broken := writeFile(t, dir+"/broken.nt", "<urn:a> <urn:p> <urn:b> .\n<urn:a> oops .\n")
	stats, err := Build(t.Context(), []string{broken}, out, Options{Skip: true})
	check(t, err)
	if stats.Skipped != 1 || stats.Triples != 1 {
		t.Errorf("got %+v", stats)
	}
	before, err := os.ReadFile(out)
	check(t, err)
	for path, want := range map[string]string{
		broken: "broken.nt:2", dir + "/absent.nt": "absent.nt", t.TempDir(): "no RDF files", out: "is an index",
		writeFile(t, dir+"/empty.nt", ""): "no triples",
	} {
		_, err := Build(t.Context(), []string{path}, out, Options{})
		wantError(t, err, want)
	}
	_, err = Build(t.Context(), []string{broken}, broken, Options{Skip: true})
	wantError(t, err, broken, "not an index")
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := Build(cancelled, []string{broken}, out, Options{Skip: true}); !errors.Is(err, context.Canceled) {
		t.Errorf("a cancelled build gives %v", err)
	}
	after, err := os.ReadFile(out)
	check(t, err)
	if left := filesIn(t, outDir, "*"); !bytes.Equal(before, after) || len(left) != 1 {
		t.Errorf("the folder has changed: %v", left)
	}
}

func TestOpenNamesDamagedIndex(t *testing.T) {
	dir := t.TempDir()
	out := filepath.Join(dir, "graph.idx")
	_, err := Build(t.Context(), []string{writeFile(t, dir+"/graph.ttl", prefixes+":a :p 1 .")}, out, Options{})
	check(t, err)
	good, err := os.ReadFile(out)
	check(t, err)
	for i := 0; i < len(good); i += 3 {
		flipped := slices.Clone(good)
		flipped[i] ^= 4
		for _, bad := range [][]byte{good[:i], flipped} {
			_, err := Load(t.Context(), []string{writeFile(t, out, string(bad))}, dir, Options{})
			wantError(t, err, out)
		}
	}
	good[len(magic)]--
	_, err = Open(writeFile(t, out, string(good)))
	wantError(t, err, "format", "karl index")
}

func TestLoadKeepsOneCurrentIndex(t *testing.T) {
	dir, cache := t.TempDir(), filepath.Join(t.TempDir(), "new", "cache")
	load := func(wantTriples int, wantBuild bool) *KB {
		t.Helper()
		var progress bytes.Buffer
		k, err := Load(t.Context(), []string{dir}, cache, Options{Progress: &progress})
		check(t, err)
		t.Cleanup(func() { check(t, k.Close()) })
		if kept := filesIn(t, cache, "*.idx"); k.Triples() != wantTriples || progress.Len() > 0 != wantBuild || len(kept) != 1 {
			t.Errorf("got %d triples, the progress %q and the indexes %v", k.Triples(), &progress, kept)
		}
		return k
	}
	writeFile(t, dir+"/one.ttl", prefixes+":a :p :b .")
	first := load(1, true)
	load(1, false)
	writeFile(t, dir+"/one.ttl", prefixes+":a :p :b, :c .")
	if load(2, true).Version() == first.Version() {
		t.Error("a changed graph keeps its version")
	}
	writeFile(t, dir+"/two.ttl", prefixes+":a :p :d .")
	load(3, true)
	index := filesIn(t, cache, "*.idx")[0]
	check(t, os.Remove(index))
	writeFile(t, index, magic+"damaged")
	load(3, true)
	if got := labels(t, first, "SELECT ?x { :a :p ?x }"); !slices.Equal(got, []string{"b"}) {
		t.Errorf("the replaced index now gives %v", got)
	}
}

func TestConcurrentLoadsBuildOnce(t *testing.T) {
	path, cache := writeFile(t, t.TempDir()+"/graph.ttl", prefixes+namedGraph), t.TempDir()
	progress := make([]bytes.Buffer, 4)
	var loads errgroup.Group
	for i := range progress {
		loads.Go(func() error {
			k, err := Load(t.Context(), []string{path}, cache, Options{Progress: &progress[i]})
			if err != nil {
				return err
			}
			return k.Close()
		})
	}
	check(t, loads.Wait())
	builds := 0
	for i := range progress {
		builds += strings.Count(progress[i].String(), "Writing")
	}
	if builds != 1 {
		t.Errorf("%d builds", builds)
	}
}
