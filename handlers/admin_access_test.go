package handlers_test

import (
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"karl/handlers"
	"karl/web"
)

// adminRoutes returns "METHOD /path" for each route that needs the admin token.
func (s stack) adminRoutes() (lines []string) {
	for _, route := range s.Handler.(*documented).router.Routes() {
		for method := range route.Handlers {
			if p := route.Pattern; strings.Contains(p, "/admin") && !strings.Contains(p, "/sign-") && !strings.HasSuffix(p, "/") {
				lines = append(lines, method+" "+strings.ReplaceAll(p, "{id}", "1"))
			}
		}
	}
	return lines
}

func signIn(prefix, token string, headers ...string) *http.Request {
	return request("POST "+prefix+"/admin/sign-in", "token="+url.QueryEscape(token), append(headers, "Content-Type", formType)...)
}

func TestAdminRoutesNeedTheToken(t *testing.T) {
	s := newStack(t, "")
	cookie := s.want(303, signIn("", adminToken)).Result().Cookies()[0] //nolint:bodyclose // a recorder's
	if !cookie.HttpOnly || cookie.SameSite != http.SameSiteStrictMode || cookie.Path != "/admin" || strings.Contains(cookie.Value, "sesame") {
		t.Errorf("the cookie is %s", cookie)
	}
	session := cookie.Name + "=" + cookie.Value
	s.want(200, request("GET /admin", "", "Cookie", session))
	for _, forged := range []string{"9" + cookie.Value, "1" + cookie.Value[10:], "", "9999999999"} {
		s.want(401, request("GET /admin", "", "Cookie", cookie.Name+"="+forged))
	}
	for _, line := range s.adminRoutes() {
		if body := s.want(401, request(line, "")).Body.String(); strings.Contains(body, "Payroll") {
			t.Errorf("%s shows the graph's name", line)
		}
		s.want(401, request(line, "", "Authorization", "Bearer open sesam", "Cookie", session))
		if strings.Contains(line, "/api/") {
			s.want(401, request(line, "", "Cookie", session))
		} else if strings.HasPrefix(line, "POST") {
			s.want(403, request(line, "", "Cookie", session, "Sec-Fetch-Site", "same-site"))
			s.want(403, request(line, "", "Cookie", session, "Origin", "http://localhost:3000"))
			s.want(403, request(line, "", "Cookie", session, "Origin", "null"))
		}
	}
	if s.Handler = must(web.Handler(web.Config{Log: quiet}, s.backend)); s.do(request("GET /admin", "", "Authorization", "Bearer ")).Code != 404 {
		t.Error("with no token set, there is an admin page")
	}
}

func TestAdminWithAReadTokenUnderAPrefix(t *testing.T) {
	s := newStack(t, "").serve(web.Config{ReadToken: readToken, Site: handlers.Site{Prefix: "/karl"}})
	reader := func(r *http.Request) *http.Request {
		r.SetBasicAuth("", readToken)
		return r
	}
	for _, line := range s.adminRoutes() {
		s.want(401, reader(request(line, "")))
		s.want(401, request(line, "", "Authorization", "Bearer "+readToken))
	}
	s.want(200, asAdmin("GET /karl/api/v1/admin/status", ""))
	if challenge := s.want(401, get("/karl/admin")).Header().Get("WWW-Authenticate"); !strings.HasPrefix(challenge, "Basic") {
		t.Errorf("a browser is not asked for the read token: %q", challenge)
	}
	s.read(t, s.want(401, reader(signIn("/karl", readToken)))).want("[role=alert]", "That is not the admin token.")
	reply := s.want(303, reader(signIn("/karl", adminToken, "Origin", "https://localhost")))
	cookie := must(http.ParseSetCookie(reply.Header().Get("Set-Cookie")))
	if !cookie.Secure || cookie.Path != "/karl/admin" {
		t.Errorf("the cookie is %s", cookie)
	}
	s.want(200, reader(request("GET "+reply.Header().Get("Location"), "", "Cookie", cookie.Name+"="+cookie.Value)))
}

func TestGuessesAreLimited(t *testing.T) {
	base := newStack(t, "")
	for name, guess := range map[string]func(token string) *http.Request{
		"bearer": func(token string) *http.Request {
			return request("GET /api/v1/admin/runs", "", "Authorization", "Bearer "+token)
		},
		"form": func(token string) *http.Request { return signIn("", token) },
		"cookie": func(token string) *http.Request {
			return request("GET /admin", "", "Cookie", "karl_admin=9999999999."+token)
		},
	} {
		s := base.serve(web.Config{})
		for range 50 {
			s.want(401, guess("stale"))
		}
		tries := 0
		for tries < 100 && s.do(guess(fmt.Sprint(tries))).Code == 401 {
			tries++
		}
		if tries == 100 {
			t.Errorf("%s: guesses are not limited", name)
		}
		other := asAdmin("GET /api/v1/admin/runs", "")
		other.RemoteAddr = "198.51.100.7:1"
		s.want(200, other)
	}
}
