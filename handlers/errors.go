package handlers

import (
	"context"
	"errors"
	"fmt"
	"math"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/go-chi/chi/v5/middleware"

	"karl/answer"
	"karl/calibrate"
	"karl/graph"
	"karl/rewards"
)

// Error is a failure that users may read.
type Error struct {
	Status     int
	Code       string // for programs; docs/api.md lists them
	Detail     string
	RetryAfter time.Duration // when to try again, or 0
}

func (e *Error) Error() string { return e.Detail }

// ErrNotFound is the reply to a path with no route.
var ErrNotFound = &Error{Status: http.StatusNotFound, Code: "not_found", Detail: "There is nothing at this address."}

// The refusals of the admin's routes. A browser gets the form to sign in.
var (
	ErrSignIn     = &Error{Status: http.StatusUnauthorized, Code: "unauthorized", Detail: "This needs the admin token, as a bearer token."}
	ErrWrongToken = &Error{Status: http.StatusUnauthorized, Code: "unauthorized", Detail: "That is not the admin token."}
)

var errNoDatabase = &Error{Status: http.StatusServiceUnavailable, Code: "database_unavailable",
	Detail: "This service runs without a database, so it cannot keep feedback."}

// statusHungUp is nginx's status for a client that left before its reply. Only logs and metrics see it.
const statusHungUp = 499

func badRequest(detail string) *Error {
	return &Error{Status: http.StatusBadRequest, Code: "bad_request", Detail: detail}
}

func badQuestion(detail string) *Error {
	return &Error{Status: http.StatusBadRequest, Code: "bad_question", Detail: detail}
}

// unreadable is the error for a body that could not be read. Only an over-long question makes one too large.
func unreadable(err error) *Error {
	if tooLarge, ok := errors.AsType[*http.MaxBytesError](err); ok {
		return badQuestion(fmt.Sprintf("The request is too long: a body has at most %d bytes, and a question %d characters.",
			tooLarge.Limit, answer.MaxQuestion))
	}
	return badRequest("The request's body is cut short or wrongly encoded.")
}

// public returns what users may know of an error.
func public(err error) *Error {
	if e, ok := errors.AsType[*Error](err); ok {
		return e
	}
	switch {
	case errors.Is(err, answer.ErrBadQuestion):
		return badQuestion(err.Error())
	case errors.Is(err, graph.ErrUnavailable):
		return &Error{Status: http.StatusServiceUnavailable, Code: "graph_unavailable", RetryAfter: 30 * time.Second,
			Detail: "The graph cannot be reached just now, so it could not be asked. Try again shortly."}
	case errors.Is(err, graph.ErrTooCostly):
		return &Error{Status: http.StatusUnprocessableEntity, Code: "too_costly",
			Detail: "The query for this question is too costly to run. Try a narrower question."}
	case errors.Is(err, rewards.ErrUnavailable):
		return &Error{Status: http.StatusServiceUnavailable, Code: "database_unavailable", RetryAfter: 10 * time.Second,
			Detail: "The database cannot be reached just now. Try again shortly."}
	case errors.Is(err, rewards.ErrNotFound):
		return &Error{Status: http.StatusNotFound, Code: "not_found", Detail: "Nothing has that id. It may have expired, or been deleted."}
	case errors.Is(err, rewards.ErrInvalid):
		return badRequest(err.Error())
	case errors.Is(err, calibrate.ErrNoVersion): // without its cause, which may name a file
		return &Error{Status: http.StatusConflict, Code: "conflict", Detail: calibrate.ErrNoVersion.Error()}
	case errors.Is(err, calibrate.ErrBusy), errors.Is(err, calibrate.ErrEnded):
		return &Error{Status: http.StatusConflict, Code: "conflict", Detail: err.Error()}
	case errors.Is(err, context.DeadlineExceeded):
		return &Error{Status: http.StatusGatewayTimeout, Code: "timeout", Detail: "The question took too long to answer."}
	case errors.Is(err, context.Canceled):
		return &Error{Status: statusHungUp, Code: "canceled", Detail: "The request was canceled."}
	}
	return &Error{Status: http.StatusInternalServerError, Code: "internal",
		Detail: "Something went wrong in the service. Its log has the cause, under this request's id."}
}

// problem is an error as RFC 9457 has it.
type problem struct {
	Type      string `json:"type"`
	Title     string `json:"title"`
	Status    int    `json:"status"`
	Detail    string `json:"detail"`
	Code      string `json:"code"`
	RequestID string `json:"request_id"`
}

// Fail replies with an error: as a page where one was asked for, and else as problem details.
// It logs the causes that it keeps from users.
func (h *Handlers) Fail(w http.ResponseWriter, r *http.Request, err error) {
	e := public(err)
	if e.Status >= http.StatusInternalServerError && !errors.Is(err, e) {
		h.logError(r.Context(), "request failed", err)
	}
	if e.RetryAfter > 0 {
		w.Header().Set("Retry-After", strconv.Itoa(int(math.Ceil(e.RetryAfter.Seconds()))))
	}
	p := problem{Type: "about:blank", Title: http.StatusText(e.Status), Status: e.Status, Detail: e.Detail, Code: e.Code,
		RequestID: middleware.GetReqID(r.Context())}
	switch path, ours := strings.CutPrefix(r.URL.Path, h.site.Prefix); {
	case ours && path == "/" || wantsPage(r) && (e == ErrNotFound || path == "/feedback"):
		err = h.errorPage(w, r, p)
	case ours && isAdminPage(path):
		err = h.adminErrorPage(w, e, p)
	default:
		err = writeJSON(w, e.Status, "application/problem+json", p)
	}
	if err != nil {
		h.logError(r.Context(), "cannot write an error", err)
		w.WriteHeader(e.Status)
	}
}

// wantsPage reports whether a browser is navigating.
func wantsPage(r *http.Request) bool { return strings.HasPrefix(r.Header.Get("Accept"), "text/html") }
