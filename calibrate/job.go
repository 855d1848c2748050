package calibrate

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/riverqueue/river"
	"github.com/riverqueue/river/riverdriver/riverpgxv5"

	"karl/dataset"
	"karl/internal/postgres"
	"karl/rewards"
)

const keptJobs = 20

// Order says what a job is to do.
type Order struct {
	FactsOnly bool `json:"facts_only"` // index the graph and show what changed, but train nothing
	DryRun    bool `json:"dry_run"`    // let nothing go live
	// Regression questions count for this job, besides those that were imported as such.
	Regression []dataset.Question `json:"-"`
}

// State is where a job stands.
type State string

// The states. A job whose model fails the gate is Done.
const (
	Queued   State = "queued"
	Running  State = "running"
	Done     State = "done"
	Failed   State = "failed"
	Canceled State = "canceled"
)

// Active reports whether a job in this state has yet to end.
func (s State) Active() bool { return s == Queued || s == Running }

// Job is one recalibration.
type Job struct {
	ID int64 `json:"id"`
	Order
	State    State      `json:"state"`
	Created  time.Time  `json:"created"`
	Started  *time.Time `json:"started"`
	Ended    *time.Time `json:"ended"`
	Progress *Progress  `json:"progress"` // while it runs
	Report   *Report    `json:"report"`   // once it is Done; for FactsOnly, only Verdict, Notes, Changes and Seconds
	Error    string     `json:"error"`    // why it Failed
	Version  *int64     `json:"version"`  // the version that it made live, if any
}

// Start queues a job for any worker of this graph. It may fail with ErrBusy.
func (a *Admin) Start(ctx context.Context, order Order) (Job, error) {
	return a.start(ctx, order, a.sharedQueue())
}

func (a *Admin) start(ctx context.Context, order Order, queue string) (Job, error) {
	var regression bytes.Buffer
	if len(order.Regression) > 0 {
		if err := dataset.WriteQALD(&regression, order.Regression); err != nil {
			return Job{}, err
		}
	}
	client, err := river.NewClient(riverpgxv5.New(nil), &river.Config{})
	if err := cmp.Or(err, a.sweep(ctx)); err != nil {
		return Job{}, err
	}
	var id int64
	err = postgres.InTx(ctx, a.db, func(tx pgx.Tx) error {
		err := tx.QueryRow(ctx, `
			INSERT INTO jobs (graph, facts_only, dry_run, base, regression) VALUES ($1, $2, $3, $4, $5) ON CONFLICT DO NOTHING RETURNING id`,
			a.Graph(), order.FactsOnly, order.DryRun, a.sources.Pinned, regression.Bytes()).Scan(&id)
		if errors.Is(err, pgx.ErrNoRows) {
			return ErrBusy
		} else if err != nil {
			return err
		}
		queued, err := client.InsertTx(ctx, tx, jobArgs{id}, &river.InsertOpts{Queue: queue, MaxAttempts: 1})
		if err != nil {
			return err
		}
		_, err = tx.Exec(ctx, `
			WITH old AS (DELETE FROM jobs WHERE id IN (SELECT id FROM jobs WHERE graph = $3 ORDER BY id DESC OFFSET $4))
			UPDATE jobs SET river_id = $2 WHERE id = $1`, id, queued.Job.ID, a.Graph(), keptJobs)
		return err
	})
	if err != nil {
		return Job{}, err
	}
	return a.Job(ctx, id)
}

// Jobs returns the last jobs, the newest first. Only the first can be active.
func (a *Admin) Jobs(ctx context.Context) ([]Job, error) { return a.jobs(ctx, nil) }

// Job returns one job. It may fail with rewards.ErrNotFound.
func (a *Admin) Job(ctx context.Context, id int64) (Job, error) {
	jobs, err := a.jobs(ctx, &id)
	if len(jobs) == 0 {
		return Job{}, cmp.Or(err, rewards.ErrNotFound)
	}
	return jobs[0], nil
}

func (a *Admin) jobs(ctx context.Context, id *int64) ([]Job, error) {
	if err := a.sweep(ctx); err != nil {
		return nil, err
	}
	return postgres.Collect(ctx, a.db, func(row pgx.CollectableRow) (j Job, err error) {
		err = row.Scan(&j.ID, &j.FactsOnly, &j.DryRun, &j.State, &j.Created, &j.Started, &j.Ended, &j.Progress, &j.Report, &j.Error, &j.Version)
		return j, err
	}, `SELECT id, facts_only, dry_run, state, created, started, ended, progress, report, error, version
		FROM jobs WHERE graph = $1 AND id = coalesce($2::bigint, id) ORDER BY id DESC`, a.Graph(), id)
}

// Cancel ends a job at once, so that nothing of it goes live; its worker stops soon after. It may fail with
// rewards.ErrNotFound and ErrEnded.
func (a *Admin) Cancel(ctx context.Context, id int64) error {
	if _, err := a.Job(ctx, id); err != nil {
		return err
	}
	return a.end(ctx, a.db, id, Canceled, "")
}

const endJob = `UPDATE jobs SET ended = now(), progress = NULL, base = NULL, regression = NULL, `

// end sets the last state of a job, unless that fails with ErrEnded.
func (a *Admin) end(ctx context.Context, db postgres.Querier, id int64, state State, why string) error {
	ended, err := db.Exec(ctx, endJob+`state = $2, error = $3 WHERE id = $1 AND state IN ('queued', 'running')`, id, state, postgres.Storable(why))
	if err == nil && ended.RowsAffected() == 0 {
		return ErrEnded
	}
	return postgres.Classify(err)
}

// jobLocks is the class of the advisory locks that workers hold on their jobs.
const jobLocks = 0x6b61726c

const interrupted = "it was interrupted: its worker or the database stopped"

// sweep fails a job whose worker is gone: one that runs but is not locked, or that River handed out long ago, or that
// waits in the queue of a single process.
func (a *Admin) sweep(ctx context.Context) error {
	_, err := a.db.Exec(ctx, endJob+`state = 'failed', error = $2 WHERE graph = $1 AND CASE state
		WHEN 'running' THEN pg_try_advisory_xact_lock($3, id)
		WHEN 'queued' THEN NOT EXISTS (SELECT FROM river_job r WHERE r.id = river_id
			AND (r.state = 'available' AND r.queue = $4 OR coalesce(r.attempted_at, r.created_at) > now() - interval '30 s'))
		END`, a.Graph(), interrupted, jobLocks, a.sharedQueue())
	return postgres.Classify(err)
}
