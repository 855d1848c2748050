package handlers

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"slices"
	"strconv"

	"github.com/go-chi/chi/v5"

	"karl/calibrate"
	"karl/rewards"
)

// API returns the handler that replies with what a call of the admin API gives, as JSON.
func API[T any](h *Handlers, status int, call func(*http.Request) (T, error)) http.HandlerFunc {
	return h.Adapt(func(w http.ResponseWriter, r *http.Request) error {
		result, err := call(r)
		if err != nil {
			return err
		}
		return writeJSON(w, status, jsonType, result)
	})
}

// Done is the result of a call that has nothing to tell but that it is done.
type Done struct{}

// Status sums up the service for its admin.
type Status struct {
	Graph    string                `json:"graph"`
	Pinned   bool                  `json:"pinned"`
	Feedback map[rewards.State]int `json:"feedback"`
	Dropped  int64                 `json:"dropped_log_rows"`
	Live     *calibrate.Version    `json:"live"`
}

// Count is how much feedback is in a state.
func (s Status) Count(state rewards.State) int { return s.Feedback[state] }

// Status is GET /api/v1/admin/status.
func (h *Handlers) Status(r *http.Request) (s Status, err error) {
	ctx := r.Context()
	s = Status{Graph: h.backend.Admin.Graph(), Pinned: h.backend.Admin.Pinned(), Dropped: h.backend.Rewards.Dropped()}
	if s.Feedback, err = h.backend.Rewards.Counts(ctx); err != nil {
		return s, err
	}
	versions, err := h.backend.Admin.Versions(ctx)
	if i := slices.IndexFunc(versions, func(v calibrate.Version) bool { return v.Live }); i >= 0 {
		s.Live = &versions[i]
	}
	return s, err
}

// Items is a page of a list, with the newest item first.
type Items struct {
	Items []rewards.Item `json:"items"`
	Next  int64          `json:"next,omitzero"` // the parameter "before" of the next page
}

const defaultItems, maxItems = 25, 200

// listItems fetches the page that a request asks for.
func listItems(r *http.Request, fetch func(context.Context, rewards.Page) ([]rewards.Item, error)) (Items, error) {
	params := r.URL.Query()
	before, badBefore := strconv.ParseInt(cmp.Or(params.Get("before"), "0"), 10, 64)
	limit, badLimit := strconv.Atoi(cmp.Or(params.Get("limit"), strconv.Itoa(defaultItems)))
	if badBefore != nil || badLimit != nil || limit < 1 || limit > maxItems {
		return Items{}, badRequest(fmt.Sprintf(`"before" must be a page's "next", and "limit" from 1 to %d.`, maxItems))
	}
	items, err := fetch(r.Context(), rewards.Page{Before: before, Size: limit + 1})
	if len(items) > limit {
		return Items{Items: items[:limit], Next: items[limit-1].Cursor}, err
	}
	return Items{Items: listed(items)}, err
}

// option returns a parameter that must be one of some values, or else the first of them where it is absent.
func option[T ~string](given, name string, values ...T) (T, error) {
	chosen := cmp.Or(T(given), values[0])
	if !slices.Contains(values, chosen) {
		return "", badRequest(fmt.Sprintf("%q must be one of %q.", name, values))
	}
	return chosen, nil
}

var states = []rewards.State{rewards.Pending, rewards.Approved, rewards.Rejected, rewards.Regression, rewards.OfHarness}

// Rewards is GET /api/v1/admin/feedback.
func (h *Handlers) Rewards(r *http.Request) (Items, error) {
	state, err := option(r.URL.Query().Get("state"), "state", states...)
	if err != nil {
		return Items{}, err
	}
	return listItems(r, func(ctx context.Context, page rewards.Page) ([]rewards.Item, error) {
		return h.backend.Rewards.Rewards(ctx, state, page)
	})
}

// pathID returns the number in a route. What is no number gives 0, which nothing has.
func pathID(r *http.Request) int64 {
	id, _ := strconv.ParseInt(chi.URLParam(r, "id"), 10, 32)
	return id
}

// Approve is POST /api/v1/admin/feedback/{id}/approve.
func (h *Handlers) Approve(r *http.Request) (Done, error) {
	var c correction
	if err := readJSON(r, &c); err != nil {
		return Done{}, err
	}
	return Done{}, h.backend.Rewards.Approve(r.Context(), pathID(r), rewards.Correction(c))
}

// Reject is POST /api/v1/admin/feedback/{id}/reject.
func (h *Handlers) Reject(r *http.Request) (Done, error) {
	return Done{}, h.backend.Rewards.Reject(r.Context(), pathID(r))
}

// Questions is GET /api/v1/admin/questions.
func (h *Handlers) Questions(r *http.Request) (Items, error) {
	return listItems(r, h.backend.Rewards.Questions)
}

// Delete is DELETE /api/v1/admin/questions/{id}.
func (h *Handlers) Delete(r *http.Request) (Done, error) {
	return Done{}, h.backend.Rewards.Delete(r.Context(), chi.URLParam(r, "id"))
}

// Start is POST /api/v1/admin/runs.
func (h *Handlers) Start(r *http.Request) (calibrate.Job, error) {
	var order calibrate.Order
	if err := readJSON(r, &order); err != nil {
		return calibrate.Job{}, err
	}
	return h.backend.Admin.Start(r.Context(), order)
}

// Runs is GET /api/v1/admin/runs.
func (h *Handlers) Runs(r *http.Request) (map[string][]calibrate.Job, error) {
	jobs, err := h.backend.Admin.Jobs(r.Context())
	return map[string][]calibrate.Job{"runs": listed(jobs)}, err
}

// Run is GET /api/v1/admin/runs/{id}.
func (h *Handlers) Run(r *http.Request) (calibrate.Job, error) {
	return h.backend.Admin.Job(r.Context(), pathID(r))
}

// Cancel is POST /api/v1/admin/runs/{id}/cancel.
func (h *Handlers) Cancel(r *http.Request) (Done, error) {
	return Done{}, h.backend.Admin.Cancel(r.Context(), pathID(r))
}

// Versions is GET /api/v1/admin/versions.
func (h *Handlers) Versions(r *http.Request) (map[string][]calibrate.Version, error) {
	versions, err := h.backend.Admin.Versions(r.Context())
	return map[string][]calibrate.Version{"versions": listed(versions)}, err
}

// Activate is POST /api/v1/admin/versions/{id}/activate.
func (h *Handlers) Activate(r *http.Request) (calibrate.Version, error) {
	return h.backend.Admin.Activate(r.Context(), pathID(r))
}

// Rollback is POST /api/v1/admin/rollback.
func (h *Handlers) Rollback(r *http.Request) (calibrate.Version, error) {
	return h.backend.Admin.Rollback(r.Context())
}
