package web

import (
	"cmp"
	"net/http"
	"strings"

	"github.com/go-chi/chi/v5"
	"github.com/go-chi/chi/v5/middleware"

	"karl/handlers"
	"karl/static"
)

const (
	// benchmarkRun is how many questions a harness may ask at any speed, on top of the rate limit.
	benchmarkRun = 2000
	// lightPerQuestion is how many cheap requests, such as suggestions, are allowed for each question.
	lightPerQuestion = 10
)

// routes lists every route, under resolved settings.
func routes(c Config, backend handlers.Backend) http.Handler {
	stats := newMetrics()
	h := handlers.New(stats.count(newQueue(c.Workers, c.Queue, stats).guard(backend)), c.Site, c.Log)

	r := chi.NewRouter()
	r.Use(requestID, observe(c.Log, stats), recoverPanics(h), secureHeaders, allowOrigins(c.CORSOrigins),
		findClient(c.TrustedProxies), middleware.RequestSize(maxBody), deadline(c.Timeout), middleware.GetHead)
	// The rate limit comes before the token, so that it also bounds guesses.
	guarded := func(perMinute, burst int) chi.Router {
		return r.With(enforce(h, limitRate(perMinute, burst), checkHost(c), checkToken(c.ReadToken)))
	}
	questions := guarded(c.RateLimit, c.RateLimit)
	benchmarks := guarded(c.RateLimit, c.RateLimit+benchmarkRun)
	light := guarded(c.RateLimit*lightPerQuestion, c.RateLimit*lightPerQuestion)

	p := c.Prefix
	questions.Get(p+"/", h.Adapt(h.Page))
	questions.Get(p+"/answer.csv", h.Adapt(h.CSV))
	questions.Get(p+"/answer.json", h.Adapt(h.JSON))
	questions.Post(p+"/api/v1/ask", h.Adapt(h.Ask))
	benchmarks.Post(p+"/gerbil", h.Adapt(h.Gerbil))
	benchmarks.Get(p+"/text2sparql", h.Adapt(h.Text2SPARQL))
	light.Get(p+"/api/v1/suggest", h.Adapt(h.Suggest))
	light.Get(p+"/openapi.json", h.Adapt(h.OpenAPI))
	light.Get(p+"/metrics", stats.handler())
	light.Get(p+"/static/{file}", h.Adapt(serveStatic))
	r.Get(p+"/healthz", h.Adapt(h.Live))
	r.Get(p+"/readyz", h.Adapt(h.Ready))
	if p != "" {
		light.Get(p, addSlash)
	}
	light.NotFound(h.Adapt(func(http.ResponseWriter, *http.Request) error { return handlers.ErrNotFound }))
	light.MethodNotAllowed(h.Adapt(wrongMethod(r)))
	return r
}

func serveStatic(w http.ResponseWriter, r *http.Request) error {
	name := chi.URLParam(r, "file")
	if _, err := static.Files.ReadFile(name); err != nil {
		return handlers.ErrNotFound
	}
	if r.URL.Query().Get("v") == static.Version {
		w.Header().Set("Cache-Control", "private, max-age=31536000, immutable")
	}
	http.ServeFileFS(w, r, static.Files, name)
	return nil
}

func addSlash(w http.ResponseWriter, r *http.Request) {
	to := *r.URL
	to.Path += "/"
	http.Redirect(w, r, to.RequestURI(), http.StatusPermanentRedirect)
}

func wrongMethod(router chi.Routes) func(http.ResponseWriter, *http.Request) error {
	return func(w http.ResponseWriter, r *http.Request) error {
		var allowed []string
		path := cmp.Or(r.URL.RawPath, r.URL.Path)
		if router.Match(chi.NewRouteContext(), http.MethodGet, path) {
			allowed = append(allowed, http.MethodGet, http.MethodHead)
		}
		if router.Match(chi.NewRouteContext(), http.MethodPost, path) {
			allowed = append(allowed, http.MethodPost)
		}
		if allowed == nil {
			return handlers.ErrNotFound
		}
		w.Header().Set("Allow", strings.Join(allowed, ", "))
		return &handlers.Error{Status: http.StatusMethodNotAllowed, Code: "method_not_allowed",
			Detail: "This address takes " + allowed[0] + " requests."}
	}
}
