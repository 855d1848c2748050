package web

import (
	"crypto/sha256"
	"crypto/subtle"
	"net/http"
	"strings"

	"karl/handlers"
)

// checkToken wants the read token: as a bearer token or, so that a browser can prompt for it, as the password of
// basic authentication.
func checkToken(token string) guard {
	if token == "" {
		return nil
	}
	return func(w http.ResponseWriter, r *http.Request) error {
		_, given, _ := r.BasicAuth()
		if bearer, ok := bearerToken(r); ok {
			given = bearer
		}
		if sameSecret(given, token) {
			return nil
		}
		w.Header().Add("WWW-Authenticate", `Basic realm="karl: the password is the read token", charset="UTF-8"`)
		w.Header().Add("WWW-Authenticate", `Bearer realm="karl"`)
		return &handlers.Error{Status: http.StatusUnauthorized, Code: "unauthorized",
			Detail: "This service needs its read token: as a bearer token, or as the password with any user name."}
	}
}

func bearerToken(r *http.Request) (string, bool) {
	scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	return strings.TrimSpace(token), strings.EqualFold(scheme, "Bearer")
}

// sameSecret compares hashes, which takes the same time whatever the secrets' bytes and lengths.
func sameSecret(given, want string) bool {
	a, b := sha256.Sum256([]byte(given)), sha256.Sum256([]byte(want))
	return subtle.ConstantTimeCompare(a[:], b[:]) == 1
}
