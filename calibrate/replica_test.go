package calibrate_test

import (
	"context"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"karl/answer"
	"karl/calibrate"
	"karl/endpoint"
	"karl/graph"
	"karl/internal/postgres/pgtest"
	"karl/internal/sparqltest"
)

func follow(t *testing.T, admin *calibrate.Admin) *calibrate.Replica {
	r := must(admin.Load(t.Context()))
	wantError(t, r.Follow(t.Context()), nil)
	return r
}

// director returns what a replica says of Low Tide, or its error.
func director(r *calibrate.Replica) string {
	a, err := calibrate.Live(r, (*calibrate.Serving).Ask)(context.Background(), answer.Request{Question: "Who directed Low Tide?"})
	if err != nil {
		return err.Error()
	}
	if len(a.Values) != 1 {
		return "no answer"
	}
	return a.Values[0].Label
}

func TestTwoReplicasSwapUnderLoad(t *testing.T) {
	ctx, s := t.Context(), newSite(t)
	replicas := []*calibrate.Replica{follow(t, s.Admin)}
	s.sources.Dir = t.TempDir() // the second shares only the database and the graph's file
	replicas = append(replicas, follow(t, s.admin(s.db)))
	old, release := replicas[0].Hold()
	release()

	var (
		clients sync.WaitGroup
		done    atomic.Bool
	)
	defer done.Store(true)
	for i := range 2 {
		clients.Go(func() {
			for !done.Load() {
				if got := director(replicas[i%2]); got != "Bo Lind" && got != "Cy Moe" {
					t.Errorf("got %q", got)
				}
			}
		})
	}
	bothSay := func(name string) {
		eventually(t, func() bool { return t.Failed() || director(replicas[0]) == name && director(replicas[1]) == name })
	}
	s.write("directed_by", "Cy Moe")
	s.perform(factsOnly)
	bothSay("Cy Moe")
	must(s.Rollback(ctx))
	bothSay("Bo Lind")
	done.Store(true)
	clients.Wait()
	for _, r := range replicas {
		r.Close()
	}
	_, err := old.KB.Lookup(ctx, nil)
	wantError(t, err, graph.ErrUnavailable) // it was freed
}

func TestWhatARestartServes(t *testing.T) {
	ctx, s := t.Context(), newSite(t)
	restart := func(admin *calibrate.Admin, when, want string) {
		t.Helper()
		r := follow(t, admin)
		defer r.Close()
		if got := director(r); got != want {
			t.Errorf("%s: got %q, want %q", when, got, want)
		}
	}
	away := s.admin(pgtest.Away(t))
	restart(s.Admin, "at first", "Bo Lind")
	s.write("director", "Cy Moe")
	restart(away, "with new files and no database", "Cy Moe")
	restart(s.Admin, "with new files", "Cy Moe")
	if renamed := s.perform(factsOnly).Report.Changes.Relations.Renamed; len(renamed) != 1 {
		t.Errorf("after a restart, the renames are %+v", renamed)
	}
	must(s.Rollback(ctx))
	restart(s.Admin, "after a rollback", "Bo Lind")
	restart(away, "after a rollback, with no database", "Bo Lind")
	wantError(t, os.RemoveAll(s.sources.Dir), nil)
	restart(s.Admin, "with the kept indexes lost", "Cy Moe")
}

func TestAnEndpointIsReadAgain(t *testing.T) {
	ctx, s := t.Context(), newSite(t)
	server := func(relation, director string) *url.URL {
		file := filepath.Join(t.TempDir(), "films.ttl")
		wantError(t, os.WriteFile(file, []byte(strings.NewReplacer("REL", relation, "NAME", director).Replace(`
			@prefix : <http://example.org/> . @prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
			:Low_Tide rdfs:label "Low Tide"@en ; :REL :d1 . :Night_Train rdfs:label "Night Train"@en ; :REL :d2 .
			:d1 rdfs:label "NAME"@en . :d2 rdfs:label "Ana Reyes"@en .`)), 0o644), nil)
		return must(url.Parse(sparqltest.Oxigraph(t, file).URL))
	}
	var current atomic.Pointer[url.URL]
	current.Store(server("directedBy", "Bo Lind"))
	front := httptest.NewServer(&httputil.ReverseProxy{Rewrite: func(r *httputil.ProxyRequest) {
		r.Out.URL.Scheme, r.Out.URL.Host = "http", current.Load().Host
	}})
	defer front.Close()
	s.sources.Index = nil
	s.sources.Endpoint = func() (graph.Graph, error) { return endpoint.New(endpoint.Config{URL: front.URL + "/query"}) }
	s.Admin = s.admin(s.db)

	r := follow(t, s.Admin)
	defer r.Close()
	if got := director(r); got != "Bo Lind" {
		t.Fatalf("got %q", got)
	}
	eventually(t, func() bool {
		return must(s.db.Exec(ctx, `SELECT FROM versions WHERE snapshot IS NOT NULL`)).RowsAffected() == 1
	})
	current.Store(server("director", "Cy Moe"))
	if job := s.perform(factsOnly); len(job.Report.Changes.Relations.Renamed) != 1 {
		t.Fatalf("got %+v", job.Report)
	}
	eventually(t, func() bool { return director(r) == "Cy Moe" })
}
