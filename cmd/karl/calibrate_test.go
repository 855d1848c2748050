package main

import (
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"

	"karl/calibrate"
	"karl/internal/postgres"
	"karl/internal/postgres/pgtest"
	"karl/rewards"
)

// films sets up the environment for a small graph with a data folder of its own, and returns that folder.
func films(t *testing.T) string {
	dir := t.TempDir()
	t.Setenv("KARL_DATA_DIR", dir)
	t.Setenv("KARL_GRAPH", writeFilms(t, dir, "directed_by"))
	t.Setenv("KARL_SYNTHETIC", "40")
	return dir
}

const whoDirected = "Who directed Low Tide?"

func TestReplicasFollowAPromotionAndARollback(t *testing.T) {
	dir := films(t)
	t.Setenv("KARL_DATABASE_URL", strings.Replace(pgtest.URL(t), "/proc/self", fmt.Sprint("/proc/", os.Getpid()), 1))
	replicas := []*service{serve(t), serve(t, "--no-worker")}
	if info := must(os.Stat(filepath.Join(dir, "admin-token"))); replicas[0].token != replicas[1].token || info.Mode().Perm() != 0o600 {
		t.Errorf("the replicas' tokens differ, or their file has the mode %v", info.Mode())
	}
	old := replicas[0].ask(whoDirected).Versions
	writeFilms(t, dir, "P57")
	var job calibrate.Job
	if err := json.Unmarshal([]byte(karl(t, 0, "calibrate", "--json")), &job); err != nil || len(job.Report.Changes.Relations.Renamed) != 1 {
		t.Fatalf("got %+v, %v", job.Report, err)
	}
	promoted := job.Report.NewModel

	var (
		clients sync.WaitGroup
		done    atomic.Bool
	)
	defer clients.Wait()
	defer done.Store(true)
	for i, s := range replicas {
		clients.Go(func() {
			for !done.Load() {
				a := s.ask(whoDirected)
				if len(a.Answers) != 1 || a.Answers[0].Label != "Bo Lind" {
					t.Errorf("replica %d: got %+v", i, a)
					return
				}
				replicas[1-i].do("feedback", object{"id": a.ID, "correct": true}, nil)
			}
		})
	}
	bothServe := func(model string) {
		for _, s := range replicas {
			eventually(t, "model "+model, func() bool { return s.ask(whoDirected).Versions.Model == model })
		}
	}
	asksWith := func(model string, args ...string) {
		if got := karl(t, 0, append(args, "ask", "--json", whoDirected)...); !strings.Contains(got, `"model":"`+model) {
			t.Errorf("karl ask %q does not use model %s: %s", args, model, got)
		}
	}
	bothServe(promoted)
	asksWith(promoted)
	karl(t, 0, "calibrate", "--rollback")
	bothServe(old.Model)
	asksWith(old.Model)
	if got := serve(t, "--model", promoted).ask(whoDirected).Versions; got.Model != promoted || got.KB != old.KB {
		t.Errorf("a pinned replica serves %+v", got)
	}
}

func TestPoisonedFeedbackFailsTheGate(t *testing.T) {
	dir := films(t)
	pgtest.Server(t, filepath.Join(dir, "postgres"))
	s := serve(t)
	var regression strings.Builder
	for i, title := range titles {
		fmt.Fprintf(&regression, "Who was the director of [%s]?\t%s\n", title, people[i])
		for _, form := range []string{"Who directed %s?", "Who is the director of %s?"} {
			var given struct{ Reward int64 }
			writer := people[(i+1)%len(people)]
			s.do("feedback", object{"id": s.ask(fmt.Sprintf(form, title)).ID, "correct": false, "answers": []string{writer}}, &given)
			s.do(fmt.Sprintf("admin/feedback/%d/approve", given.Reward), object{}, nil)
		}
	}
	old := s.ask(whoDirected).Versions
	write(t, os.Getenv("KARL_GRAPH"), string(must(os.ReadFile(os.Getenv("KARL_GRAPH"))))+"New Dawn|directed_by|Ivo Kern\n")

	report := karl(t, exitRejected, "calibrate", "--remote", "--regression", write(t, filepath.Join(dir, "regression.txt"), regression.String()))
	if !strings.Contains(report, "regression questions fell") {
		t.Errorf("got the report %s", report)
	}
	eventually(t, "the new facts", func() bool { return s.ask(whoDirected).Versions.KB != old.KB })
	if a := s.ask("Who directed New Dawn?"); a.Versions.Model != old.Model || len(a.Answers) != 1 || a.Answers[0].Label != "Ivo Kern" {
		t.Errorf("got %+v", a)
	}
}

func TestKillsMidRunLoseNoFeedbackAndLeaveTheOldVersion(t *testing.T) {
	dir := films(t)
	pgtest.URL(t) // skips without Postgres
	t.Setenv("KARL_SYNTHETIC", "5000")
	s := serve(t)
	old, acknowledged := s.ask(whoDirected).Versions, 0
	writeFilms(t, dir, "director")
	rate := func() int {
		a := s.ask(whoDirected)
		if a.Versions != old {
			t.Errorf("got the version %+v", a.Versions)
		}
		status := s.call("feedback", object{"id": a.ID, "correct": true}, nil)
		if status == http.StatusOK {
			acknowledged++
		}
		return status
	}
	during := func(kill func()) {
		var job calibrate.Job
		s.do("admin/runs", object{}, &job)
		run := fmt.Sprint("admin/runs/", job.ID)
		eventually(t, "the run", func() bool {
			s.do(run, nil, &job)
			return t.Failed() || !job.State.Active() || job.Progress != nil && job.Progress.Stage != calibrate.StageIndex
		})
		karl(t, exitBusy, "calibrate", "--facts-only")
		rate()
		kill()
		eventually(t, "the run's end", func() bool { return s.call(run, nil, &job) == http.StatusOK && !job.State.Active() })
		var status struct{ Feedback map[rewards.State]int }
		eventually(t, "feedback", func() bool { return rate() == http.StatusOK })
		if s.do("admin/status", nil, &status); job.State != calibrate.Failed || status.Feedback[rewards.Pending] != acknowledged {
			t.Errorf("got %+v, and %v of %d acknowledged", job, status, acknowledged)
		}
	}

	during(func() {
		s.stop(syscall.SIGKILL)
		s = serve(t)
	})
	during(func() {
		private := must(postgres.Join(t.Context(), filepath.Join(dir, "postgres")))
		defer private.Close()
		if err := syscall.Kill(must(private.PID()), syscall.SIGKILL); err != nil {
			t.Fatal(err)
		}
	})
	s.stop(syscall.SIGTERM)
	if _, err := os.Stat(filepath.Join(dir, "postgres", "cluster", "postmaster.pid")); err == nil {
		t.Error("Postgres outlives the service")
	}
}

func TestServeWithPostgresAway(t *testing.T) {
	films(t)
	t.Setenv("KARL_DATABASE_URL", postgres.Nowhere)
	s := serve(t)
	if status := s.call("feedback", object{"id": s.ask(whoDirected).ID, "correct": true}, nil); status != http.StatusServiceUnavailable {
		t.Errorf("feedback got the status %d", status)
	}
	karl(t, exitFailure, "calibrate", "--facts-only")
}

func TestActivatingVersionZeroIsNoRun(t *testing.T) {
	pgtest.Server(t, filepath.Join(films(t), "postgres"))
	karl(t, exitFailure, "calibrate", "--activate", "0")
}

func TestGraphNames(t *testing.T) {
	name := func(endpoint string, paths ...string) string {
		return sourceFlags{Endpoint: endpoint, localFlags: localFlags{Graph: paths}}.name()
	}
	seen := map[string]bool{}
	for _, same := range [][]string{
		{name(""), sampleName},
		{name("", "a/films.ttl", "b"), name("", "b/", must(filepath.Abs("a/films.ttl")))},
		{name("", "b/films.ttl")},
		{name("", "sample")},
		{name("", "../映画")},
		{name("https://example.org/sparql"), name("https://user:secret@example.org/sparql")},
		{name("https://example.org/sparql?default-graph-uri=other")},
		{name("https://example.org/sparql", "b")},
	} {
		if seen[same[0]] || same[0] != same[len(same)-1] || !plainName.MatchString(same[0]) {
			t.Errorf("got %q", same)
		}
		seen[same[0]] = true
	}
	karl(t, exitUsage, "calibrate", "--graph-name", "company")
	karl(t, exitUsage, "calibrate", "--graph-name", "../company", "--graph", "a.ttl")
}
