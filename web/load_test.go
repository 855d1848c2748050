package web

import (
	"context"
	"errors"
	"io"
	"net"
	"net/http"
	"net/url"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"karl/answer"
	"karl/query"
)

func untilDone(ctx context.Context) error {
	<-ctx.Done()
	return ctx.Err()
}

func TestFullQueueSheds(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		release := make(chan struct{})
		s := newServer(t, Config{Workers: 2, Queue: 3}, backend(func(context.Context) error { <-release; return nil }))
		for range 5 {
			go s.want(200, request(ask))
		}
		synctest.Wait()
		if reply := s.want(503, request(ask)); reply.Header().Get("Retry-After") == "" {
			t.Error("no Retry-After")
		}
		if got := s.want(200, request("GET /metrics")).Body.String(); !strings.Contains(got, "karl_workers_busy 2") ||
			!strings.Contains(got, "karl_queue_length 3") {
			t.Errorf("got %s", got)
		}
		close(release)
		synctest.Wait()
		s.want(200, request(ask))
	})
}

func TestAPageWaitsOnlyOnce(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		release, asked, askedBefore := make(chan struct{}), 0, 0
		b := backend(func(context.Context) error { <-release; asked++; return nil })
		b.Glossary = func(context.Context, []query.Term) (map[query.Term]answer.Gloss, error) {
			askedBefore = asked
			return nil, nil
		}
		s := newServer(t, Config{Workers: 1}, b)
		go s.want(200, request("GET /?q=first"))
		synctest.Wait()
		for range 9 {
			go s.want(200, request(ask))
		}
		for range 10 {
			synctest.Wait()
			release <- struct{}{}
		}
		synctest.Wait()
		if askedBefore != 2 {
			t.Errorf("the page's types came after %d questions", askedBefore)
		}
	})
}

func TestTimeoutEndsWorkAndWaiting(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newServer(t, Config{Workers: 1}, backend(untilDone))
		go s.want(504, request(ask))
		s.want(504, request(ask))
		synctest.Wait()
	})
}

func TestSlowClientHoldsNoWorker(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newServer(t, Config{Workers: 1, Queue: 1}, backend(nil))
		for range 3 {
			slow := request(ask)
			body, sender := io.Pipe()
			defer sender.Close()
			slow.Body = body
			go s.want(400, slow)
		}
		synctest.Wait()
		s.want(200, request(ask))
	})
}

// serve starts a real server, and returns its address and the channel of its result.
func serve(ctx context.Context, t *testing.T, work func(context.Context) error) (string, <-chan error) {
	address, done := make(chan string), make(chan error, 1)
	config := Config{Addr: "127.0.0.1:0", Log: quiet, Listening: func(url string) { address <- url }}
	go func() { done <- Serve(ctx, config, backend(work)) }()
	select {
	case base := <-address:
		return base, done
	case err := <-done:
		t.Fatal(err)
		return "", nil
	}
}

// dial sends a question on a connection of its own.
func dial(t *testing.T, base string) net.Conn {
	u, _ := url.Parse(base)
	conn, err := net.Dial("tcp", u.Host)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { conn.Close() })
	r, _ := http.NewRequest(http.MethodPost, base+"api/v1/ask", strings.NewReader(`{"question": "x"}`))
	if err := r.Write(conn); err != nil {
		t.Fatal(err)
	}
	return conn
}

func TestHangingUpStopsTheWork(t *testing.T) {
	started, stopped := make(chan struct{}), make(chan error, 1)
	base, _ := serve(t.Context(), t, func(ctx context.Context) error {
		close(started)
		stopped <- untilDone(ctx)
		return ctx.Err()
	})
	conn := dial(t, base)
	<-started
	conn.Close()
	if err := <-stopped; !errors.Is(err, context.Canceled) {
		t.Errorf("the work ended with %v", err)
	}
}

func TestShutdownFinishesQuestions(t *testing.T) {
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	started, release := make(chan struct{}), make(chan struct{})
	base, done := serve(ctx, t, func(ctx context.Context) error {
		close(started)
		<-release
		return ctx.Err()
	})
	conn := dial(t, base)
	<-started
	stop()
	for { // until the server takes no more connections
		probe, err := net.Dial("tcp", conn.RemoteAddr().String())
		if err != nil {
			break
		}
		probe.Close()
		time.Sleep(time.Millisecond)
	}
	close(release)
	if reply, err := io.ReadAll(conn); err != nil || !strings.HasPrefix(string(reply), "HTTP/1.1 200") {
		t.Errorf("got %s, %v", reply, err)
	}
	if err := <-done; err != nil {
		t.Error(err)
	}
}
