package main

import (
	"context"
	"log/slog"
	"os"
	"path/filepath"

	"github.com/jackc/pgx/v5/pgxpool"
	"golang.org/x/sync/errgroup"

	"karl/answer"
	"karl/calibrate"
	"karl/graph"
	"karl/internal/postgres"
	"karl/rewards"
)

var logger = slog.New(slog.NewTextHandler(os.Stderr, nil))

// databaseFlags name a graph and the database for its feedback and versions.
type databaseFlags struct {
	sourceFlags
	DatabaseURL string `group:"Database" placeholder:"URL" help:"Postgres, as postgres://user:password@host/database. Default: a private server in the data folder."`
	Synthetic   uint   `group:"Run" placeholder:"N" help:"Questions that a recalibration writes from the graph to train on. Default: by the graph's size."`
	PerformJob  int64  `hidden:"" help:"Carry out this job, for the karl that was started with the same arguments."`
}

func (f databaseFlags) calibrateSources() (s calibrate.Sources, err error) {
	s = calibrate.Sources{Name: f.name(), Dir: string(f.shelf()), Place: digest(f.paths()), Synthetic: int(f.Synthetic)}
	s.Load = func(ctx context.Context, name string, file []byte) (*answer.Model, error) {
		return f.loadModel(ctx, name, file, f.Encoder)
	}
	if f.hasIndex() {
		s.Index = f.openKB
	}
	if f.Endpoint != "" {
		s.Endpoint = func() (graph.Graph, error) { return f.openEndpoint() }
		if _, err := s.Endpoint(); err != nil {
			return s, err
		}
	}
	if f.Model != "live" && f.PerformJob == 0 { // a job carries the model that it starts from
		if s.PinnedName, err = f.modelPath(); err == nil {
			s.Pinned, err = readModel(s.PinnedName)
		}
	}
	return s, err
}

// database is one graph's part of Postgres.
type database struct {
	store *rewards.Store
	admin *calibrate.Admin
	// started waits for the private server, and returns why it did not start.
	started func() error

	pool    *pgxpool.Pool
	private *postgres.Server // or nil
}

// connect starts the private server in the background, if there is no other. It does not fail just because Postgres is away.
func (f databaseFlags) connect(ctx context.Context, sources calibrate.Sources, options rewards.Options) (d *database, err error) {
	var starting errgroup.Group
	d = &database{started: starting.Wait}
	url := f.DatabaseURL
	if url == "" {
		private, err := postgres.Join(ctx, filepath.Join(f.DataDir, "postgres"))
		if url = postgres.Nowhere; err == nil {
			d.private, url = private, private.URL()
		}
		starting.Go(func() error {
			if err != nil {
				return err
			}
			return private.Start(ctx, logger)
		})
	}
	if d.pool, err = postgres.Open(url); err != nil {
		d.close()
		return nil, err
	}
	options.Graph, options.Log = sources.Name, logger
	d.store = rewards.New(d.pool, options)
	d.admin = calibrate.NewAdmin(d.pool, d.store, sources, logger)
	return d, nil
}

// require is connect for a command that cannot do without the database.
func (f databaseFlags) require(ctx context.Context) (*database, error) {
	sources, err := f.calibrateSources()
	if err != nil {
		return nil, err
	}
	d, err := f.connect(ctx, sources, rewards.Options{})
	if err != nil {
		return nil, err
	}
	if err := d.started(); err != nil {
		d.close()
		return nil, err
	}
	return d, nil
}

func (d *database) close() {
	if d.pool != nil {
		d.store.Close()
		d.pool.Close()
	}
	if _ = d.started(); d.private != nil { // those who need it have reported a failure
		if err := d.private.Close(); err != nil {
			logger.Error("the private Postgres may still be running", "error", err)
		}
	}
}
