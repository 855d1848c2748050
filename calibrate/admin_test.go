package calibrate_test

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"sync"
	"testing"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"

	"karl/answer"
	"karl/calibrate"
	"karl/internal/bert"
	"karl/internal/bert/berttest"
	"karl/internal/postgres/pgtest"
	"karl/kb"
	"karl/models"
	"karl/rewards"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func wantError(t *testing.T, got, want error) {
	t.Helper()
	if !errors.Is(got, want) {
		t.Fatalf("got the error %v, want %v", got, want)
	}
}

func eventually(t *testing.T, holds func() bool) {
	t.Helper()
	for start := time.Now(); !holds(); time.Sleep(50 * time.Millisecond) {
		if time.Since(start) > 3*time.Minute {
			t.Fatal("gave up waiting")
		}
	}
}

// site is a graph in a file, with a database and a data folder.
type site struct {
	*calibrate.Admin
	t       *testing.T
	db      *pgxpool.Pool
	sources calibrate.Sources
	file    string
}

func newSite(t *testing.T) *site {
	dir := t.TempDir()
	s := &site{t: t, db: pgtest.Open(t), file: filepath.Join(dir, "films.txt")}
	s.sources = calibrate.Sources{
		Name: "films", Dir: filepath.Join(dir, "films"),
		Index: func(ctx context.Context) (*kb.KB, error) { return kb.Load(ctx, []string{s.file}, dir, kb.Options{}) },
		Load: func(ctx context.Context, name string, file []byte) (*answer.Model, error) {
			return answer.LoadModel(ctx, name, file, "", bert.Options{Cache: berttest.Cache(t)})
		},
	}
	s.Admin = s.admin(s.db)
	s.write("directed_by", "Bo Lind")
	return s
}

func (s *site) admin(db *pgxpool.Pool) *calibrate.Admin {
	store := rewards.New(db, rewards.Options{Graph: s.sources.Name})
	s.t.Cleanup(store.Close)
	return calibrate.NewAdmin(db, store, s.sources, slog.New(slog.DiscardHandler))
}

func (s *site) write(relation, director string) {
	facts := fmt.Sprintf("Night Train|%[1]s|Ana Reyes\nBlue Hour|%[1]s|Ana Reyes\nLow Tide|%[1]s|%s\nLow Tide|has_genre|Drama\n", relation, director)
	wantError(s.t, os.WriteFile(s.file, []byte(facts), 0o644), nil)
}

var factsOnly = calibrate.Order{FactsOnly: true}

// perform does a job with no worker.
func (s *site) perform(order calibrate.Order) calibrate.Job {
	id := must(s.Start(s.t.Context(), order)).ID
	_ = s.Perform(s.t.Context(), id) // the job has the error
	return must(s.Job(s.t.Context(), id))
}

func (s *site) liveID() int64 {
	for _, v := range must(s.Versions(s.t.Context())) {
		if v.Live {
			return v.ID
		}
	}
	return 0
}

func TestReloadDryRunAndRollback(t *testing.T) {
	ctx, s := t.Context(), newSite(t)
	_, err := s.Rollback(ctx)
	wantError(t, err, calibrate.ErrNoVersion)
	s.perform(factsOnly)
	first := s.liveID()

	s.write("director", "Bo Lind")
	job := s.perform(calibrate.Order{FactsOnly: true, DryRun: true})
	if len(job.Report.Changes.Relations.Renamed) != 1 || job.Version != nil || s.liveID() != first {
		t.Fatalf("after a dry run: %+v", job)
	}
	second := *s.perform(factsOnly).Version
	if job = s.perform(factsOnly); job.Version != nil || s.liveID() != second || len(job.Report.Changes.Relations.Renamed) != 1 {
		t.Fatalf("a reload of the same facts made a version, or forgot the rename that the model has yet to learn: %+v", job)
	}

	wantError(t, os.WriteFile(s.file, []byte("no triple\n"), 0o644), nil)
	if job = s.perform(factsOnly); job.State != calibrate.Failed || job.Error == "" || s.liveID() != second {
		t.Fatalf("with a broken file: %+v", job)
	}
	if must(s.Rollback(ctx)).ID != first || s.liveID() != first || must(s.Activate(ctx, second)).ID != second {
		t.Errorf("got the versions %+v", must(s.Versions(ctx)))
	}
}

func TestOnlyAFewVersionsAreKept(t *testing.T) {
	s := newSite(t)
	for i := range 8 {
		s.write("directed_by", fmt.Sprint("Director ", i))
		s.perform(factsOnly)
	}
	versions, files := must(s.Versions(t.Context())), must(filepath.Glob(filepath.Join(s.sources.Dir, "*.idx")))
	if len(versions) != 5 || len(files) != 5 {
		t.Errorf("kept %d versions and %d indexes", len(versions), len(files))
	}
}

func TestNewFactsGoLiveWhenTheRunFails(t *testing.T) {
	s := newSite(t)
	s.perform(factsOnly)
	s.write("directed_by", "Cy Moe")
	s.sources.Load = func(context.Context, string, []byte) (*answer.Model, error) {
		return nil, errors.New("caf\xe9\x00 is no model")
	}
	s.Admin = s.admin(s.db)
	if job := s.perform(calibrate.Order{}); job.State != calibrate.Failed || job.Version == nil || s.liveID() != *job.Version {
		t.Errorf("got %+v", job)
	}
}

func TestAPinnedModelIsTrainedThoughTheLiveOneIsUpToDate(t *testing.T) {
	s := newSite(t)
	s.perform(factsOnly)
	must(s.db.Exec(t.Context(), `UPDATE versions SET snapshot = (snapshot::jsonb || '{"learned": "all"}')::json`))
	s.sources.Pinned, s.sources.Synthetic = models.KARL, 1 // which is raised to enough
	s.Admin = s.admin(s.db)
	if job := s.perform(calibrate.Order{DryRun: true}); job.Report == nil || len(job.Report.Scores) == 0 {
		t.Errorf("got %+v, with the report %+v", job, job.Report)
	}
}

func TestOneJobAtATimeAndNothingOfOneThatIsCutShort(t *testing.T) {
	ctx, s := t.Context(), newSite(t)
	s.perform(factsOnly)
	first := s.liveID()
	s.write("directed_by", "Cy Moe")
	index, stopped := s.sources.Index, make(chan struct{})
	s.sources.Index = func(ctx context.Context) (*kb.KB, error) {
		<-ctx.Done()
		stopped <- struct{}{}
		return index(context.WithoutCancel(ctx))
	}
	var worker sync.WaitGroup
	t.Cleanup(worker.Wait)
	slow := s.admin(s.db)
	worker.Go(func() { slow.Work(ctx, slow.Perform) })

	for want, cut := range map[calibrate.State]func(id int64) error{
		calibrate.Canceled: func(id int64) error { return s.Cancel(ctx, id) },
		calibrate.Failed: func(int64) error { // its worker loses the database
			_, err := s.db.Exec(ctx, `SELECT pg_terminate_backend(pid) FROM pg_locks JOIN pg_database d ON d.oid = database
				WHERE locktype = 'advisory' AND datname = current_database()`)
			return err
		},
	} {
		id := must(s.Start(ctx, factsOnly)).ID
		eventually(t, func() bool { return must(s.Job(ctx, id)).Progress != nil })
		_, err := s.Start(ctx, factsOnly)
		wantError(t, err, calibrate.ErrBusy)
		_, err = s.Activate(ctx, first)
		wantError(t, err, calibrate.ErrBusy)

		wantError(t, cut(id), nil)
		<-stopped
		if job := must(s.Watch(ctx, id, func(calibrate.Job) {})); job.State != want || s.liveID() != first {
			t.Errorf("got %+v, want it %s", job, want)
		}
		wantError(t, s.Cancel(ctx, id), calibrate.ErrEnded)
	}
}
