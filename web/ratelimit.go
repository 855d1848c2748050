package web

import (
	"net/http"
	"net/netip"
	"time"

	"github.com/go-chi/chi/v5/middleware"
	lru "github.com/hashicorp/golang-lru/v2"
	"golang.org/x/time/rate"

	"karl/handlers"
)

// maxClients is how many clients one limit remembers. The least recent starts afresh.
const maxClients = 1 << 16

// findClient records who asks. It believes X-Forwarded-For only from the given CIDR ranges.
func findClient(trustedProxies []string) func(http.Handler) http.Handler {
	if len(trustedProxies) == 0 {
		return middleware.ClientIPFromRemoteAddr
	}
	return middleware.ClientIPFromXFF(trustedProxies...)
}

// perClient returns a function that finds the state of a request's client. An IPv6 client is its /64.
func perClient[T any](fresh func() T) func(*http.Request) T {
	states, _ := lru.New[netip.Prefix, T](maxClients) // only a size below 1 fails
	return func(r *http.Request) T {
		addr := middleware.GetClientIPAddr(r.Context())
		client, _ := addr.Prefix(min(64, addr.BitLen())) // unknown clients share the zero Prefix
		for {
			if state, ok := states.Get(client); ok {
				return state
			}
			states.ContainsOrAdd(client, fresh())
		}
	}
}

// limitRate gives each client a bucket of burst requests that refills at perMinute, if that is above zero.
func limitRate(perMinute, burst int) guard {
	if perMinute <= 0 {
		return nil
	}
	bucket := perClient(func() *rate.Limiter { return rate.NewLimiter(rate.Limit(perMinute)/60, burst) })
	return func(_ http.ResponseWriter, r *http.Request) error {
		if bucket(r).Allow() {
			return nil
		}
		return &handlers.Error{Status: http.StatusTooManyRequests, Code: "rate_limited",
			Detail:     "There have been too many requests from your address. Wait a moment and try again.",
			RetryAfter: max(time.Second, time.Minute/time.Duration(perMinute))}
	}
}
