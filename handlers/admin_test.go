package handlers_test

import (
	"bytes"
	"encoding/csv"
	"fmt"
	"mime/multipart"
	"net/url"
	"os"
	"slices"
	"strings"
	"testing"

	"karl/calibrate"
	"karl/handlers"
	"karl/rewards"
)

// review, importAndExport and reloadAndRollBack are the parts of TestOpenAPIDescribesTheReplies that use the admin API.
func (s stack) review() {
	t := s.t
	harnessed := decode[struct{ Questions []struct{ ID string } }](t, s.do(askGerbil(capital)).Body.String()).Questions[0].ID
	s.want(200, post("/api/v1/feedback", "application/json", `{"id": "`+harnessed+`", "correct": true}`))
	s.want(200, s.rate(capital, `"correct": true`))
	s.want(200, s.rate(paris, `"correct": false`))
	s.want(200, s.rate(hostile, `"correct": false, "answers": ["=1+1"], "comment": "@SUM(A1)"`))

	first := call[handlers.Items](s, "GET /feedback?limit=2", "")
	rest := call[handlers.Items](s, fmt.Sprint("GET /feedback?limit=2&before=", first.Next), "")
	if len(first.Items) != 2 || len(rest.Items) != 1 || rest.Next != 0 || rest.Items[0].Question != capital {
		t.Fatalf("the queue is %+v, then %+v", first, rest)
	}
	call[object](s, fmt.Sprintf("POST /feedback/%d/reject", first.Items[0].Reward.ID), "")
	call[object](s, fmt.Sprintf("POST /feedback/%d/approve", first.Items[1].Reward.ID), `{"answers": ["2100000"]}`)
	call[object](s, "DELETE /questions/"+rest.Items[0].ID, "")
	s.want(404, asAdmin("DELETE /api/v1/admin/questions/"+rest.Items[0].ID, ""))
	s.want(404, asAdmin("POST /api/v1/admin/feedback/99999999999999999999/reject", ""))
	s.want(400, asAdmin("GET /api/v1/admin/feedback?state=lost", ""))
	counts := call[handlers.Status](s, "GET /status", "")
	if counts.Count(rewards.Pending) != 0 || counts.Count(rewards.Approved) != 1 || counts.Count(rewards.Rejected) != 1 || counts.Count(rewards.OfHarness) != 1 {
		t.Errorf("got %+v", counts)
	}
	if logged := call[handlers.Items](s, "GET /questions?limit=200", "").Items; logged[0].Question != hostile || logged[2].Origin != rewards.Harness {
		t.Errorf("the log starts with %+v", logged[:3])
	}
	if points := call[handlers.Series](s, "GET /charts?period=month", "").Points; points[28].Harness+points[29].Harness == 0 {
		t.Errorf("got %+v", points)
	}
}

const questionFile = `{"questions": [
	{"question": [{"language": "en", "string": "=Seat of Canada?"}], "query": {"sparql": "SELECT ?x { dbr:Canada dbo:capital ?x }"}},
	{"question": [{"language": "en", "string": "Drop it"}], "query": {"sparql": "DROP ALL"}}]}`

func (s stack) importAndExport() {
	t := s.t
	if got := call[handlers.Imported](s, "POST /import", "\uFEFF"+questionFile); got != (handlers.Imported{Questions: 2, Imported: 1}) {
		t.Errorf("got %+v", got)
	}
	if got := call[handlers.Imported](s, "POST /import?as=regression&format=txt", "capital of [Brazil]\tBrasilia\r\n"); got.Imported != 1 {
		t.Errorf("got %+v", got)
	}
	if detail := s.want(400, asAdmin("POST /api/v1/admin/import", "{")).Body.String(); strings.Contains(detail, os.TempDir()) || !strings.Contains(detail, "line 1") {
		t.Errorf("got %s", detail)
	}
	s.want(400, asAdmin("POST /api/v1/admin/import?format=json/../../x.json", questionFile))
	wantProblem(t, s.do(asAdmin("POST /api/v1/admin/import", strings.Repeat(" ", handlers.MaxUpload+1))), 413, "too_large")

	export := func(format string) string {
		return s.want(200, asAdmin("GET /api/v1/admin/export?format="+format, "")).Body.String()
	}
	rows := must(csv.NewReader(strings.NewReader(export("csv"))).ReadAll())
	if cells := slices.Concat(rows...); !slices.Contains(cells, "'=Seat of Canada?") || !slices.Contains(cells, "'=1+1") || !slices.Contains(cells, "'@SUM(A1)") {
		t.Errorf("got %q", rows[:4])
	}
	if lines := strings.Count(export("jsonl"), "\n"); lines != len(rows)-1 {
		t.Errorf("%d lines of JSON, and %d rows", lines, len(rows)-1)
	}
	if again := call[handlers.Imported](s, "POST /import", export("qald")); again.Imported != 2 {
		t.Errorf("got %+v", again)
	}
}

func (s stack) reloadAndRollBack() {
	t := s.t
	queued := call[calibrate.Job](s, "POST /runs", "")
	wantProblem(t, s.do(asAdmin("POST /api/v1/admin/runs", "")), 409, "conflict")
	s.admin("/admin/runs").want("#live .reason", "Waiting for a worker")
	call[object](s, fmt.Sprintf("POST /runs/%d/cancel", queued.ID), "")
	s.want(400, asAdmin("POST /api/v1/admin/runs", `{"dryrun": true}`))
	s.want(409, asAdmin("POST /api/v1/admin/rollback", ""))

	s.work()
	reload := func() calibrate.Job {
		id := call[calibrate.Job](s, "POST /runs", `{"facts_only": true}`).ID
		must(s.backend.Admin.Watch(t.Context(), id, func(calibrate.Job) {}))
		return call[calibrate.Job](s, fmt.Sprint("GET /runs/", id), "")
	}
	reload()
	before := call[handlers.Status](s, "GET /status", "").Live
	s.graph.Store(new(capitals("dbo:seat") + `dbr:Bern dbo:motto "x" . dbo:motto <http://www.w3.org/2000/01/rdf-schema#label> "` + markup + `" .`))
	after := reload()
	s.admin(fmt.Sprint("/admin/runs/", after.ID)).want("#outcome .badge", "reloaded").want("[onerror]").
		want("#changes summary", "1 probably renamed", "1 added")

	if live := call[calibrate.Version](s, "POST /rollback", ""); live.ID != before.ID {
		t.Errorf("rolled back to %+v", live)
	}
	call[calibrate.Version](s, fmt.Sprintf("POST /versions/%d/activate", *after.Version), "")
	s.admin("/admin/runs").want("#versions button", "Roll back to this").submit("#versions form", url.Values{}).want("#versions button", "Make live")
	versions, runs := call[map[string][]object](s, "GET /versions", ""), call[map[string][]object](s, "GET /runs", "")
	if len(versions["versions"]) != 2 || len(runs["runs"]) != 3 {
		t.Errorf("got %v and %v", versions, runs)
	}
}

func TestAdminPages(t *testing.T) {
	s := newStack(t, "")
	s.admin("/admin").want(".total", "0 questions", "– got an answer", "– latest median", "– called right", "– latest; 1 is the right query")
	s.do(askAPI(object{"question": absent}))
	s.want(200, s.rate(hostile, fmt.Sprintf(`"correct": false, "answers": [%q, "<javascript:alert(1)>"], "comment": %[1]q, "sparql": %q`,
		markup, `SELECT ?x { ?x dbo:borders "`+markup+`" }`)))
	s.admin("/admin?period=month").want(".chart:nth-child(-n+2) .total", "2 questions", "50% got an answer")

	var upload bytes.Buffer
	form := multipart.NewWriter(&upload)
	must(must(form.CreateFormFile("file", "../Questions.JSON")).Write([]byte(questionFile)))
	form.Close()
	r := asAdmin("POST /admin/import", upload.String())
	r.Header.Set("Content-Type", form.FormDataContentType())
	s.admin(s.want(303, r).Header().Get("Location")).want("#notice", "Imported 1 of 2 questions.")

	for _, path := range []string{"", "/review", "/review?state=approved", "/questions?limit=2", "/runs", "/files"} {
		for _, link := range s.admin("/admin" + path).want("[onerror], script, main img").Find("[href]").EachIter() {
			if href, _, _ := strings.Cut(link.AttrOr("href", ""), "#"); strings.HasPrefix(href, "/admin/export") {
				s.want(200, asAdmin("GET "+href, ""))
			} else if strings.HasPrefix(href, "/") {
				s.read(t, s.want(200, asAdmin("GET "+href, ""))).want("[onerror]")
			} else if !strings.HasPrefix(href, "http") {
				t.Errorf("%s links to %q", path, href)
			}
		}
	}
	s.admin("/admin/review").submit("form:has(.reject)", url.Values{}).want(".item")
	s.admin("/admin/review?state=rejected").submit(".correct form", url.Values{"answers": {"Nobody"}}).want(".item")
	s.admin("/admin/review?state=approved").want(".item h2", "=Seat of Canada?", hostile).
		submit(".delete form", url.Values{}).want(".item h2", hostile)
}
