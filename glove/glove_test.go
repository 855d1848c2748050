package glove_test

import (
	"archive/zip"
	"bytes"
	"context"
	"errors"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"karl/glove"
)

const text = "the 0.5 -1\ncafé 2e-1 3\n. . . 4 5\nthe 9 9\n"

func save(t *testing.T, name, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	overwrite(t, path, content)
	return path
}

func overwrite(t *testing.T, path, content string) {
	t.Helper()
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
}

// zipOf returns a zip in which the first name holds text, and any others another vector.
func zipOf(t *testing.T, first string, others ...string) string {
	t.Helper()
	files := fstest.MapFS{first: {Data: []byte(text)}}
	for _, name := range others {
		files[name] = &fstest.MapFile{Data: []byte("other 1\n")}
	}
	var b bytes.Buffer
	archive := zip.NewWriter(&b)
	if err := errors.Join(archive.AddFS(files), archive.Close()); err != nil {
		t.Fatal(err)
	}
	return b.String()
}

func load(t *testing.T, source, cache string) *glove.Vectors {
	t.Helper()
	v, err := glove.Load(t.Context(), source, cache, nil)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = v.Close() })
	return v
}

func mustHoldText(t *testing.T, v *glove.Vectors) {
	t.Helper()
	for word, want := range map[string][]float32{"the": {0.5, -1}, "café": {0.2, 3}, ". . .": {4, 5}, "caf": nil, "": nil} {
		if got := v.Vector(word); !slices.Equal(got, want) || v.Width() != 2 {
			t.Errorf("%q: got %v, of width %d", word, got, v.Width())
		}
	}
}

func TestSources(t *testing.T) {
	for _, source := range []string{
		save(t, "a.txt", text),
		save(t, "a#b.TXT", "\ufeff"+strings.ReplaceAll(text, "\n", " \r\n\r\n")),
		save(t, "a.ZIP", zipOf(t, "a.txt", "README", "__MACOSX/._a.txt")),
		save(t, "a.zip", zipOf(t, "b.txt", "a.txt")) + "#b.txt",
	} {
		mustHoldText(t, load(t, source, t.TempDir()))
	}
}

func TestFetchesAndConvertsOnce(t *testing.T) {
	archive, cache := zipOf(t, "glove.6B.50d.txt", "glove.6B.100d.txt"), t.TempDir()
	hub := httptest.NewServer(http.FileServerFS(fstest.MapFS{"stanfordnlp/glove/resolve/main/glove.6B.zip": {Data: []byte(archive)}}))
	defer hub.Close()
	t.Setenv("HF_ENDPOINT", hub.URL)
	mustHoldText(t, load(t, glove.DefaultName, cache))
	if _, err := glove.Load(t.Context(), "glove.42B.300d", cache, nil); err == nil || !strings.Contains(err.Error(), "glove.42B.300d") {
		t.Errorf("a name that the hub lacks: %v", err)
	}
	hub.Close()
	if err := os.Remove(filepath.Join(cache, "glove.6B.zip")); err != nil {
		t.Fatal(err)
	}
	mustHoldText(t, load(t, glove.DefaultName, cache))
}

func TestAChangedFileIsConvertedAgain(t *testing.T) {
	path, cache := save(t, "a.txt", "old 1\n"), t.TempDir()
	load(t, path, cache)
	overwrite(t, path, text)
	mustHoldText(t, load(t, path, cache))
}

func TestDamage(t *testing.T) {
	source, cache := save(t, "a.txt", text), t.TempDir()
	load(t, source, cache)
	converted, _ := filepath.Glob(filepath.Join(cache, "*"))
	whole, err := os.ReadFile(converted[0])
	if err != nil {
		t.Fatal(err)
	}
	mustHoldText(t, load(t, converted[0], cache))
	path := save(t, "a.vectors", "")
	for i := range whole {
		flipped := slices.Clone(whole)
		flipped[i] ^= 0x10
		for _, damaged := range [][]byte{flipped, whole[:i]} {
			overwrite(t, path, string(damaged))
			if _, err := glove.Load(t.Context(), path, cache, nil); err == nil || !strings.Contains(err.Error(), path) {
				t.Fatalf("damage at byte %d: %v", i, err)
			}
		}
	}
	if err := os.Rename(path, converted[0]); err != nil {
		t.Fatal(err)
	}
	mustHoldText(t, load(t, source, cache))
}

func TestBadTextIsNamedAndLeavesNothing(t *testing.T) {
	cache := t.TempDir()
	for source, want := range map[string]string{
		save(t, "a.txt", "\n"):                       "no vectors",
		save(t, "a.txt", "word\n"):                   "line 1",
		save(t, "a.txt", "a 1 2\nb 1\n"):             "line 2",
		save(t, "a.txt", "a 1 NaN\n"):                "not a number",
		save(t, "a.txt", "1 2\na 1 2\n"):             "header",
		save(t, "a.txt", strings.Repeat("a", 2<<20)): "longer",
		save(t, "a.zip", "PK"):                       "zip",
		save(t, "a.zip", zipOf(t, "a.txt", "b.txt")): "a.zip#NAME",
		"glove.6B.51d":                               "glove.6B.50d",
	} {
		if _, err := glove.Load(t.Context(), source, cache, nil); err == nil || !strings.Contains(err.Error(), source) || !strings.Contains(err.Error(), want) {
			t.Errorf("want %q, got %v", want, err)
		}
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := glove.Load(ctx, save(t, "a.txt", text), cache, nil); !errors.Is(err, context.Canceled) {
		t.Errorf("cancelled: %v", err)
	}
	if left, _ := os.ReadDir(cache); len(left) > 0 {
		t.Errorf("left behind: %v", left)
	}
}
