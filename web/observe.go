package web

import (
	"cmp"
	"log/slog"
	"net/http"
	"path"
	"strconv"
	"time"

	"github.com/go-chi/chi/v5"
	"github.com/go-chi/chi/v5/middleware"
)

// routine are the last parts of the routes that machines and keystrokes call all the time.
var routine = map[string]bool{"healthz": true, "readyz": true, "metrics": true, "suggest": true, "{file}": true}

// observe logs and counts each request by its route. It records neither the client's address nor the question.
func observe(log *slog.Logger, stats *metrics) func(http.Handler) http.Handler {
	return func(next http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			start, reply := time.Now(), middleware.NewWrapResponseWriter(w, r.ProtoMajor)
			next.ServeHTTP(reply, r)

			ctx, took, status := r.Context(), time.Since(start), cmp.Or(reply.Status(), http.StatusOK)
			route := cmp.Or(chi.RouteContext(ctx).RoutePattern(), "none")
			stats.requests.WithLabelValues(route, strconv.Itoa(status)).Inc()
			stats.durations.WithLabelValues(route).Observe(took.Seconds())
			level := slog.LevelInfo
			if status == http.StatusOK && routine[path.Base(route)] {
				level = slog.LevelDebug
			}
			log.Log(ctx, level, "request", "request_id", middleware.GetReqID(ctx), "method", r.Method, "route", route,
				"status", status, "bytes", reply.BytesWritten(), "ms", took.Milliseconds())
		})
	}
}
