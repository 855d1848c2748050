package handlers_test

import (
	"net/http"
	"net/url"
	"testing"

	"github.com/getkin/kin-openapi/openapi3"
	"github.com/getkin/kin-openapi/openapi3filter"
	"github.com/getkin/kin-openapi/routers"
	"github.com/go-chi/chi/v5"
)

func TestOpenAPIDescribesTheReplies(t *testing.T) {
	s := plainService(t)
	document, err := openapi3.NewLoader().LoadFromData(s.do(get("/openapi.json")).Body.Bytes())
	if err != nil {
		t.Fatal(err)
	}
	if err := document.Validate(t.Context()); err != nil {
		t.Fatal(err)
	}

	requests := []*http.Request{get("/healthz"), get("/readyz"), get("/metrics"), askText2SPARQL("urn:other", capital),
		get("/api/v1/suggest?q=can"), get("/api/v1/suggest"), post("/api/v1/ask", "application/json", "[")}
	for _, q := range []string{capital, paris, borders, cities, yesNo, runtime, walked, absent, unsure, hostile, "?", "", outage, costly, slow, broken} {
		requests = append(requests, askAPI(object{"question": q}), askGerbil(q), askText2SPARQL(dbpedia, q),
			get("/answer.json?q="+url.QueryEscape(q)), get("/answer.csv?q="+url.QueryEscape(q)))
	}
	tried := map[string]bool{"/": true, "/static/{file}": true, "/openapi.json": true} // not part of the API
	for _, r := range requests {
		tried[r.URL.Path] = true
		reply, item := s.do(r), document.Paths.Value(r.URL.Path)
		route := &routers.Route{Spec: document, PathItem: item, Operation: item.GetOperation(r.Method)}
		input := &openapi3filter.ResponseValidationInput{
			RequestValidationInput: &openapi3filter.RequestValidationInput{Request: r, Route: route},
			Status:                 reply.Code, Header: reply.Header(), Options: &openapi3filter.Options{IncludeResponseStatus: true},
		}
		if err := openapi3filter.ValidateResponse(t.Context(), input.SetBodyBytes(reply.Body.Bytes())); err != nil {
			t.Errorf("%s %s: %v", r.Method, r.URL, err)
		}
	}
	for _, route := range s.Handler.(chi.Routes).Routes() {
		if !tried[route.Pattern] {
			t.Errorf("%s is not checked against the document", route.Pattern)
		}
	}
}
