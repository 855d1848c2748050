package web

import (
	"fmt"
	"net/http"
	"runtime/debug"

	"karl/handlers"
)

// recoverPanics turns a panic into a 500, and logs its stack.
func recoverPanics(h *handlers.Handlers) func(http.Handler) http.Handler {
	return func(next http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			defer func() {
				if cause := recover(); cause == http.ErrAbortHandler { //nolint:errorlint // net/http compares it so
					panic(cause) // the reply has begun, and must not seem whole
				} else if cause != nil {
					h.Fail(w, r, fmt.Errorf("panic: %v\n%s", cause, debug.Stack()))
				}
			}()
			next.ServeHTTP(w, r)
		})
	}
}
