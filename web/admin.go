package web

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"net/http"
	"strconv"
	"strings"
	"sync"
	"time"

	"golang.org/x/time/rate"

	"karl/handlers"
)

const (
	sessionCookie = "karl_admin"
	sessionTime   = 12 * time.Hour

	// A client may try so many wrong tokens at once, and then one for each guessTime.
	maxGuesses = 30
	guessTime  = 10 * time.Second
)

var (
	errCrossSite = &handlers.Error{Status: http.StatusForbidden, Code: "cross_site", Detail: "Another site's page may not send this request."}
	errGuessing  = &handlers.Error{Status: http.StatusTooManyRequests, Code: "rate_limited", RetryAfter: guessTime,
		Detail: "There have been too many wrong tokens from your address. Wait a moment and try again."}
)

// adminGate admits those who have the admin token, as a bearer token or through a browser's session. A session is its
// end, signed with the token: every replica accepts it, and a new token ends it.
type adminGate struct {
	token   string
	path    string // of the admin's pages
	read    guard  // what a browser must pass before it may sign in, or nil
	origins http.CrossOriginProtection

	mu      sync.Mutex
	guesser func(*http.Request) *guesser
}

// guesser is a client's allowance of wrong secrets.
type guesser struct {
	*rate.Limiter
	last [sha256.Size]byte // repeating a secret is free, so that a script with an old token locks nobody out
}

func newAdminGate(c Config) *adminGate {
	return &adminGate{token: c.AdminToken, path: c.Prefix + "/admin", read: checkToken(c.ReadToken),
		guesser: perClient(func() *guesser { return &guesser{Limiter: rate.NewLimiter(rate.Every(guessTime), maxGuesses)} })}
}

// try compares a secret with the right one, unless the client has used up its guesses.
func (g *adminGate) try(r *http.Request, given, want string) error {
	g.mu.Lock()
	defer g.mu.Unlock()
	client := g.guesser(r)
	if client.Tokens() < 1 {
		return errGuessing
	}
	if sameSecret(given, want) {
		return nil
	}
	if guess := sha256.Sum256([]byte(given)); guess != client.last {
		client.last = guess
		client.Allow()
	}
	return handlers.ErrWrongToken
}

// bearer guards the admin API. It takes no cookie, so no other site can have a browser call it.
func (g *adminGate) bearer(w http.ResponseWriter, r *http.Request) error {
	w.Header().Set("Cache-Control", "no-store")
	var err error = handlers.ErrSignIn
	if given, ok := bearerToken(r); ok {
		err = g.try(r, given, g.token)
	}
	if err != nil {
		w.Header().Set("WWW-Authenticate", `Bearer realm="karl admin"`)
	}
	return err
}

// browser guards the admin's pages and forms, the one to sign in too.
func (g *adminGate) browser(w http.ResponseWriter, r *http.Request) error {
	w.Header().Set("Cache-Control", "no-store")
	w.Header().Set("Referrer-Policy", "same-origin") // with none, a form's Origin is null
	if g.origins.Check(r) != nil {
		return errCrossSite
	}
	if _, ok := bearerToken(r); ok {
		return g.bearer(w, r)
	}
	if g.read == nil {
		return nil
	}
	return g.read(w, r)
}

// session follows browser, and wants a session where that found no bearer token.
func (g *adminGate) session(w http.ResponseWriter, r *http.Request) error {
	if _, ok := bearerToken(r); ok {
		return nil
	}
	if cookie, err := r.Cookie(sessionCookie); err == nil {
		text, _, _ := strings.Cut(cookie.Value, ".")
		if end, err := strconv.ParseInt(text, 10, 64); err == nil && time.Now().Unix() < end {
			if err := g.try(r, cookie.Value, g.sign(end)); !errors.Is(err, handlers.ErrWrongToken) {
				return err
			}
		}
	}
	return g.bearer(w, r)
}

func (g *adminGate) sign(end int64) string {
	text, mac := strconv.FormatInt(end, 10), hmac.New(sha256.New, []byte(g.token))
	mac.Write([]byte("session until " + text))
	return text + "." + hex.EncodeToString(mac.Sum(nil))
}

// signIn serves POST /admin/sign-in.
func (g *adminGate) signIn(w http.ResponseWriter, r *http.Request) error {
	if err := g.try(r, strings.TrimSpace(r.PostFormValue("token")), g.token); err != nil {
		return err
	}
	g.setSession(w, r, g.sign(time.Now().Add(sessionTime).Unix()), int(sessionTime.Seconds()))
	return nil
}

// signOut serves POST /admin/sign-out.
func (g *adminGate) signOut(w http.ResponseWriter, r *http.Request) { g.setSession(w, r, "", -1) }

func (g *adminGate) setSession(w http.ResponseWriter, r *http.Request, value string, seconds int) {
	http.SetCookie(w, &http.Cookie{Name: sessionCookie, Value: value, Path: g.path, MaxAge: seconds, HttpOnly: true,
		SameSite: http.SameSiteStrictMode, Secure: strings.HasPrefix(r.Header.Get("Origin"), "https:")})
	http.Redirect(w, r, g.path, http.StatusSeeOther)
}
