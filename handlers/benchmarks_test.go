package handlers_test

import (
	"net/http"
	"net/url"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"

	"karl/handlers"
)

const (
	formType   = "application/x-www-form-urlencoded"
	gerbilType = formType + "; charset=ISO-8859-1;charset=UTF-8"
	dbpedia    = "https://text2sparql.aksw.org/2025/dbpedia/"
)

func askGerbil(question string) *http.Request {
	return post("/gerbil", gerbilType, "query="+question+"&lang=en")
}

func askText2SPARQL(dataset, question string) *http.Request {
	return get("/text2sparql?" + url.Values{"dataset": {dataset}, "question": {question}}.Encode())
}

type qald struct {
	Questions []struct {
		Question []struct{ Language, String string }
		Query    struct{ SPARQL string }
		Answers  []object
	}
}

// FuzzGerbilBody holds that a question arrives as it was typed, in GERBIL's raw body and in a proper form.
func FuzzGerbilBody(f *testing.F) {
	for _, seed := range []string{"Who founded AT&T?", "C++ 100% a;b=c %41", "São Paulo 東京", "a&lang=de b", "query=x\r\n"} {
		f.Add(seed)
	}
	s := plainService(f)
	f.Fuzz(func(t *testing.T, text string) {
		question := "Q " + text
		for _, r := range []*http.Request{
			askGerbil(question),
			post("/gerbil", formType+"; charset=UTF-8", url.Values{"query": {question}, "lang": {"en"}}.Encode()),
		} {
			reply := s.do(r)
			if reply.Code >= 500 {
				t.Fatalf("got %d", reply.Code)
			}
			if !utf8.ValidString(question) || len(question) > 2000 {
				continue
			}
			if got := decode[qald](t, reply.Body.String()).Questions[0].Question[0]; got.String != question || got.Language != "en" {
				t.Errorf("%q was read as %+v", question, got)
			}
		}
		if reply := s.do(post("/gerbil", gerbilType, text)); reply.Code >= 500 && !strings.HasPrefix(text, "query=") {
			t.Errorf("the body %q got %d", text, reply.Code)
		}
	})
}

func TestGerbilAnswers(t *testing.T) {
	const none = `{"head": {"vars": ["answer"]}, "results": {"bindings": []}}`
	s := plainService(t)
	for question, want := range map[string]struct{ answer, inQuery string }{
		capital: {`{"head": {"vars": ["answer"]},
			"results": {"bindings": [{"answer": {"type": "uri", "value": "http://dbpedia.org/resource/Ottawa"}}]}}`, "capital"},
		runtime: {`{"head": {"vars": ["answer"]}, "results": {"bindings": [
			{"answer": {"type": "literal", "value": "7020.0", "datatype": "http://www.w3.org/2001/XMLSchema#double"}}]}}`, "runtime"},
		yesNo:  {`{"head": {}, "boolean": true}`, "ASK"},
		unsure: {none, "areaTotal"},
		absent: {none, ""},
		costly: {none, ""},
	} {
		reply := s.do(askGerbil(question))
		if reply.Code != http.StatusOK || reply.Header().Get("Content-Type") != "application/json; charset=utf-8" {
			t.Fatalf("%s: got %d %v", question, reply.Code, reply.Header())
		}
		got := decode[qald](t, reply.Body.String()).Questions[0]
		if diff := cmp.Diff([]object{decode[object](t, want.answer)}, got.Answers); diff != "" {
			t.Errorf("%s: %s", question, diff)
		}
		if !strings.Contains(got.Query.SPARQL, want.inQuery) {
			t.Errorf("%s: the query is %q", question, got.Query.SPARQL)
		}
	}
}

func TestGerbilMultipartForm(t *testing.T) {
	body := "--b\r\nContent-Disposition: form-data; name=query\r\n\r\nAT&T\r\n--b--\r\n"
	reply := plainService(t).do(post("/gerbil", "multipart/form-data; boundary=b", body))
	if got := decode[qald](t, reply.Body.String()).Questions; len(got) != 1 || got[0].Question[0].String != "AT&T" {
		t.Errorf("got %s", reply.Body)
	}
}

func TestGerbilErrors(t *testing.T) {
	s := plainService(t)
	wantProblem(t, s.do(askGerbil(outage)), 503, "graph_unavailable")
	wantProblem(t, s.do(askGerbil("")), 400, "bad_question")
	wantProblem(t, s.do(askGerbil(strings.Repeat("a", 1<<20))), 400, "bad_question")
	wantProblem(t, s.do(post("/gerbil", gerbilType, "question=x")), 400, "bad_request")
	wantProblem(t, s.do(post("/gerbil", formType, "query=100%")), 400, "bad_request")
}

func TestText2SPARQL(t *testing.T) {
	s := plainService(t)
	for question, inQuery := range map[string]string{capital: "PREFIX dbo:", unsure: "areaTotal", "AT&T + 100%": "FILTER (1 = 0)"} {
		got := decode[map[string]string](t, s.do(askText2SPARQL(dbpedia, question)).Body.String())
		if got["dataset"] != dbpedia || got["question"] != question || !strings.Contains(got["query"], inQuery) {
			t.Errorf("%s: got %q", question, got)
		}
	}
	wantProblem(t, s.do(askText2SPARQL("https://example.org/other/", capital)), 404, "unknown_dataset")
	wantProblem(t, s.do(askText2SPARQL("", capital)), 400, "bad_request")
	wantProblem(t, s.do(askText2SPARQL(dbpedia, outage)), 503, "graph_unavailable")

	own := newService(t, handlers.Site{Datasets: []string{"urn:mine"}}, newBackend())
	wantProblem(t, own.do(askText2SPARQL(dbpedia, capital)), 404, "unknown_dataset")
	if reply := own.do(askText2SPARQL("urn:mine", capital)); reply.Code != http.StatusOK {
		t.Errorf("a dataset that was set got %d", reply.Code)
	}
}
