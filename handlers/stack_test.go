package handlers_test

import (
	"context"
	"fmt"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/google/uuid"

	"karl/answer"
	"karl/calibrate"
	"karl/handlers"
	"karl/internal/bert"
	"karl/internal/bert/berttest"
	"karl/internal/postgres/pgtest"
	"karl/kb"
	"karl/models"
	"karl/query"
	"karl/rewards"
	"karl/web"
)

const adminToken, readToken = "open sesame", "look only"

var quiet = slog.New(slog.DiscardHandler)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// capitals is a tiny graph, in which "capital" is the given relation.
func capitals(relation string) string {
	text := "PREFIX dbo: <" + query.DBO + "> PREFIX dbr: <" + query.DBR + ">\n"
	for i, names := range []string{"Canada Ottawa Toronto", "Brazil Brasilia Recife", "Australia Canberra Sydney", "Turkey Ankara Istanbul",
		"Nigeria Abuja Lagos", "Morocco Rabat Casablanca", "Switzerland Bern Zurich", "Pakistan Islamabad Karachi"} {
		n := strings.Fields(names)
		text += fmt.Sprintf("dbr:%s a dbo:Country ; %s dbr:%s ; dbo:largestCity dbr:%s .\n", n[0], relation, n[1], n[2])
		for j, city := range n[1:] {
			text += fmt.Sprintf("dbr:%s a dbo:City ; dbo:country dbr:%s ; dbo:populationTotal %d .\n", city, n[0], (i+1)*(j+1)*100_003)
		}
	}
	return text
}

// stack is the whole server with a real Postgres, and real jobs on a tiny graph.
type stack struct {
	service
	t       *testing.T
	backend handlers.Backend
	graph   *atomic.Pointer[string]
}

// newStack answers questions with the test backend.
func newStack(t *testing.T, prefix string) stack {
	s := stack{t: t, backend: newBackend(), graph: &atomic.Pointer[string]{}}
	s.graph.Store(new(capitals("dbo:capital")))
	db, indexes := pgtest.Open(t), t.TempDir()
	s.backend.Rewards = rewards.New(db, rewards.Options{Graph: "Payroll", Log: quiet, Reward: func(_, _ *query.Query) float64 { return 1.25 }})
	t.Cleanup(s.backend.Rewards.Close)
	s.backend.Admin = calibrate.NewAdmin(db, s.backend.Rewards, calibrate.Sources{
		Name: "Payroll", Dir: t.TempDir(),
		Index: func(ctx context.Context) (*kb.KB, error) {
			return kb.LoadBytes(ctx, "graph.ttl", []byte(*s.graph.Load()), indexes)
		},
		Load: func(ctx context.Context, name string, file []byte) (*answer.Model, error) {
			if file == nil {
				file = models.KARL
			}
			return answer.LoadModel(ctx, name, file, "", bert.Options{Cache: berttest.Cache(t)})
		},
	}, quiet)
	s.backend.Ask = func(ctx context.Context, req answer.Request) (*answer.Answer, error) {
		a, err := ask(ctx, req)
		if err == nil {
			a.ID = uuid.NewString()
		}
		return a, err
	}
	return s.serve(web.Config{Site: handlers.Site{Prefix: prefix}})
}

// serve puts a server with other settings before the same backend.
func (s stack) serve(c web.Config) stack {
	c.AdminToken, c.Log = adminToken, quiet
	s.service = service{document(s.t, service{must(web.Handler(c, s.backend))}, c.Prefix)}
	return s
}

func (s stack) in(t *testing.T) stack {
	s.t = t
	return s
}

// work takes jobs until the test ends.
func (s stack) work() {
	var worker sync.WaitGroup
	worker.Go(func() { s.backend.Admin.Work(s.t.Context(), s.backend.Admin.Perform) })
	s.t.Cleanup(worker.Wait)
}

func asAdmin(line, body string) *http.Request {
	return request(line, body, "Authorization", "Bearer "+adminToken, "Content-Type", formType)
}

func (s stack) want(status int, r *http.Request) *httptest.ResponseRecorder {
	s.t.Helper()
	reply := s.do(r)
	if reply.Code != status {
		s.t.Fatalf("%s %s: got %d, want %d: %s", r.Method, r.URL, reply.Code, status, reply.Body)
	}
	return reply
}

// call makes a call of the admin API that must succeed.
func call[T any](s stack, line, body string) T {
	s.t.Helper()
	reply := s.do(asAdmin(strings.Replace(line, " ", " /api/v1/admin", 1), body))
	if reply.Code >= 300 {
		s.t.Fatalf("%s: got %d: %s", line, reply.Code, reply.Body)
	}
	return decode[T](s.t, reply.Body.String())
}

// rate asks a question through the API, and returns the feedback on it, of which fields is all but the id.
func (s stack) rate(question, fields string) *http.Request {
	id := decode[object](s.t, s.do(askAPI(object{"question": question})).Body.String())["id"]
	return post("/api/v1/feedback", "application/json", fmt.Sprintf(`{"id": %q, %s}`, id, fields))
}

// admin opens one of the admin's pages.
func (s stack) admin(path string) page {
	s.t.Helper()
	return s.read(s.t, s.want(200, asAdmin("GET "+path, "")))
}
