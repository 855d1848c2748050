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
	want := sha256.Sum256([]byte(token)) // hashes compare in the same time whatever the lengths
	return func(w http.ResponseWriter, r *http.Request) error {
		_, given, _ := r.BasicAuth()
		if scheme, bearer, _ := strings.Cut(r.Header.Get("Authorization"), " "); strings.EqualFold(scheme, "Bearer") {
			given = strings.TrimSpace(bearer)
		}
		if got := sha256.Sum256([]byte(given)); subtle.ConstantTimeCompare(got[:], want[:]) == 1 {
			return nil
		}
		w.Header().Add("WWW-Authenticate", `Basic realm="karl: the password is the read token", charset="UTF-8"`)
		w.Header().Add("WWW-Authenticate", `Bearer realm="karl"`)
		return &handlers.Error{Status: http.StatusUnauthorized, Code: "unauthorized",
			Detail: "This service needs its read token: as a bearer token, or as the password with any user name."}
	}
}
