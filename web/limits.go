package web

import (
	"context"
	"net/http"
	"time"

	"github.com/go-chi/chi/v5/middleware"
)

// limit bounds a request's body, and ends its context after a time. The handler then replies with the context's error.
func limit(body int64, duration time.Duration) func(http.Handler) http.Handler {
	return func(next http.Handler) http.Handler {
		return middleware.RequestSize(body)(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			ctx, cancel := context.WithTimeout(r.Context(), duration)
			defer cancel()
			next.ServeHTTP(w, r.WithContext(ctx))
		}))
	}
}

// allowTransfer gives a connection the time to send or to receive a large file.
func allowTransfer(w http.ResponseWriter, _ *http.Request) error {
	connection, end := http.NewResponseController(w), time.Now().Add(transferTime)
	_, _ = connection.SetReadDeadline(end), connection.SetWriteDeadline(end) // they fail only where there is no deadline to move
	return nil
}
