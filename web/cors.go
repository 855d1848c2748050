package web

import (
	"net/http"

	"github.com/go-chi/chi/v5/middleware"
	"github.com/go-chi/cors"
)

// allowOrigins lets the pages of the given origins read replies. They send the read token themselves: a password
// that the browser remembers is not theirs to use.
func allowOrigins(origins []string) func(http.Handler) http.Handler {
	if len(origins) == 0 { // which the library reads as any origin
		return func(next http.Handler) http.Handler { return next }
	}
	return cors.Handler(cors.Options{
		AllowedOrigins: origins,
		AllowedMethods: []string{http.MethodGet, http.MethodPost},
		AllowedHeaders: []string{"Authorization", "Content-Type"},
		ExposedHeaders: []string{"Retry-After", middleware.RequestIDHeader},
		MaxAge:         600,
	})
}
