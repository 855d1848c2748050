package fetch

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"github.com/cenkalti/backoff/v5"
	"github.com/schollz/progressbar/v3"
)

var (
	errStalled = errors.New("the server stopped sending")
	sha256Hex  = regexp.MustCompile(`^[0-9a-f]{64}$`)
)

// download is one file on its way.
type download struct {
	Request
	part  partial
	stall time.Duration
}

// try makes one request for the missing bytes and publishes the file if they all come.
// An error that another try cannot mend is a backoff.PermanentError.
func (d download) try(ctx context.Context) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	watchdog := time.AfterFunc(d.stall, func() { cancel(errStalled) })
	defer watchdog.Stop()

	req, err := d.request(ctx)
	if err != nil {
		return backoff.Permanent(err)
	}
	resp, err := http.DefaultClient.Do(req)
	if err != nil {
		return err
	}
	defer resp.Body.Close()
	total, err := d.accept(resp)
	if err == nil {
		err = d.receive(watched{resp.Body, watchdog, d.stall}, total)
	}
	if _, onDisk := errors.AsType[*fs.PathError](err); onDisk {
		return backoff.Permanent(err)
	} else if err != nil {
		return err
	}
	if err := d.part.check(cmp.Or(d.SHA256, announcedHash(resp))); err != nil {
		if resp.StatusCode == http.StatusPartialContent { // the bytes that were on disk may be to blame
			return err
		}
		return backoff.Permanent(err)
	}
	return backoff.Permanent(d.part.publish(d.Path))
}

// request asks for the rest of the file where a validator or a hash will show that the two parts belong together,
// and else for all of it.
func (d download) request(ctx context.Context) (*http.Request, error) {
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, d.URL, nil)
	if err != nil {
		return nil, err
	}
	req.Header.Set("Accept-Encoding", "identity")
	if have, validator := d.part.size(), d.part.validator(); have > 0 && (validator != "" || d.SHA256 != "") {
		req.Header.Set("Range", fmt.Sprintf("bytes=%d-", have))
		if validator != "" {
			req.Header.Set("If-Range", validator)
		}
	}
	return req, nil
}

// accept readies the partial file for a reply's body, and returns the whole file's length, or -1 when that is unknown.
func (d download) accept(resp *http.Response) (total int64, err error) {
	switch code := resp.StatusCode; code {
	case http.StatusOK:
		validator := resp.Header.Get("ETag")
		if validator == "" || strings.HasPrefix(validator, "W/") {
			validator = resp.Header.Get("Last-Modified")
		}
		return resp.ContentLength, d.part.restart(validator)
	case http.StatusPartialContent, http.StatusRequestedRangeNotSatisfiable:
		var first, last int64
		_, err := fmt.Sscanf(resp.Header.Get("Content-Range"), "bytes %d-%d/%d", &first, &last, &total)
		if err != nil || first != d.part.size() {
			d.part.discard()
			return 0, errors.New("the server did not send the range that was asked for")
		}
		return total, nil
	case http.StatusNotFound, http.StatusGone:
		return 0, backoff.Permanent(fmt.Errorf("%s: %w", resp.Request.URL.Redacted(), ErrNotFound))
	default:
		err := fmt.Errorf("%s answered %s", resp.Request.URL.Host, resp.Status)
		if code < 500 && code != http.StatusRequestTimeout && code != http.StatusTooManyRequests {
			err = backoff.Permanent(err)
		}
		return 0, err
	}
}

// receive appends a body to the partial file, and checks that this brings it to its whole length.
func (d download) receive(body io.Reader, total int64) error {
	f, err := os.OpenFile(string(d.part), os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o644)
	if err != nil {
		return err
	}
	defer f.Close()
	if d.Progress != nil {
		bar := progressbar.NewOptions64(total, progressbar.OptionSetWriter(d.Progress),
			progressbar.OptionSetDescription(filepath.Base(d.Path)), progressbar.OptionShowBytes(true),
			progressbar.OptionShowCount(), progressbar.OptionSetWidth(20), progressbar.OptionSetSpinnerChangeInterval(0),
			progressbar.OptionThrottle(250*time.Millisecond))
		_ = bar.Set64(d.part.size())
		defer fmt.Fprintln(d.Progress)
		body = io.TeeReader(body, bestEffort{bar})
	}
	if _, err := io.Copy(f, body); err != nil {
		return err
	}
	if have := d.part.size(); total >= 0 && have != total {
		return fmt.Errorf("got %d of %d bytes", have, total)
	}
	return f.Sync()
}

// announcedHash returns the SHA-256 hash that a model hub gives for a large file, on the reply or on a redirect to it.
func announcedHash(resp *http.Response) string {
	for ; resp != nil; resp = resp.Request.Response {
		if tag := strings.Trim(resp.Header.Get("X-Linked-Etag"), `"`); sha256Hex.MatchString(tag) {
			return tag
		}
	}
	return ""
}

// watched puts off a watchdog for as long as reads return.
type watched struct {
	io.Reader
	watchdog *time.Timer
	stall    time.Duration
}

func (w watched) Read(p []byte) (int, error) {
	w.watchdog.Reset(w.stall)
	return w.Reader.Read(p)
}

// bestEffort keeps a progress bar that cannot be drawn from failing the download.
type bestEffort struct{ bar *progressbar.ProgressBar }

func (b bestEffort) Write(p []byte) (int, error) {
	_ = b.bar.Add(len(p))
	return len(p), nil
}
