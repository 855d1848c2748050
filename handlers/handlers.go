// Package handlers turns HTTP requests into questions, and answers into replies: the page, the API, GERBIL,
// TEXT2SPARQL, and the admin's pages and API.
package handlers

import (
	"context"
	"log/slog"
	"net/http"

	"github.com/go-chi/chi/v5/middleware"

	"karl/answer"
	"karl/calibrate"
	"karl/graph"
	"karl/query"
	"karl/rewards"
)

// Backend holds the operations behind the routes. All are safe for concurrent use.
type Backend struct {
	// Ask answers a question. Errors that wrap answer.ErrBadQuestion, graph.ErrUnavailable, graph.ErrTooCostly or
	// the context's error are told apart; any other is kept from users.
	Ask func(ctx context.Context, req answer.Request) (*answer.Answer, error)
	// Facts returns an entity's main facts.
	Facts func(ctx context.Context, entity query.Term) ([]answer.Fact, error)
	// Run evaluates a query. It finds the items behind a count and the triples behind an answer.
	Run func(ctx context.Context, q *query.Query) (*graph.Result, error)
	// Glossary returns the labels of relations and classes, and the types of entities.
	Glossary func(ctx context.Context, terms []query.Term) (map[query.Term]answer.Gloss, error)
	// Suggest returns at most n entities with a name that starts with prefix. It is nil without a local KB.
	Suggest func(prefix string, n int) []graph.Entity
	// Examples returns questions that work on the graph, if any are known.
	Examples func(ctx context.Context) []string
	// Ready returns nil when questions can be answered.
	Ready func(ctx context.Context) error

	// Rewards logs questions and keeps feedback, and Admin has the runs and versions. Where both are nil, as in tests
	// without Postgres, feedback is refused and there are no admin routes.
	Rewards *rewards.Store
	Admin   *calibrate.Admin
}

// Site describes the service to its users.
type Site struct {
	Graph  string // the graph's name, to show
	Sample bool   // the graph is the embedded sample
	// Datasets are the IRIs that TEXT2SPARQL accepts. None means any that ends in /dbpedia/ or /corporate/.
	Datasets []string
	Prefix   string // the path that every route is under, such as "/karl", or empty
}

// Handlers has one method for each route. Adapt makes an http.Handler of one.
type Handlers struct {
	backend Backend
	site    Site
	log     *slog.Logger
}

// New returns the handlers of a backend. The site's prefix has a leading slash and no trailing one.
func New(backend Backend, site Site, log *slog.Logger) *Handlers {
	return &Handlers{backend: backend, site: site, log: log}
}

// Adapt returns a handler that replies with Fail when serve returns an error. Serve has then written nothing.
func (h *Handlers) Adapt(serve func(http.ResponseWriter, *http.Request) error) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if err := serve(w, r); err != nil {
			h.Fail(w, r, err)
		}
	}
}

func (h *Handlers) logError(ctx context.Context, message string, err error) {
	h.log.ErrorContext(ctx, message, "request_id", middleware.GetReqID(ctx), "error", err)
}
