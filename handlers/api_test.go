package handlers_test

import (
	"encoding/csv"
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"karl/handlers"
)

type object = map[string]any

func decode[T any](t *testing.T, text string) T {
	t.Helper()
	var v T
	if err := json.Unmarshal([]byte(text), &v); err != nil {
		t.Fatalf("%v in %s", err, text)
	}
	return v
}

func askAPI(fields object) *http.Request {
	body, _ := json.Marshal(fields)
	return post("/api/v1/ask", "application/json", string(body))
}

func wantProblem(t *testing.T, reply *httptest.ResponseRecorder, status int, code string) {
	t.Helper()
	p := decode[object](t, reply.Body.String())
	if reply.Code != status || p["code"] != code || reply.Header().Get("Content-Type") != "application/problem+json" {
		t.Errorf("got %d %s, want the problem %d %s", reply.Code, reply.Body, status, code)
	}
	if strings.Contains(reply.Body.String(), internal) {
		t.Errorf("the reply shows internals: %s", reply.Body)
	}
}

func TestAskReply(t *testing.T) {
	got := decode[object](t, plainService(t).do(askAPI(object{"question": paris, "entity": entity("Paris, Texas").Term.Value})).Body.String())
	if sparql := got["sparql"].(string); !strings.Contains(sparql, "Texas") || got["reading"].(object)["sparql"] != sparql {
		t.Errorf("sparql = %q", sparql)
	}
	delete(got, "sparql")
	delete(got["reading"].(object), "sparql")
	want := decode[object](t, `{
		"id": "a1", "question": "How many people live in Paris?", "source": "karl", "confidence": 0.93, "partial": false,
		"answers": [{"type": "literal", "value": "25171", "label": "25171", "datatype": "http://www.w3.org/2001/XMLSchema#integer"}],
		"reading": {"key": "best", "words": "the population of Paris, Texas", "confidence": 0.93}, "other_readings": [],
		"links": [{"text": "Paris", "start": 24, "end": 29,
			"entity": {"type": "uri", "value": "http://dbpedia.org/resource/Paris,_Texas", "label": "Paris, Texas"},
			"others": [{"type": "uri", "value": "http://dbpedia.org/resource/Paris", "label": "Paris"},
				{"type": "uri", "value": "http://dbpedia.org/resource/Paris,_Ontario", "label": "Paris, Ontario"}]}],
		"notes": [], "executed_on": "local", "versions": {"model": "3f9a1c", "kb": "77b0e2"}, "elapsed_ms": 42}`)
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestAskChoosesReading(t *testing.T) {
	reply := plainService(t).do(askAPI(object{"question": capital, "reading": "largest"}))
	if got := decode[handlers.Reply](t, reply.Body.String()); got.Answers[0].Label != "Toronto" || got.OtherReadings[0].Key != "best" {
		t.Errorf("got %s", reply.Body)
	}
}

func TestNoAnswerIsNoError(t *testing.T) {
	reply := plainService(t).do(askAPI(object{"question": absent}))
	got := decode[handlers.Reply](t, reply.Body.String())
	if reply.Code != http.StatusOK || got.Source != "none" || got.Reason != "no_fact" || got.Explanation == "" || len(got.Answers) > 0 {
		t.Errorf("got %d %s", reply.Code, reply.Body)
	}
}

func TestAskErrors(t *testing.T) {
	s := plainService(t)
	for name, c := range map[string]struct {
		body   string
		status int
		code   string
	}{
		"empty":              {`{"question": ""}`, 400, "bad_question"},
		"no question":        {`{}`, 400, "bad_question"},
		"Latin-1":            {"{\"question\": \"S\xe3o Paulo\"}", 400, "bad_question"},
		"unpaired surrogate": {`{"question": "a\ud800b"}`, 400, "bad_question"},
		"huge":               {`{"question": "` + strings.Repeat("a", 1<<20) + `"}`, 400, "bad_question"},
		"no body":            {``, 400, "bad_request"},
		"not JSON":           {`question=x`, 400, "bad_request"},
		"wrong type":         {`{"question": 1}`, 400, "bad_request"},
		"two objects":        {`{"question": "a"} {}`, 400, "bad_request"},
		"deep":               {strings.Repeat("[", 60_000), 400, "bad_request"},
		"outage":             {`{"question": "outage"}`, 503, "graph_unavailable"},
		"too costly":         {`{"question": "costly"}`, 422, "too_costly"},
		"too slow":           {`{"question": "slow"}`, 504, "timeout"},
		"fault":              {`{"question": "broken"}`, 500, "internal"},
	} {
		t.Run(name, func(t *testing.T) {
			wantProblem(t, s.do(post("/api/v1/ask", "application/json", c.body)), c.status, c.code)
		})
	}
}

func TestAskReadsWhatIsValid(t *testing.T) {
	s := plainService(t)
	for body, want := range map[string]string{
		"\uFEFF{\"question\": \"São\"}\r\n": "São",
		`{"question": "\ud83d\ude00"}`:      "😀",
		`{"question": "\uFFFD"}`:            "\uFFFD",
	} {
		if got := decode[object](t, s.do(post("/api/v1/ask", "", body)).Body.String())["question"]; got != want {
			t.Errorf("%q was read as %q", body, got)
		}
	}
}

func TestSuggest(t *testing.T) {
	type reply struct{ Suggestions []struct{ Completion string } }
	completions := func(s service, text string) (got []string) {
		for _, suggestion := range decode[reply](t, s.do(get("/api/v1/suggest?q="+url.QueryEscape(text))).Body.String()).Suggestions {
			got = append(got, suggestion.Completion)
		}
		return got
	}
	s := plainService(t)
	for text, want := range map[string][]string{
		"capital of can":    {"capital of Canada", "capital of Canberra"},
		"mayor of new yo":   {"mayor of New York City", "mayor of new York"},
		"who made the wal":  {"who made the Wales", "who made The Wall"},
		"who made The Wal":  {"who made The Wall", "who made The Wales"},
		"the capital of":    nil,
		"capital of c":      nil,
		"capital of Canad?": nil,
		"":                  nil,
	} {
		if diff := cmp.Diff(want, completions(s, text)); diff != "" {
			t.Errorf("%q: %s", text, diff)
		}
	}
	wantProblem(t, s.do(get("/api/v1/suggest?q=%ff")), 400, "bad_question")

	remote := newBackend()
	remote.Suggest = nil
	if got := completions(newService(t, handlers.Site{}, remote), "can"); got != nil {
		t.Errorf("without a local KB: %q", got)
	}
}

func TestCSV(t *testing.T) {
	s := plainService(t)
	for question, want := range map[string][]string{
		hostile: {"label", markup, "'=1+1", "' @SUM(A1)", "-5", `São, "Paulo"`, ""},
		borders: {"label", "Andorra", "France", "Portugal"},
		absent:  {"label"},
	} {
		body := s.do(get("/answer.csv?q=" + url.QueryEscape(question))).Body.String()
		rows, err := csv.NewReader(strings.NewReader(strings.TrimPrefix(body, "\uFEFF"))).ReadAll()
		if err != nil {
			t.Fatal(err)
		}
		var labels []string
		for _, row := range rows {
			labels = append(labels, row[0])
			if strings.HasPrefix(row[1], "=") {
				t.Errorf("the value %q is a formula", row[1])
			}
		}
		if diff := cmp.Diff(want, labels); diff != "" {
			t.Errorf("%s: %s", question, diff)
		}
	}
	if name := s.do(get("/answer.csv?q=" + url.QueryEscape(cities))).Header().Get("Content-Disposition"); !strings.Contains(name, "partial") {
		t.Errorf("an incomplete list is saved as %s", name)
	}
}
