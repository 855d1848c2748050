package endpoint_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"karl/endpoint"
	"karl/graph"
	"karl/internal/sparqltest"
	"karl/query"
)

// fault handles a request in place of the server, which it may call.
type fault func(w http.ResponseWriter, r *http.Request, server http.Handler)

func respond(status int, body string, header ...string) fault {
	return func(w http.ResponseWriter, _ *http.Request, _ http.Handler) {
		for i := 0; i < len(header); i += 2 {
			w.Header().Set(header[i], header[i+1])
		}
		w.WriteHeader(status)
		fmt.Fprint(w, body)
	}
}

func hang(_ http.ResponseWriter, r *http.Request, _ http.Handler) {
	_, _ = io.Copy(io.Discard, r.Body)
	<-r.Context().Done()
}

func cutBody(w http.ResponseWriter, r *http.Request, server http.Handler) {
	whole := httptest.NewRecorder()
	server.ServeHTTP(whole, r)
	_, _ = w.Write(whole.Body.Bytes()[:whole.Body.Len()-2])
}

// flagged passes on the server's reply as a partial one.
func flagged(status int, header ...string) fault {
	return func(w http.ResponseWriter, r *http.Request, server http.Handler) {
		whole := httptest.NewRecorder()
		server.ServeHTTP(whole, r)
		respond(status, whole.Body.String(), header...)(w, r, nil)
	}
}

// proxy stands before a real server, and applies a fault to the next requests.
type proxy struct {
	url   string
	mu    sync.Mutex
	fault fault
	left  int
}

func newProxy(t *testing.T, to sparqltest.Server) *proxy {
	target := must(url.Parse(to.URL))(t)
	server := &httputil.ReverseProxy{Rewrite: func(r *httputil.ProxyRequest) { r.Out.URL = target }}
	p := &proxy{}
	front := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		p.mu.Lock()
		f, faulty := p.fault, p.left > 0
		p.left--
		p.mu.Unlock()
		if faulty {
			f(w, r, server)
		} else {
			server.ServeHTTP(w, r)
		}
	}))
	t.Cleanup(front.Close)
	p.url = front.URL
	return p
}

func (p *proxy) fail(times int, f fault) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.fault, p.left = f, times
}

const always = 1 << 20

func TestFaults(t *testing.T) {
	path := filepath.Join(t.TempDir(), "films.ttl")
	if err := os.WriteFile(path, []byte(films), 0o600); err != nil {
		t.Fatal(err)
	}
	server := sparqltest.Oxigraph(t, path)
	parse := func(text string) *query.Query { return must(query.Parse(text))(t) }
	selection, nothing := parse("SELECT ?x { ?x dbo:director ?y }"), parse("SELECT ?x { ?x dbo:none ?y }")
	no, count := parse("ASK { ?x dbo:none ?y }"), parse("SELECT (COUNT(?x) AS ?n) { ?x dbo:director ?y }")
	probes, names := []graph.Probe{{Focus: query.IRI(query.DBR + "Shining")}}, []graph.Name{{Text: "nyc"}}
	ctx := t.Context()

	test := func(name string, config endpoint.Config, body func(*testing.T, *proxy, *endpoint.Client)) {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p := newProxy(t, server)
			config.URL = strings.Replace(p.url, "//", "//"+config.URL, 1)
			body(t, p, must(endpoint.New(config))(t))
		})
	}
	expect := func(t *testing.T, c *endpoint.Client, q *query.Query, want error, trips int64) {
		t.Helper()
		before := c.RoundTrips()
		if _, err := c.Run(ctx, q); !errors.Is(err, want) || c.RoundTrips()-before != trips {
			t.Errorf("got %v after %d trips, want %v after %d", err, c.RoundTrips()-before, want, trips)
		}
	}

	for name, f := range map[string]fault{
		"429": respond(429, ""), "503": respond(503, "<html>time out</html>"), "500": respond(500, "oops"), "cut body": cutBody,
		"HTML": respond(200, "<html>Maintenance</html>"), "other JSON": respond(200, `{"error": "down"}`), "no body": respond(200, ""),
	} {
		test(name, endpoint.Config{NoCache: true}, func(t *testing.T, p *proxy, c *endpoint.Client) {
			p.fail(2, f)
			expect(t, c, no, nil, 3)
			p.fail(always, f)
			expect(t, c, no, graph.ErrUnavailable, 3)
			expect(t, c, selection, graph.ErrUnavailable, 3)
			expect(t, c, count, graph.ErrUnavailable, 0) // the breaker is open
		})
	}
	test("an outage fails every call", endpoint.Config{}, func(t *testing.T, p *proxy, c *endpoint.Client) {
		must(c.Schema(ctx))(t)
		p.fail(always, respond(502, ""))
		_, lookup := c.Lookup(ctx, names)
		_, relations := c.Relations(ctx, probes)
		if !errors.Is(lookup, graph.ErrUnavailable) || !errors.Is(relations, graph.ErrUnavailable) {
			t.Errorf("got %v and %v", lookup, relations)
		}
	})
	test("time-out", endpoint.Config{Timeout: time.Second}, func(t *testing.T, p *proxy, c *endpoint.Client) {
		p.fail(always, hang)
		if _, err := c.Run(ctx, no); !errors.Is(err, graph.ErrUnavailable) || errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("got %v", err)
		}
	})
	test("cancelling is no outage", endpoint.Config{}, func(t *testing.T, p *proxy, c *endpoint.Client) {
		for range 3 {
			ctx, cancel := context.WithCancel(ctx)
			p.fail(1, func(w http.ResponseWriter, r *http.Request, s http.Handler) { cancel(); hang(w, r, s) })
			if _, err := c.Run(ctx, no); !errors.Is(err, context.Canceled) {
				t.Errorf("got %v", err)
			}
		}
		expect(t, c, no, nil, 1)
	})
	test("Retry-After", endpoint.Config{NoCache: true}, func(t *testing.T, p *proxy, c *endpoint.Client) {
		p.fail(1, respond(429, "", "Retry-After", "1"))
		expect(t, c, no, nil, 2)
		p.fail(1, respond(503, "", "Retry-After", time.Now().Add(time.Hour).UTC().Format(http.TimeFormat)))
		expect(t, c, no, graph.ErrUnavailable, 1)
		expect(t, c, no, graph.ErrUnavailable, 0)
	})
	test("too costly", endpoint.Config{MaxReplyBytes: 1000}, func(t *testing.T, p *proxy, c *endpoint.Client) {
		for _, f := range []fault{
			respond(500, "Virtuoso S1T00 Error SR171: Transaction timed out"), respond(200, strings.Repeat(" ", 1001)),
			respond(500, "Virtuoso 42000 Error The estimated execution time 9000 (sec) exceeds the limit"),
		} {
			p.fail(1, f)
			expect(t, c, no, graph.ErrTooCostly, 1)
		}
	})
	for name, f := range map[string]fault{"206": flagged(206), "S1TAT": flagged(200, "X-SQL-State", "S1TAT")} {
		test(name, endpoint.Config{}, func(t *testing.T, p *proxy, c *endpoint.Client) {
			p.fail(4, f)
			for _, q := range []*query.Query{no, count, nothing} {
				expect(t, c, q, graph.ErrTooCostly, 1)
			}
			for _, partial := range []bool{true, false} { // the partial result is not cached
				if got := must(c.Run(ctx, selection))(t); got.Partial != partial || len(got.Values) != 1 {
					t.Errorf("got %+v", got)
				}
			}
		})
	}
	test("row limit", endpoint.Config{}, func(t *testing.T, p *proxy, c *endpoint.Client) {
		p.fail(1, flagged(206, "X-SPARQL-MaxRows", "1"))
		if got := must(c.Run(ctx, selection))(t); !got.Partial {
			t.Errorf("got %+v", got)
		}
	})
	test("batches share the cache", endpoint.Config{}, func(t *testing.T, _ *proxy, c *endpoint.Client) {
		must(c.Lookup(ctx, append([]graph.Name{{Text: "other"}}, names...)))(t)
		must(c.Relations(ctx, append([]graph.Probe{{Focus: query.IRI(query.DBR + "Q1")}}, probes...)))(t)
		before := c.RoundTrips()
		entities, profiles := must(c.Lookup(ctx, names))(t), must(c.Relations(ctx, probes))(t)
		if c.RoundTrips() != before || len(entities[0]) != 1 || profiles[0].Size != 1 {
			t.Errorf("got %v and %v in %d trips", entities, profiles, c.RoundTrips()-before)
		}
		expect(t, c, no, nil, 1)
		expect(t, c, no, nil, 0)
	})
	test("the cache expires", endpoint.Config{CacheTTL: time.Nanosecond}, func(t *testing.T, _ *proxy, c *endpoint.Client) {
		expect(t, c, no, nil, 1)
		expect(t, c, no, nil, 1)
	})
	test("concurrency", endpoint.Config{MaxConcurrent: 2, NoCache: true}, func(t *testing.T, p *proxy, c *endpoint.Client) {
		var inFlight atomic.Int32
		p.fail(always, func(w http.ResponseWriter, r *http.Request, _ http.Handler) {
			if n := inFlight.Add(1); n > 2 {
				t.Errorf("%d requests at once", n)
			}
			time.Sleep(10 * time.Millisecond)
			inFlight.Add(-1)
			respond(200, `{"boolean": false}`)(w, r, nil)
		})
		var group sync.WaitGroup
		for range 10 {
			group.Go(func() { _, _ = c.Run(ctx, no) })
		}
		group.Wait()
	})
	for name, c := range map[string]struct {
		config endpoint.Config
		header string
	}{
		"password in the URL": {endpoint.Config{URL: "me:s3cret@"}, "Basic bWU6czNjcmV0"},
		"token":               {endpoint.Config{Token: "s3cret"}, "Bearer s3cret"},
	} {
		test(name, c.config, func(t *testing.T, p *proxy, client *endpoint.Client) {
			p.fail(2, func(w http.ResponseWriter, r *http.Request, s http.Handler) {
				switch {
				case r.URL.Path != "/moved":
					http.Redirect(w, r, "/moved", http.StatusMovedPermanently)
				case r.Header.Get("Authorization") != c.header || r.PostFormValue("query") == "":
					t.Errorf("got %s with %v", r.Method, r.Header)
				default:
					respond(400, "s3cret is wrong in "+c.header)(w, r, s)
				}
			})
			_, err := client.Run(ctx, no)
			if shown := fmt.Sprint(client, err); err == nil || strings.Contains(shown, "s3cret") || strings.Contains(shown, c.header) {
				t.Errorf("got %s", shown)
			}
			other := newProxy(t, server)
			other.fail(always, func(http.ResponseWriter, *http.Request, http.Handler) { t.Error("another host was contacted") })
			p.fail(1, respond(307, "", "Location", other.url))
			expect(t, client, no, graph.ErrUnavailable, 1)
		})
	}
}

func TestBadSettingsAreRefusedWithoutShowingThem(t *testing.T) {
	for _, config := range []endpoint.Config{
		{}, {URL: "localhost/sparql"}, {URL: "ftp://me:s3cret@localhost"}, {URL: "http://me:s3cret%@localhost"},
		{URL: "http://me:1/s3cret@localhost"}, {URL: "http://me:s3cret@localhost", Token: "t"}, {URL: "http://localhost", Timeout: -1},
	} {
		if _, err := endpoint.New(config); err == nil || strings.Contains(err.Error(), "s3cret") {
			t.Errorf("%+v: got %v", config, err)
		}
	}
}
