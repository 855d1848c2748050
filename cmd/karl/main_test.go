package main

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func karl(t *testing.T, wantCode int, args ...string) string {
	t.Helper()
	var out bytes.Buffer
	if code := run(t.Context(), args, &out); code != wantCode {
		t.Fatalf("karl %q: exit code %d, want %d", args, code, wantCode)
	}
	return out.String()
}

func TestAsk(t *testing.T) {
	t.Setenv("KARL_DATA_DIR", t.TempDir())
	if got := karl(t, 0, "ask", "capital", "of", "canada"); got != "Ottawa\n" {
		t.Errorf("got %q", got)
	}
	if got := karl(t, 0, "ask", "--json", "--threshold=1", "capital of canada"); !strings.Contains(got, `"source":"none"`) {
		t.Errorf("got %s", got)
	}
	karl(t, exitUsage, "ask", " ")
	karl(t, exitUsage, "ask", "--threshold=2", "why")
	karl(t, exitFailure, "ask", "--graph", "missing.ttl", "why")
}

func TestBadTrainingFlags(t *testing.T) {
	t.Setenv("KARL_DATA_DIR", t.TempDir())
	for _, args := range []string{"karl --epochs=0", "karl --worlds=-1", "fallback --rate=NaN", "confidence"} {
		karl(t, exitUsage, append(strings.Fields("train "+args), "--out", filepath.Join(t.TempDir(), "model"))...)
	}
}

func TestIndexAURLAndEvaluateOnIt(t *testing.T) {
	dir := t.TempDir()
	t.Setenv("KARL_DATA_DIR", dir)
	files := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		http.ServeContent(w, r, "", time.Time{}, strings.NewReader("Night Train|directed_by|Ana Reyes\r\nNight Train|has_genre|Drama\r\nLow Tide|directed_by|Bo Lind\r\n"))
	}))
	defer files.Close()
	index, questions, report := filepath.Join(dir, "films.idx"), filepath.Join(dir, "questions.txt"), filepath.Join(dir, "report.jsonl")
	karl(t, 0, "index", files.URL+"/films.txt", "--out", index)
	if err := os.WriteFile(questions, []byte("who directed [Night Train]\tAna Reyes\nwho directed [Low Tide]\tNobody\n"), 0o644); err != nil {
		t.Fatal(err)
	}
	var scores map[string]any
	if err := json.Unmarshal([]byte(karl(t, 0, "eval", "--graph", index, "--json", "--report", report, questions)), &scores); err != nil {
		t.Fatal(err)
	}
	for key, want := range map[string]float64{"questions": 2, "answered": 1, "macro_f1": 0.5, "macro_f1_qald": 0.5, "hits_at_1": 0.5, "c2kb": 0, "p2kb": 0, "re2kb": 0} {
		if scores[key] != want {
			t.Errorf("%s: got %v, want %v", key, scores[key], want)
		}
	}
	if lines := string(must(os.ReadFile(report))); strings.Count(lines, "\n") != 2 || strings.Count(lines, `"stage"`) != 1 {
		t.Errorf("got the report %s", lines)
	}
}

func TestServe(t *testing.T) {
	listener := must(net.Listen("tcp", "127.0.0.1:0"))
	addr := listener.Addr().String()
	listener.Close()
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	done := make(chan int)
	go func() { done <- run(ctx, []string{"serve", "--addr", addr, "--data-dir", t.TempDir()}, io.Discard) }()
	for connection, err := net.Dial("tcp", addr); err != nil || connection.Close() != nil; connection, err = net.Dial("tcp", addr) {
		select {
		case code := <-done:
			t.Fatalf("exit code %d", code)
		case <-time.After(50 * time.Millisecond):
		}
	}

	const gerbil = "application/x-www-form-urlencoded; charset=ISO-8859-1;charset=UTF-8"
	for _, c := range []struct {
		method, path, contentType, body string
		status                          int
		want                            string
	}{
		{"POST", "/api/v1/ask", "application/json", `{"question": "What is the capital of Canada?"}`, 200, `"label":"Ottawa"`},
		{"POST", "/api/v1/ask", "application/json", `{"question": ""}`, 400, "empty"},
		{"POST", "/api/v1/ask", "application/json", `{"question": "` + strings.Repeat("a", 501) + `"}`, 400, "500"},
		{"POST", "/api/v1/ask", "application/json", "{\"question\": \"caf\xe9\"}", 400, "UTF-8"},
		{"POST", "/gerbil", gerbil, "query=What is the capital of Trinidad & Tobago?&lang=en", 200, "resource/Port_of_Spain"},
		{"GET", "/text2sparql?dataset=https://example.org/dbpedia/&question=capital+of+Peru", "", "", 200, "dbr:Peru dbo:capital"},
		{"GET", "/?q=Which+countries+border+Brazil%3F", "", "", 200, "Uruguay"},
		{"GET", "/", "", "", 200, "What is the capital of Canada?"},
		{"GET", "/readyz", "", "", 200, ""},
	} {
		request := must(http.NewRequest(c.method, "http://"+addr+c.path, strings.NewReader(c.body)))
		request.Header.Set("Content-Type", c.contentType)
		response, err := http.DefaultClient.Do(request)
		if err != nil {
			t.Fatal(err)
		}
		if body := string(must(io.ReadAll(response.Body))); response.StatusCode != c.status || !strings.Contains(body, c.want) {
			t.Errorf("%s %.40q: got %d, want %d and %q in %s", c.path, c.body, response.StatusCode, c.status, c.want, body)
		}
		response.Body.Close()
	}
	stop()
	if code := <-done; code != 0 {
		t.Errorf("exit code %d", code)
	}
}
