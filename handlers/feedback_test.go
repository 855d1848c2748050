package handlers_test

import (
	"context"
	"fmt"
	"net/url"
	"strings"
	"testing"

	"karl/calibrate"
	"karl/graph"
	"karl/handlers"
	"karl/internal/postgres/pgtest"
	"karl/query"
	"karl/rewards"
	"karl/web"
)

func TestFeedbackIsRefusedWithItsCause(t *testing.T) {
	s := newStack(t, "")
	for _, fields := range []string{
		`"comment": "no verdict"`, `"correct": "yes"`, `"correct": false, "querry": "ASK {}"`, `"correct": true, "answers": ["Toronto"]`,
		`"correct": true} {"correct": false`, "\"correct\": false, \"comment\": \"\xff\"",
	} {
		wantProblem(t, s.do(s.rate(capital, fields)), 400, "bad_request")
	}
	wantProblem(t, s.do(post("/api/v1/feedback", "application/json", `{"id": "a1", "correct": true}`)), 404, "not_found")
	if queue := call[handlers.Items](s, "GET /feedback", ""); len(queue.Items) > 0 {
		t.Errorf("the queue has %+v", queue.Items)
	}
}

func TestCorrectionsCannotUpdateOrCallOut(t *testing.T) {
	s := newStack(t, "")
	s.backend.Run = func(_ context.Context, q *query.Query) (*graph.Result, error) {
		t.Errorf("ran %s", q)
		return &graph.Result{}, nil
	}
	s = s.serve(web.Config{})
	reward := decode[object](t, s.want(200, s.rate(capital, `"correct": false`)).Body.String())["reward"]
	for _, sparql := range []string{
		`DROP ALL`, `INSERT DATA { <urn:a> <urn:b> <urn:c> }`, `SELECT ?x { ?x ?p ?o } ; DELETE WHERE { ?s ?p ?o }`, `LOAD <urn:file>`,
		`SELECT ?x { SERVICE <urn:elsewhere> { ?x ?p ?o } }`, `SELECT ?x FROM <urn:elsewhere> { ?x ?p ?o }`, `DEFINE get:soft "soft" ASK { ?x ?p ?o }`,
	} {
		wantProblem(t, s.do(s.rate(capital, fmt.Sprintf(`"correct": false, "sparql": %q`, sparql))), 400, "bad_request")
		s.want(400, asAdmin(fmt.Sprint("POST /api/v1/admin/feedback/", reward, "/approve"), fmt.Sprintf(`{"sparql": %q}`, sparql)))
		s.want(400, asAdmin("GET /admin/try?sparql="+url.QueryEscape(sparql), ""))
	}
}

// submit sends a page's form as a browser without JavaScript does, and follows the reply.
func (p page) submit(selector string, fields url.Values) page {
	p.t.Helper()
	form := p.Find(selector)
	fields.Set("id", form.Find("[name=id]").AttrOr("value", ""))
	reply := p.service.do(request("POST "+form.AttrOr("action", "/no-such-form"), fields.Encode(),
		"Content-Type", formType, "Accept", "text/html", "Authorization", "Bearer "+adminToken))
	if next, _, _ := strings.Cut(reply.Header().Get("Location"), "#"); next != "" {
		reply = p.service.do(asAdmin("GET "+next, ""))
	}
	return p.service.read(p.t, reply)
}

func TestFeedbackWithoutJavaScript(t *testing.T) {
	s := newStack(t, "/karl")
	p := s.open(t, "/karl/?q="+url.QueryEscape(capital)).want("#thanks", "").
		submit("#feedback .verdict", url.Values{"verdict": {"wrong"}}).
		want(".headline", "Ottawa").want("[aria-pressed=true]", "Wrong").want("details[open] summary", "Correct it")
	p.submit("#feedback .fields", url.Values{"verdict": {"corrected"}, "sparql": {"DROP ALL"}}).want("#failure h2", "Your feedback was not saved")
	p.submit("#feedback .fields", url.Values{"verdict": {"corrected"}, "meant": {"gone"}}).want("#failure h2", "Your feedback was not saved")
	p.submit("#feedback .fields", url.Values{"verdict": {"corrected"}, "meant": {"largest"}, "answers": {"Toronto\r\n\r\nYork\r\n"}}).
		want("#thanks", "Thank you. An admin will look at your correction.")

	logged := must(s.backend.Rewards.Questions(t.Context(), rewards.Page{}))
	if len(logged) != 1 || !strings.Contains(logged[0].Reward.SPARQL, "largestCity") || len(logged[0].Reward.Answers) != 2 {
		t.Fatalf("the log has %+v", logged)
	}
	s.admin("/karl/admin/review").want(".item h2", capital).want(".said", "Ottawa", "Wrong should be Toronto · York R = 1.25").
		submit("form:has(.approve)", url.Values{}).want(".item").want("#notice", "Approved. The next recalibration learns from it.")
}

func TestQuestionsOutliveTheDatabase(t *testing.T) {
	s, db := stack{t: t, backend: newBackend()}, pgtest.Away(t)
	s.backend.Rewards = rewards.New(db, rewards.Options{Graph: "g", Log: quiet})
	s.backend.Admin = calibrate.NewAdmin(db, s.backend.Rewards, calibrate.Sources{Name: "g"}, quiet)
	s = s.serve(web.Config{})
	s.want(200, askAPI(object{"question": capital}))
	s.want(200, get("/readyz"))
	feedback := post("/api/v1/feedback", "application/json", `{"id": "0b0c2a62-5d0b-4c1e-8a52-3d1c9f0e7a11", "correct": true}`)
	wantProblem(t, s.do(feedback), 503, "database_unavailable")
	s.read(t, s.want(503, asAdmin("GET /admin", ""))).want("#failure .detail", "The database cannot be reached just now. Try again shortly.")
	s.backend.Rewards.Close()
	if metrics := s.want(200, get("/metrics")).Body.String(); !strings.Contains(metrics, "karl_log_rows_dropped_total 1\n") {
		t.Errorf("got %s", metrics)
	}
}
