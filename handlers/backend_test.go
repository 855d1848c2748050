package handlers_test

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"karl/answer"
	"karl/graph"
	"karl/handlers"
	"karl/query"
	"karl/web"
)

// The questions that the test backend knows, one for each shape of reply.
const (
	capital  = "What is the capital of Canada?"
	paris    = "How many people live in Paris?"
	borders  = "How many countries border Spain?"
	cities   = "Which cities are in Canada?"
	yesNo    = "Is Ottawa the capital of Canada?"
	born     = "When was Homer born?"
	runtime  = "How long is Alien?"
	tangled  = "What is the largest city in Spain or France that is not a capital?"
	walked   = "Who directed the films that Ellen Page starred in?"
	absent   = "Who is the dentist of Ottawa?"
	unsure   = "Canada big place?"
	hostile  = `Who is <script>alert(1)</script>"} DROP ALL #?`
	outage   = "outage"
	costly   = "costly"
	slow     = "slow"
	broken   = "broken"
	markup   = `<img src=x onerror=alert(1)>`
	internal = "open /var/lib/secret.idx"
)

func entity(label string) graph.Value {
	return graph.Value{Term: query.IRI(query.DBR + strings.ReplaceAll(label, " ", "_")), Label: label}
}

func literal(lexical, xsdType string) graph.Value {
	return graph.Value{Term: query.Literal(lexical, query.XSD+xsdType), Label: lexical}
}

func reading(key, words, sparql string, confidence float64) answer.Reading {
	q, err := query.Parse(sparql)
	if err != nil {
		panic(err)
	}
	return answer.Reading{Key: key, Words: words, Query: q, Confidence: confidence}
}

func ask(_ context.Context, req answer.Request) (*answer.Answer, error) {
	a := &answer.Answer{ID: "a1", Question: req.Question, Source: answer.KARL, ExecutedOn: "local", Model: "3f9a1c",
		KB: "77b0e2", Elapsed: 42 * time.Millisecond}
	link := func(name string, v graph.Value, others ...graph.Value) {
		start := strings.Index(a.Question, name)
		a.Links = append(a.Links, answer.Link{Start: start, End: start + len(name), Entity: v, Others: others})
	}
	gives := func(words, sparql string, values ...graph.Value) {
		a.Reading, a.Values = reading("best", words, sparql, 0.93), values
	}
	switch req.Question {
	case capital:
		link("Canada", entity("Canada"))
		gives("the capital of Canada", `SELECT ?x { dbr:Canada dbo:capital ?x }`, entity("Ottawa"))
		a.Others = []answer.Reading{reading("largest", "the largest city of Canada", `SELECT ?x { dbr:Canada dbo:largestCity ?x }`, 0.04)}
		if req.Reading == "largest" {
			a.Reading, a.Others[0], a.Values = a.Others[0], a.Reading, []graph.Value{entity("Toronto")}
		}
	case paris:
		city, other, people := entity("Paris"), entity("Paris, Texas"), "2229621"
		if req.Entity == other.Term.Value {
			city, other, people = other, city, "25171"
		}
		link("Paris", city, other, entity("Paris, Ontario"))
		gives("the population of "+city.Label, `SELECT ?x { <`+city.Term.Value+`> dbo:populationTotal ?x }`, literal(people, "integer"))
	case borders:
		link("Spain", entity("Spain"))
		gives("the number of countries that border Spain",
			`SELECT (COUNT(DISTINCT ?x) AS ?n) { ?x a dbo:Country ; dbo:borders dbr:Spain }`, literal("3", "integer"))
	case cities:
		link("Canada", entity("Canada"))
		gives("cities whose country is Canada", `SELECT ?x { ?x a dbo:City ; dbo:country dbr:Canada }`)
		for i := range 120 {
			a.Values = append(a.Values, entity(fmt.Sprint("City ", i+1)))
		}
		a.Partial = true
	case yesNo:
		link("Ottawa", entity("Ottawa"))
		link("Canada", entity("Canada"))
		gives("whether Ottawa is the capital of Canada", `ASK { dbr:Canada dbo:capital dbr:Ottawa }`, literal("true", "boolean"))
	case born:
		link("Homer", entity("Homer"))
		gives("the birth date of Homer", `SELECT ?x { dbr:Homer dbo:birthDate ?x }`, literal("-0750", "gYear"), literal("-0800-03-01", "date"))
	case runtime:
		link("Alien", entity("Alien (film)"))
		gives("the runtime of Alien (film)", `SELECT ?x { <`+query.DBR+`Alien_(film)> dbo:runtime ?x }`, literal("7020.0", "double"))
		a.Unit, a.Notes = "s", []string{"The endpoint could not be reached, so the local graph answered."}
	case tangled:
		link("Spain", entity("Spain"))
		link("France", entity("France"))
		gives("the city in Spain or France with the highest population that is no capital", `SELECT ?x {
			?x a dbo:City ; dbo:populationTotal ?n . { ?x dbo:country dbr:France } UNION { ?x dbo:country dbr:Spain }
			FILTER (?n >= 100000) FILTER NOT EXISTS { ?y dbo:capital ?x } } ORDER BY DESC(?n) LIMIT 1`, entity("Barcelona"))
	case walked:
		link("Ellen Page", entity("Ellen Page"))
		gives("the director of what stars Ellen Page", `SELECT ?x { ?f dbo:starring dbr:Ellen_Page ; dbo:director ?x }`,
			entity("Christopher Nolan"), entity("Jason Reitman"))
		a.Source, a.Path = answer.GFC, []answer.Hop{{
			From:      entity("Ellen Page"),
			Relations: []answer.HopRelation{{IRI: query.DBO + "starring", Label: "starring", Inverse: true, Score: 0.97}, {IRI: query.DBO + "award", Label: "award", Score: 0.08}},
			Words:     []answer.HopWord{{Start: 17, End: 22, Weight: 0.15}, {Start: 39, End: 46, Weight: 0.7}},
			Entities:  []answer.HopEntity{{Value: entity("Juno"), Score: 0.97}, {Value: entity("Inception"), Score: 0.97}}, Reached: 14,
		}, {
			Relations: []answer.HopRelation{{IRI: query.DBO + "director", Label: "director", Score: 0.91}, {IRI: query.DBO + "writer", Label: "writer", Score: 0.2}},
			Words:     []answer.HopWord{{Start: 0, End: 3, Weight: 0.3}, {Start: 4, End: 12, Weight: 0.6}},
			Entities:  []answer.HopEntity{{Value: a.Values[0], Score: 0.88}, {Value: a.Values[1], Score: 0.88}}, Reached: 2,
		}}
	case absent:
		link("Ottawa", entity("Ottawa"))
		a.Source, a.Reason = answer.None, answer.NoFact
	case unsure:
		link("Canada", entity("Canada"))
		a.Reading = reading("area", "the area of Canada", `SELECT ?x { dbr:Canada dbo:areaTotal ?x }`, 0.12)
		a.Source, a.Reason = answer.None, answer.Unsure
	case hostile:
		trap := graph.Value{Term: query.IRI("javascript:alert(1)"), Label: markup}
		link("<script>alert(1)</script>", trap, graph.Value{Term: query.IRI("data:text/html,x"), Label: markup})
		gives(markup, `SELECT ?x { <javascript:alert(1)> dbo:motto ?x , "`+markup+`" }`, trap,
			literal("=1+1", "string"), literal(" @SUM(A1)", "string"), literal("-5", "integer"),
			graph.Value{Term: query.Tagged("São, \"Paulo\"", "pt"), Label: "São, \"Paulo\""},
			graph.Value{Term: query.Term{Kind: query.KindBlank, Value: "b0"}})
		a.Notes = []string{markup}
	case "":
		return nil, fmt.Errorf("%w: it is empty", answer.ErrBadQuestion)
	case outage:
		return nil, fmt.Errorf("%s: %w", internal, graph.ErrUnavailable)
	case costly:
		return nil, fmt.Errorf("%s: %w", internal, graph.ErrTooCostly)
	case slow:
		return nil, fmt.Errorf("%s: %w", internal, context.DeadlineExceeded)
	case broken:
		return nil, errors.New(internal)
	default:
		a.Source, a.Reason, a.ExecutedOn = answer.None, answer.NoEntity, ""
	}
	return a, nil
}

// run knows Spain's neighbours, and that Barcelona is in Spain and not in France.
func run(_ context.Context, q *query.Query) (*graph.Result, error) {
	switch {
	case q.Form == query.Ask:
		return &graph.Result{Values: []graph.Value{literal(fmt.Sprint(!strings.Contains(q.String(), "France")), "boolean")}}, nil
	case q.Target == query.Var("n"):
		return &graph.Result{Values: []graph.Value{literal("1620943", "integer")}}, nil
	case q.Form == query.Select && strings.Contains(q.String(), "borders"):
		return &graph.Result{Values: []graph.Value{entity("Andorra"), entity("France"), entity("Portugal")}}, nil
	}
	return &graph.Result{}, nil
}

func facts(_ context.Context, of query.Term) ([]answer.Fact, error) {
	if of != entity("Ottawa").Term {
		return nil, nil
	}
	return []answer.Fact{
		{Relation: "population total", Values: []graph.Value{literal("934243", "integer")}},
		{Relation: "area total", Unit: "m²", Values: []graph.Value{literal("2.7903E9", "double")}},
		{Relation: "founding date", Values: []graph.Value{literal("1855-01-01", "date")}},
		{Relation: "capital", Inverse: true, Values: []graph.Value{entity("Canada")}},
		{Relation: "birth place", Inverse: true, Values: []graph.Value{entity("Margaret Atwood"), entity("Dan Aykroyd")}, More: true},
	}, nil
}

func glossary(context.Context, []query.Term) (map[query.Term]answer.Gloss, error) {
	return map[query.Term]answer.Gloss{entity("Christopher Nolan").Term: {Class: "person"}}, nil
}

func suggest(prefix string, n int) []graph.Entity {
	var found []graph.Entity
	for _, label := range []string{"Canada", "Canberra", "New York City", "Of Mice and Men", "The Wall", "Wales", "York"} {
		if strings.HasPrefix(graph.Fold(label), graph.Fold(prefix)) && len(found) < n {
			found = append(found, graph.Entity{Term: entity(label).Term, Label: label, Classes: []string{query.DBO + "PopulatedPlace"}})
		}
	}
	return found
}

func newBackend() handlers.Backend {
	return handlers.Backend{
		Ask: ask, Facts: facts, Run: run, Suggest: suggest, Glossary: glossary,
		Examples: func(context.Context) []string { return []string{capital, borders, paris, runtime, yesNo} },
		Ready:    func(context.Context) error { return nil },
	}
}

// service is the whole server around a backend.
type service struct{ http.Handler }

func newService(t testing.TB, site handlers.Site, backend handlers.Backend) service {
	t.Helper()
	handler, err := web.Handler(web.Config{Site: site, Log: quiet}, backend)
	if err != nil {
		t.Fatal(err)
	}
	return service{handler}
}

func plainService(t testing.TB) service { return newService(t, handlers.Site{}, newBackend()) }

func (s service) do(r *http.Request) *httptest.ResponseRecorder {
	reply := httptest.NewRecorder()
	s.ServeHTTP(reply, r)
	return reply
}

// request makes "METHOD /path" with headers in pairs.
func request(line, body string, headers ...string) *http.Request {
	method, path, _ := strings.Cut(line, " ")
	r := httptest.NewRequest(method, "http://localhost"+path, strings.NewReader(body))
	for i := 0; i < len(headers); i += 2 {
		r.Header.Set(headers[i], headers[i+1])
	}
	return r
}

func get(target string) *http.Request { return request("GET "+target, "") }

func post(target, contentType, body string) *http.Request {
	return request("POST "+target, body, "Content-Type", contentType)
}
