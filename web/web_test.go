package web

import (
	"bytes"
	"context"
	"errors"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/go-chi/chi/v5"

	"karl/answer"
	"karl/handlers"
	"karl/query"
	"karl/static"
)

// backend answers nothing, after calling work if that is set.
func backend(work func(context.Context) error) handlers.Backend {
	return handlers.Backend{
		Ask: func(ctx context.Context, req answer.Request) (*answer.Answer, error) {
			if work != nil {
				if err := work(ctx); err != nil {
					return nil, err
				}
			}
			return &answer.Answer{Question: req.Question, Source: answer.None, Reason: answer.NoEntity}, nil
		},
		Glossary: func(context.Context, []query.Term) (map[query.Term]answer.Gloss, error) { return nil, nil },
		Examples: func(context.Context) []string { return nil },
		Ready:    func(context.Context) error { return nil },
	}
}

var quiet = slog.New(slog.DiscardHandler)

type server struct {
	http.Handler
	t *testing.T
}

func newServer(t *testing.T, c Config, b handlers.Backend) server {
	t.Helper()
	if c.Log == nil {
		c.Log = quiet
	}
	handler, err := Handler(c, b)
	if err != nil {
		t.Fatal(err)
	}
	return server{handler, t}
}

// request makes "METHOD /path" with headers in pairs. It comes from 192.0.2.1, and a POST has a question.
func request(line string, headers ...string) *http.Request {
	method, path, _ := strings.Cut(line, " ")
	r := httptest.NewRequest(method, "http://localhost:8080"+path, strings.NewReader(`{"question": "a private matter"}`))
	for i := 0; i < len(headers); i += 2 {
		r.Header.Set(headers[i], headers[i+1])
	}
	return r
}

const ask = "POST /api/v1/ask"

func (s server) want(status int, r *http.Request) *httptest.ResponseRecorder {
	s.t.Helper()
	reply := httptest.NewRecorder()
	s.ServeHTTP(reply, r)
	if reply.Code != status {
		s.t.Errorf("%s %s%s: got %d, want %d: %s", r.Method, r.Host, r.URL.Path, reply.Code, status, reply.Body)
	}
	return reply
}

func TestTokenGuardsEveryRouteButHealth(t *testing.T) {
	s := newServer(t, Config{ReadToken: "sesame", Site: handlers.Site{Graph: "Payroll"}}, backend(nil))
	lines := []string{"GET /nowhere", "DELETE /", "HEAD /"}
	for _, route := range s.Handler.(chi.Routes).Routes() {
		for method := range route.Handlers {
			lines = append(lines, method+" "+route.Pattern)
		}
	}
	for _, line := range lines {
		if line == "GET /healthz" || line == "GET /readyz" {
			s.want(200, request(line))
			continue
		}
		reply := s.want(401, request(line))
		if !strings.HasPrefix(reply.Header().Get("WWW-Authenticate"), "Basic") || strings.Contains(reply.Body.String(), "Payroll") {
			t.Errorf("%s: got %v %s", line, reply.Header(), reply.Body)
		}
		s.want(401, request(line, "Authorization", "Bearer sesam"))
	}
	s.want(200, request(ask, "Authorization", "bearer sesame"))
	browser := request("GET /")
	browser.SetBasicAuth("anyone", "sesame")
	s.want(200, browser)
}

func TestForeignHosts(t *testing.T) {
	to := func(host string) *http.Request {
		r := request(ask, "Authorization", "Bearer sesame")
		r.Host = host
		return r
	}
	s := newServer(t, Config{Hosts: []string{"QA.example.org"}}, backend(nil))
	for host, status := range map[string]int{
		"localhost": 200, "LOCALHOST.:8080": 200, "127.0.0.1:8080": 200, "[::1]:8080": 200, "qa.example.org:443": 200,
		"example.com": 403, "localhost.example.com:8080": 403, "127.0.0.1.example.com": 403, "": 403,
	} {
		s.want(status, to(host))
	}
	newServer(t, Config{ReadToken: "sesame"}, backend(nil)).want(200, to("example.com"))
	newServer(t, Config{Addr: ":8080", Public: true}, backend(nil)).want(200, to("example.com"))
}

func TestCheck(t *testing.T) {
	for _, addr := range []string{":8080", "0.0.0.0:8080", "[::]:8080", "example.org:80"} {
		if err := (Config{Addr: addr}).Check(); !errors.Is(err, ErrExposed) {
			t.Errorf("%s: got %v", addr, err)
		}
		for _, c := range []Config{{Public: true}, {ReadToken: "sesame"}, {Site: handlers.Site{Sample: true}}} {
			if c.Addr = addr; c.Check() != nil {
				t.Errorf("%+v: got %v", c, c.Check())
			}
		}
	}
	for _, c := range []Config{{Addr: "8080"}, {Workers: -1}, {TrustedProxies: []string{"proxy"}},
		{Site: handlers.Site{Prefix: "/{x}"}}, {Site: handlers.Site{Prefix: "/a/../b"}}} {
		if c.Check() == nil {
			t.Errorf("%+v passes", c)
		}
	}
}

func TestRateLimit(t *testing.T) {
	from := func(client string) *http.Request { return request(ask, "X-Forwarded-For", client) }

	direct := newServer(t, Config{RateLimit: 1}, backend(nil))
	direct.want(200, from("198.51.100.1"))
	if reply := direct.want(429, from("198.51.100.2")); reply.Header().Get("Retry-After") != "60" {
		t.Errorf("got %v", reply.Header())
	}
	direct.want(200, request("GET /api/v1/suggest"))
	for range 1000 {
		direct.want(200, request("POST /gerbil"))
	}

	proxied := newServer(t, Config{RateLimit: 1, TrustedProxies: []string{"192.0.2.1"}}, backend(nil))
	proxied.want(200, from("198.51.100.1"))
	proxied.want(200, from("198.51.100.2"))
	proxied.want(429, from("203.0.113.9, 198.51.100.2"))
	proxied.want(200, from("2001:db8::1"))
	proxied.want(429, from("2001:db8::2"))

	private := newServer(t, Config{RateLimit: 1, ReadToken: "sesame", Site: handlers.Site{Graph: "Payroll"}}, backend(nil))
	private.want(401, request("GET /"))
	if strings.Contains(private.want(429, request("GET /")).Body.String(), "Payroll") {
		t.Error("a visitor without the token sees the graph's name")
	}
}

func TestRateLimitDefault(t *testing.T) {
	for want, configs := range map[int][]Config{
		0:                {{}, {Addr: "localhost:1"}},
		DefaultRateLimit: {{Addr: ":1", Public: true}, {Hosts: []string{"example.org"}}, {TrustedProxies: []string{"::1"}}},
	} {
		for _, c := range configs {
			if got, err := c.resolve(); err != nil || got.RateLimit != want {
				t.Errorf("%+v: got %d, %v", c, got.RateLimit, err)
			}
		}
	}
}

func TestCORS(t *testing.T) {
	const app, allow = "https://app.example.org", "Access-Control-Allow-Origin"
	if got := newServer(t, Config{}, backend(nil)).want(200, request(ask, "Origin", app)).Header().Get(allow); got != "" {
		t.Errorf("by default, %q is allowed", got)
	}
	s := newServer(t, Config{CORSOrigins: []string{app}, ReadToken: "sesame"}, backend(nil))
	for origin, want := range map[string]string{app: app, "https://example.com": ""} {
		preflight := request("OPTIONS /api/v1/ask", "Origin", origin, "Access-Control-Request-Method", "POST",
			"Access-Control-Request-Headers", "authorization,content-type")
		if got := s.want(200, preflight).Header().Get(allow); got != want {
			t.Errorf("%s: got %q", origin, got)
		}
	}
}

func TestRouting(t *testing.T) {
	s := newServer(t, Config{Site: handlers.Site{Prefix: "/karl"}}, backend(nil))
	for _, c := range []struct {
		r            *http.Request
		status       int
		header, want string
	}{
		{request("GET /karl/"), 200, "Content-Security-Policy", "default-src 'none'"},
		{request("HEAD /karl/healthz"), 200, "X-Content-Type-Options", "nosniff"},
		{request("GET /karl?q=a"), 308, "Location", "/karl/?q=a"},
		{request("GET /karl/gerbil"), 405, "Allow", "POST"},
		{request("GET /"), 404, "Content-Type", "application/problem+json"},
		{request("GET /karl/x", "Accept", "text/html,*/*"), 404, "Content-Type", "text/html"},
		{request("GET /karl/static/page.js?v=" + static.Version), 200, "Cache-Control", "immutable"},
		{request("GET /karl/static/page.js?v=old"), 200, "Cache-Control", "no-cache"},
		{request("GET /karl/static/."), 404, "Cache-Control", "no-cache"},
		{request("GET /karl/static/..%2fgo.mod"), 404, "Cache-Control", "no-cache"},
	} {
		if got := s.want(c.status, c.r).Header().Get(c.header); !strings.Contains(got, c.want) {
			t.Errorf("%s: %s is %q", c.r.URL, c.header, got)
		}
	}
}

func TestFaultsAreLoggedAndNotShown(t *testing.T) {
	var log bytes.Buffer
	b := backend(func(context.Context) error { panic("a secret fault") })
	b.Ready = func(context.Context) error { return errors.New("a secret outage") }
	s := newServer(t, Config{Workers: 1, Log: slog.New(slog.NewTextHandler(&log, nil))}, b)
	s.want(200, request("GET /healthz"))
	for _, reply := range []*httptest.ResponseRecorder{
		s.want(500, request(ask)), s.want(500, request("GET /?q=a+private+matter")), s.want(503, request("GET /readyz")),
	} {
		id := reply.Header().Get("X-Request-Id")
		if body := reply.Body.String(); strings.Contains(body, "secret") || !strings.Contains(body, id) ||
			strings.Count(log.String(), "request_id="+id) != 2 {
			t.Errorf("the reply is %s and the log %s", body, &log)
		}
	}
	for text, want := range map[string]bool{"secret fault": true, "secret outage": true, "private": false, "192.0.2.1": false} {
		if strings.Contains(log.String(), text) != want {
			t.Errorf("%q in the log is not %t: %s", text, want, &log)
		}
	}
}

func TestMetrics(t *testing.T) {
	s := newServer(t, Config{}, backend(nil))
	s.want(200, request(ask))
	s.want(404, request("GET /made/up"))
	got := s.want(200, request("GET /metrics")).Body.String()
	for _, want := range []string{
		`karl_http_requests_total{route="/api/v1/ask",status="200"} 1`, `karl_http_requests_total{route="none",status="404"} 1`,
		`karl_answers_total{reason="no_entity",source="none"} 1`, "karl_workers_busy 0", "go_goroutines",
	} {
		if !strings.Contains(got, want) {
			t.Errorf("no %s in %s", want, got)
		}
	}
}
