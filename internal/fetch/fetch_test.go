package fetch

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"
)

var (
	content = bytes.Repeat([]byte("0123456789"), 1000)
	hash    = fmt.Sprintf("%x", sha256.Sum256(content))
	hasty   = patience{stall: time.Minute, pause: time.Millisecond, tries: 3}
)

// serve starts a server whose handler is told the number of each request, from 1.
func serve(t *testing.T, handle func(n int64, w http.ResponseWriter, r *http.Request)) (Request, *atomic.Int64) {
	var calls atomic.Int64
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		handle(calls.Add(1), w, r)
	}))
	t.Cleanup(server.Close)
	return Request{URL: server.URL, Path: filepath.Join(t.TempDir(), "new", "file")}, &calls
}

func send(w http.ResponseWriter, r *http.Request, etag string, body []byte) {
	w.Header().Set("ETag", `"`+etag+`"`)
	http.ServeContent(w, r, "", time.Time{}, bytes.NewReader(body))
}

// cut passes on only the first 1,000 bytes of a body.
type cut struct{ http.ResponseWriter }

func (c cut) Write(p []byte) (int, error) {
	n, _ := c.ResponseWriter.Write(p[:min(len(p), 1000)])
	c.ResponseWriter.(http.Flusher).Flush()
	return n, errors.New("cut")
}

func mustArrive(t *testing.T, r Request, p patience) {
	t.Helper()
	if err := file(t.Context(), r, p); err != nil {
		t.Fatal(err)
	}
	if got, _ := os.ReadFile(r.Path); !bytes.Equal(got, content) {
		t.Fatalf("the file has the wrong %d bytes", len(got))
	}
	if left, _ := filepath.Glob(r.Path + ".*"); left != nil {
		t.Errorf("left behind: %v", left)
	}
}

func TestDownloadsOnceForManyCallers(t *testing.T) {
	r, calls := serve(t, func(_ int64, w http.ResponseWriter, r *http.Request) { send(w, r, "a", content) })
	r.SHA256 = strings.ToUpper(hash)
	var bar bytes.Buffer
	r.Progress = &bar
	var callers errgroup.Group
	for range 8 {
		callers.Go(func() error { return File(t.Context(), r) })
	}
	if err := callers.Wait(); err != nil {
		t.Fatal(err)
	}
	mustArrive(t, r, hasty)
	if calls.Load() != 1 || !strings.Contains(bar.String(), "100%") {
		t.Errorf("%d requests, progress %q", calls.Load(), bar.String())
	}
}

func TestGoesOnWhileItMakesHeadway(t *testing.T) {
	r, calls := serve(t, func(_ int64, w http.ResponseWriter, r *http.Request) { send(cut{w}, r, "a", content) })
	mustArrive(t, r, hasty)
	if calls.Load() != 10 {
		t.Errorf("%d requests, want 10", calls.Load())
	}
}

func TestRecovers(t *testing.T) {
	for name, first := range map[string]http.HandlerFunc{
		"busy":    func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusTooManyRequests) },
		"changed": func(w http.ResponseWriter, r *http.Request) { send(cut{w}, r, "old", make([]byte, 5000)) },
		"damaged": func(w http.ResponseWriter, r *http.Request) { send(cut{w}, r, "a", make([]byte, 5000)) },
		"silent":  func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() },
		"stalled": func(w http.ResponseWriter, r *http.Request) { send(cut{w}, r, "a", content); <-r.Context().Done() },
	} {
		t.Run(name, func(t *testing.T) {
			r, _ := serve(t, func(n int64, w http.ResponseWriter, r *http.Request) {
				if n == 1 {
					first(w, r)
					return
				}
				send(w, r, "a", content)
			})
			if name == "damaged" {
				r.SHA256 = hash
			}
			mustArrive(t, r, patience{stall: 300 * time.Millisecond, pause: time.Millisecond, tries: 10})
		})
	}
}

func TestResumesInALaterCall(t *testing.T) {
	var resumedAt atomic.Value
	var down atomic.Bool
	r, _ := serve(t, func(n int64, w http.ResponseWriter, r *http.Request) {
		switch {
		case n == 1:
			down.Store(true)
			send(cut{w}, r, "a", content)
		case down.Load():
			w.WriteHeader(http.StatusBadGateway)
		default:
			resumedAt.Store(r.Header.Get("Range"))
			send(w, r, "a", content)
		}
	})
	if err := file(t.Context(), r, hasty); err == nil || exists(r.Path) {
		t.Fatalf("error %v, file exists: %v", err, exists(r.Path))
	}
	down.Store(false)
	mustArrive(t, r, hasty)
	if got := resumedAt.Load(); got != "bytes=1000-" {
		t.Errorf("resumed with %q", got)
	}
}

func TestFails(t *testing.T) {
	status := func(code int) http.HandlerFunc {
		return func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(code) }
	}
	for want, c := range map[string]struct {
		handle http.HandlerFunc
		calls  int64
	}{
		ErrNotFound.Error(): {status(404), 1},
		"403":               {status(403), 1},
		"503":               {status(503), 3},
		"should be " + hash: {func(w http.ResponseWriter, r *http.Request) {
			if r.URL.Path == "/cdn" {
				send(w, r, "a", content[1:])
				return
			}
			w.Header().Set("X-Linked-Etag", `"`+hash+`"`)
			http.Redirect(w, r, "/cdn", http.StatusFound)
		}, 2},
	} {
		r, calls := serve(t, func(_ int64, w http.ResponseWriter, r *http.Request) { c.handle(w, r) })
		err := file(t.Context(), r, hasty)
		if err == nil || !strings.Contains(err.Error(), want) || exists(r.Path) || calls.Load() != c.calls ||
			errors.Is(err, ErrNotFound) != (want == ErrNotFound.Error()) {
			t.Errorf("want %q after %d requests, got %v after %d", want, c.calls, err, calls.Load())
		}
	}
}

func TestCancel(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	r, _ := serve(t, func(_ int64, _ http.ResponseWriter, r *http.Request) { cancel(); <-r.Context().Done() })
	if err := File(ctx, r); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestHubURL(t *testing.T) {
	for hub, want := range map[string]string{
		"":                        "https://huggingface.co/a/b/resolve/main/c.json",
		"https://mirror.example/": "https://mirror.example/a/b/resolve/main/c.json",
	} {
		t.Setenv("HF_ENDPOINT", hub)
		if got := HubURL("a/b", "c.json"); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
