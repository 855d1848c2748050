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
		findClient(c.TrustedProxies), middleware.GetHead)
	usual := limit(maxBody, c.Timeout)
	// The rate limit comes before the token, so that it also bounds guesses.
	guarded := func(perMinute, burst int) chi.Router {
		return r.With(usual, enforce(h, limitRate(perMinute, burst), checkHost(c), checkToken(c.ReadToken)))
	}
	questions := guarded(c.RateLimit, c.RateLimit)
	benchmarks := guarded(c.RateLimit, c.RateLimit+benchmarkRun)
	light := guarded(c.RateLimit*lightPerQuestion, c.RateLimit*lightPerQuestion)

	p := c.Prefix
	questions.Get(p+"/", h.Adapt(h.Page))
	questions.Get(p+"/answer.csv", h.Adapt(h.CSV))
	questions.Get(p+"/answer.json", h.Adapt(h.JSON))
	questions.Post(p+"/api/v1/ask", h.Adapt(h.Ask))
	questions.Post(p+"/api/v1/feedback", h.Adapt(h.Feedback))
	questions.Post(p+"/feedback", h.Adapt(h.FeedbackForm))
	benchmarks.Post(p+"/gerbil", h.Adapt(h.Gerbil))
	benchmarks.Get(p+"/text2sparql", h.Adapt(h.Text2SPARQL))
	light.Get(p+"/api/v1/suggest", h.Adapt(h.Suggest))
	light.Get(p+"/openapi.json", h.Adapt(h.OpenAPI))
	light.Get(p+"/metrics", stats.handler())
	light.Get(p+"/static/{file}", h.Adapt(serveStatic))
	r.With(usual).Get(p+"/healthz", h.Adapt(h.Live))
	r.With(usual).Get(p+"/readyz", h.Adapt(h.Ready))
	if c.AdminToken != "" && backend.Admin != nil {
		adminRoutes(r, c, h)
	}
	if p != "" {
		light.Get(p, addSlash)
	}
	light.NotFound(h.Adapt(func(http.ResponseWriter, *http.Request) error { return handlers.ErrNotFound }))
	light.MethodNotAllowed(h.Adapt(wrongMethod(r)))
	return r
}

func adminRoutes(r chi.Router, c Config, h *handlers.Handlers) {
	gate, perMinute := newAdminGate(c), c.RateLimit
	if perMinute > 0 {
		perMinute = max(perMinute, DefaultRateLimit) // a run's page asks for its progress each second
	}
	r = r.With(enforce(h, limitRate(perMinute, perMinute), checkHost(c)))
	usual, large := limit(maxBody, c.Timeout), chi.Chain(enforce(h, allowTransfer), limit(handlers.MaxUpload, transferTime))

	p, api := c.Prefix+"/api/v1/admin", r.With(enforce(h, gate.bearer))
	api.With(large...).Post(p+"/import", handlers.API(h, http.StatusOK, h.Import))
	api.With(large...).Get(p+"/export", h.Adapt(h.Export))
	api = api.With(usual)
	api.Get(p+"/status", handlers.API(h, http.StatusOK, h.Status))
	api.Get(p+"/charts", handlers.API(h, http.StatusOK, h.Charts))
	api.Get(p+"/feedback", handlers.API(h, http.StatusOK, h.Rewards))
	api.Post(p+"/feedback/{id}/approve", handlers.API(h, http.StatusOK, h.Approve))
	api.Post(p+"/feedback/{id}/reject", handlers.API(h, http.StatusOK, h.Reject))
	api.Get(p+"/questions", handlers.API(h, http.StatusOK, h.Questions))
	api.Delete(p+"/questions/{id}", handlers.API(h, http.StatusOK, h.Delete))
	api.Get(p+"/runs", handlers.API(h, http.StatusOK, h.Runs))
	api.Post(p+"/runs", handlers.API(h, http.StatusAccepted, h.Start))
	api.Get(p+"/runs/{id}", handlers.API(h, http.StatusOK, h.Run))
	api.Post(p+"/runs/{id}/cancel", handlers.API(h, http.StatusOK, h.Cancel))
	api.Get(p+"/versions", handlers.API(h, http.StatusOK, h.Versions))
	api.Post(p+"/versions/{id}/activate", handlers.API(h, http.StatusOK, h.Activate))
	api.Post(p+"/rollback", handlers.API(h, http.StatusOK, h.Rollback))

	p, browser := gate.path, r.With(enforce(h, gate.browser))
	browser.Get(p+"/", http.RedirectHandler(p, http.StatusPermanentRedirect).ServeHTTP)
	browser.With(usual).Post(p+"/sign-in", h.Adapt(gate.signIn))
	browser.Post(p+"/sign-out", gate.signOut)
	pages := browser.With(enforce(h, gate.session))
	pages.With(large...).Post(p+"/import", h.Form(h.ImportForm))
	pages.With(large...).Get(p+"/export", h.Adapt(h.Export))
	pages = pages.With(usual)
	pages.Get(p, h.Adapt(h.Overview))
	pages.Get(p+"/review", h.Adapt(h.ReviewPage))
	pages.Get(p+"/try", h.Adapt(h.TryPage))
	pages.Get(p+"/questions", h.Adapt(h.QuestionsPage))
	pages.Get(p+"/runs", h.Adapt(h.RunsPage))
	pages.Get(p+"/runs/{id}", h.Adapt(h.RunPage))
	pages.Get(p+"/files", h.Adapt(h.FilesPage))
	pages.Post(p+"/feedback/{id}/approve", h.Form(h.ApproveForm))
	pages.Post(p+"/feedback/{id}/reject", h.Form(h.RejectForm))
	pages.Post(p+"/questions/{id}/delete", h.Form(h.DeleteForm))
	pages.Post(p+"/runs", h.Form(h.StartForm))
	pages.Post(p+"/runs/{id}/cancel", h.Form(h.CancelForm))
	pages.Post(p+"/versions/{id}/activate", h.Form(h.ActivateForm))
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
		for _, method := range []string{http.MethodPost, http.MethodDelete} {
			if router.Match(chi.NewRouteContext(), method, path) {
				allowed = append(allowed, method)
			}
		}
		if allowed == nil {
			return handlers.ErrNotFound
		}
		w.Header().Set("Allow", strings.Join(allowed, ", "))
		return &handlers.Error{Status: http.StatusMethodNotAllowed, Code: "method_not_allowed",
			Detail: "This address takes " + allowed[0] + " requests."}
	}
}
