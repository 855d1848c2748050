package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"
	"time"

	"karl/internal/karltest"
)

// TestMain makes the test binary karl itself for the processes that tests, and the commands under test, start.
func TestMain(m *testing.M) {
	const asKarl = "TEST_BINARY_IS_KARL"
	if os.Getenv(asKarl) != "" {
		main()
	}
	os.Setenv(asKarl, "true")
	os.Exit(m.Run())
}

func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for start := time.Now(); !holds(); time.Sleep(100 * time.Millisecond) {
		if time.Since(start) > 5*time.Minute {
			t.Fatal("gave up waiting for ", what)
		}
	}
}

// service is a process of karl serve.
type service struct {
	*karltest.Server
	t     *testing.T
	token string
}

var tokenFile = regexp.MustCompile(`is in (.*)`)

func serve(t *testing.T, args ...string) *service {
	t.Helper()
	var log strings.Builder
	server, err := karltest.Start(exec.Command(must(os.Executable()), append([]string{"serve"}, args...)...), func(line string) {
		if !strings.Contains(line, "status=20") {
			log.WriteString(line)
		}
	})
	if err != nil {
		t.Fatal(err)
	}
	s := &service{Server: server, t: t}
	t.Cleanup(func() {
		if s.stop(syscall.SIGTERM); t.Failed() {
			t.Log(s.Startup, &log)
		}
	})
	s.token = strings.TrimSpace(string(must(os.ReadFile(tokenFile.FindStringSubmatch(s.Startup)[1]))))
	return s
}

func (s *service) stop(signal syscall.Signal) {
	if err := s.Stop(signal); err != nil && signal != syscall.SIGKILL {
		s.t.Error("the service ended with ", err)
	}
}

// call sends a request to the API, a POST if it has a body, and returns the status, or 0 if there was no reply.
func (s *service) call(path string, body, reply any) int {
	request := must(http.NewRequest(http.MethodGet, s.URL+"api/v1/"+path, nil))
	if body != nil {
		request.Method, request.Body = http.MethodPost, io.NopCloser(bytes.NewReader(must(json.Marshal(body))))
	}
	request.Header.Set("Authorization", "Bearer "+s.token)
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return 0
	}
	defer response.Body.Close()
	if reply != nil && response.StatusCode < http.StatusMultipleChoices {
		if err := json.NewDecoder(response.Body).Decode(reply); err != nil {
			return 0
		}
	}
	return response.StatusCode
}

// do is call for a request that must succeed. Any goroutine may use it.
func (s *service) do(path string, body, reply any) {
	s.t.Helper()
	if status := s.call(path, body, reply); status != http.StatusOK && status != http.StatusAccepted {
		s.t.Errorf("%s: status %d", path, status)
	}
}

type object = map[string]any

type answered struct {
	ID       string
	Answers  []struct{ Label string }
	Versions struct{ Model, KB string }
}

func (s *service) ask(question string) (a answered) {
	s.t.Helper()
	s.do("ask", object{"question": question}, &a)
	return a
}

var (
	titles = []string{"Night Train", "Low Tide", "Blue Hour", "Red Harbour", "Cold Summer", "Paper Moons", "Iron Garden", "Last Ferry"}
	people = []string{"Ana Reyes", "Bo Lind", "Cy Moe", "Dana Holt", "Eli Stone", "Fay Okoro", "Gus Varga", "Hana Sato"}
)

// writeFilms writes a graph in which film i is directed by person i and written by the next, and returns its path.
func writeFilms(t *testing.T, dir, directedBy string) string {
	var facts strings.Builder
	for i, title := range titles {
		fmt.Fprintf(&facts, "%[1]s|%s|%s\n%[1]s|written_by|%[4]s\n%[1]s|release_year|%[5]d\n", title, directedBy, people[i], people[(i+1)%len(people)], 1990+i)
	}
	return write(t, filepath.Join(dir, "films.txt"), facts.String())
}

func write(t *testing.T, path, text string) string {
	if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
	return path
}
