package web

import (
	"net/http"

	"karl/handlers"
)

// A guard returns the error to refuse a request with, or nil. It may set the reply's headers.
type guard func(http.ResponseWriter, *http.Request) error

// enforce passes on the requests that no guard refuses. Nil guards are off.
func enforce(h *handlers.Handlers, guards ...guard) func(http.Handler) http.Handler {
	return func(next http.Handler) http.Handler {
		return h.Adapt(func(w http.ResponseWriter, r *http.Request) error {
			for _, check := range guards {
				if check == nil {
					continue
				}
				if err := check(w, r); err != nil {
					return err
				}
			}
			next.ServeHTTP(w, r)
			return nil
		})
	}
}
