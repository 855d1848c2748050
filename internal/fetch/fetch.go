// Package fetch downloads large files: resumably, checked, and atomically.
package fetch

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/cenkalti/backoff/v5"
	"github.com/gofrs/flock"
)

// ErrNotFound says that the server has no such file.
var ErrNotFound = errors.New("the server has no such file")

// Request names a file to download.
type Request struct {
	URL  string
	Path string // where the file goes; its folder is made if need be
	// SHA256 is the file's hash in hexadecimal. When it is empty, the hash that a model hub announces is checked.
	SHA256   string
	Progress io.Writer // receives a progress bar; may be nil
}

// patience says how long a download is kept up.
type patience struct {
	stall time.Duration // the longest wait for the next byte
	pause time.Duration // the first wait before another try
	tries uint          // the most tries in a row that get no further
}

// HubURL returns the address of a file in a model's repository on the Hugging Face hub, or on the mirror that
// HF_ENDPOINT names.
func HubURL(repo, file string) string {
	hub := os.Getenv("HF_ENDPOINT")
	if hub == "" {
		hub = "https://huggingface.co"
	}
	return strings.TrimRight(hub, "/") + "/" + repo + "/resolve/main/" + file
}

// File downloads r.URL to r.Path, and does nothing when r.Path exists. The file appears only once it is whole and
// checked. An interrupted download goes on where it stopped, in this call or a later one, and callers that want the
// same file at once, in any process, take turns.
func File(ctx context.Context, r Request) error {
	return file(ctx, r, patience{stall: 30 * time.Second, pause: 500 * time.Millisecond, tries: 5})
}

func file(ctx context.Context, r Request, p patience) error {
	if exists(r.Path) {
		return nil
	}
	if err := os.MkdirAll(filepath.Dir(r.Path), 0o755); err != nil {
		return err
	}
	lock := flock.New(r.Path + ".lock")
	if _, err := lock.TryLockContext(ctx, 50*time.Millisecond); err != nil {
		return fmt.Errorf("lock %s: %w", r.Path, err)
	}
	defer func() {
		if exists(r.Path) { // whoever locks later finds the file, so the lock has no more work to do
			_ = os.Remove(lock.Path())
		}
		_ = lock.Unlock()
	}()
	if exists(r.Path) {
		return nil
	}
	if err := persist(ctx, download{Request: r, part: partial(r.Path + ".part"), stall: p.stall}, p); err != nil {
		return fmt.Errorf("download %s: %w", filepath.Base(r.Path), err)
	}
	return nil
}

// persist tries a download until it succeeds, fails for good, or makes no headway in a whole round of tries.
func persist(ctx context.Context, d download, p patience) error {
	for furthest := d.part.size(); ; furthest = d.part.size() {
		pauses := backoff.NewExponentialBackOff()
		pauses.InitialInterval = p.pause
		final := false
		_, err := backoff.Retry(ctx, func() (struct{}, error) {
			err := d.try(ctx)
			_, final = errors.AsType[*backoff.PermanentError](err)
			return struct{}{}, err
		}, backoff.WithBackOff(pauses), backoff.WithMaxTries(p.tries), backoff.WithMaxElapsedTime(0))
		if err == nil || final || ctx.Err() != nil || d.part.size() <= furthest {
			return err
		}
	}
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
