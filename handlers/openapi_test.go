package handlers_test

import (
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"

	"github.com/getkin/kin-openapi/openapi3"
	"github.com/getkin/kin-openapi/openapi3filter"
	"github.com/getkin/kin-openapi/routers"
	"github.com/go-chi/chi/v5"
)

// documented is a service that holds each reply of its API to its OpenAPI document.
type documented struct {
	t        *testing.T
	router   chi.Router
	prefix   string
	document *openapi3.T
	tried    map[string]bool // "METHOD /route", where the reply was a success
}

func document(t *testing.T, s service, prefix string) *documented {
	r := get(prefix + "/openapi.json")
	r.SetBasicAuth("", readToken)
	document, err := openapi3.NewLoader().LoadFromData(s.do(r).Body.Bytes())
	if err != nil {
		t.Fatal(err)
	}
	return &documented{t, s.Handler.(chi.Router), prefix, document, map[string]bool{}}
}

func (d *documented) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	path := strings.TrimPrefix(d.router.Find(chi.NewRouteContext(), r.Method, r.URL.Path), d.prefix)
	reply, isRecorded := w.(*httptest.ResponseRecorder)
	d.router.ServeHTTP(w, r)
	item := d.document.Paths.Value(path)
	if item == nil || !isRecorded {
		return
	}
	d.tried[r.Method+" "+path] = d.tried[r.Method+" "+path] || reply.Code < 300
	route := &routers.Route{Spec: d.document, PathItem: item, Operation: item.GetOperation(r.Method)}
	input := &openapi3filter.ResponseValidationInput{
		RequestValidationInput: &openapi3filter.RequestValidationInput{Request: r, Route: route},
		Status:                 reply.Code, Header: reply.Header(), Options: &openapi3filter.Options{IncludeResponseStatus: true},
	}
	if err := openapi3filter.ValidateResponse(d.t.Context(), input.SetBodyBytes(reply.Body.Bytes())); err != nil {
		d.t.Errorf("%s %s: %v", r.Method, r.URL, err)
	}
}

func TestOpenAPIDescribesTheReplies(t *testing.T) {
	s := newStack(t, "")
	d := s.Handler.(*documented)
	if err := d.document.Validate(t.Context()); err != nil {
		t.Fatal(err)
	}
	requests := []*http.Request{get("/healthz"), get("/readyz"), get("/metrics"), askText2SPARQL("urn:other", capital),
		get("/api/v1/suggest?q=can"), get("/api/v1/suggest"), post("/api/v1/ask", "application/json", "[")}
	for _, q := range []string{capital, paris, borders, cities, yesNo, runtime, walked, absent, unsure, hostile, "?", "", outage, costly, slow, broken} {
		requests = append(requests, askAPI(object{"question": q}), askGerbil(q), askText2SPARQL(dbpedia, q),
			get("/answer.json?q="+url.QueryEscape(q)), get("/answer.csv?q="+url.QueryEscape(q)))
	}
	for _, r := range requests {
		s.do(r)
	}
	t.Run("review", func(t *testing.T) { s.in(t).review() })
	t.Run("files", func(t *testing.T) { s.in(t).importAndExport() })
	t.Run("runs", func(t *testing.T) { s.in(t).reloadAndRollBack() })

	pages := map[string]bool{"/": true, "/feedback": true, "/static/{file}": true, "/openapi.json": true}
	for _, route := range d.router.Routes() {
		for method := range route.Handlers {
			if !d.tried[method+" "+route.Pattern] && !pages[route.Pattern] && !strings.HasPrefix(route.Pattern, "/admin") {
				t.Errorf("%s %s is not checked against the document", method, route.Pattern)
			}
		}
	}
}
