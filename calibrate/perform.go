package calibrate

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"sync/atomic"
	"time"

	"github.com/jackc/pgx/v5"

	"karl/internal/postgres"
)

// claim is a job that this process performs.
type claim struct {
	*Admin
	id         int64
	order      Order
	base       []byte
	regression []byte
	progress   atomic.Pointer[Progress]
}

// Perform carries out a queued job in this process, on all its cores, and records how it ended. Nothing goes live before
// its last transaction, so the process may be killed at any time.
func (a *Admin) Perform(ctx context.Context, id int64) error {
	conn, err := a.hold(ctx, id)
	if err != nil {
		return err
	}
	defer conn.Close(context.WithoutCancel(ctx))
	c := &claim{Admin: a, id: id}
	err = conn.QueryRow(ctx, `SELECT facts_only, dry_run, base, regression FROM jobs WHERE id = $1`, id).
		Scan(&c.order.FactsOnly, &c.order.DryRun, &c.base, &c.regression)
	if err != nil {
		return postgres.Classify(err)
	}

	working, stop := context.WithCancelCause(ctx)
	stopped := make(chan struct{})
	go func() {
		defer close(stopped)
		stop(c.beat(working, conn))
	}()
	outcome := c.carryOut(working)
	if outcome.index != nil {
		defer outcome.index.Close()
	}
	lost := context.Cause(working)
	stop(nil)
	<-stopped
	if lost == nil {
		lost = c.conclude(ctx, outcome)
	}
	if lost != nil {
		a.fail(ctx, id, lost)
	}
	return cmp.Or(lost, outcome.failure)
}

// hold marks an active job as running, and returns a connection whose lock shows that someone is at it. The keep-alives
// free the lock when this host is gone.
func (a *Admin) hold(ctx context.Context, id int64) (*pgx.Conn, error) {
	pooled, err := a.db.Acquire(ctx)
	if err != nil {
		return nil, postgres.Classify(err)
	}
	conn := pooled.Hijack()
	_, err = conn.Exec(ctx, `SELECT pg_advisory_lock_shared($1, $2), set_config('tcp_keepalives_idle', '30', false),
		set_config('tcp_keepalives_interval', '10', false)`, jobLocks, id)
	if err == nil {
		err = conn.QueryRow(ctx, `
			UPDATE jobs SET state = 'running', started = coalesce(started, now())
			WHERE id = $1 AND graph = $2 AND state IN ('queued', 'running') RETURNING id`, id, a.Graph()).Scan(nil)
	}
	if err == nil {
		return conn, nil
	}
	_ = conn.Close(ctx) // the first error says more
	if errors.Is(err, pgx.ErrNoRows) {
		return nil, ErrEnded
	}
	return nil, postgres.Classify(err)
}

// beat stores the progress until ctx is done, or returns why the job is no longer this process's.
func (c *claim) beat(ctx context.Context, conn *pgx.Conn) error {
	for postgres.Pause(ctx, pollEvery) {
		// A canceled query would close the connection, and so free the lock before the job has ended.
		call, cancel := context.WithTimeout(context.WithoutCancel(ctx), patience)
		updated, err := conn.Exec(call, `UPDATE jobs SET progress = $2 WHERE id = $1 AND state = 'running'`, c.id, c.progress.Load())
		cancel()
		if err != nil {
			return postgres.Classify(err)
		} else if updated.RowsAffected() == 0 {
			return ErrEnded
		}
	}
	return nil
}

// outcome is what a job has to publish and to report. New facts go live even after a failure of the run.
type outcome struct {
	release
	read    bool      // the graph was read
	before  *Snapshot // for a live version that has none
	report  *Report
	failure error
}

func (c *claim) carryOut(ctx context.Context) (o outcome) {
	start := time.Now()
	work := c.shelf.path("work")
	_ = os.RemoveAll(work) // what a killed job has left only takes up room
	work = filepath.Join(work, fmt.Sprint(c.id))
	defer os.RemoveAll(work)
	if o.failure = cmp.Or(os.MkdirAll(work, 0o700), c.recalibrate(ctx, work, &o)); o.failure == nil {
		o.report.Seconds = time.Since(start).Seconds()
	}
	return o
}

// conclude publishes an outcome and ends the job, together, unless the job has ended.
func (c *claim) conclude(ctx context.Context, o outcome) error {
	return c.change(ctx, func(l *ledger) (err error) {
		var version *int64
		state, why := Done, ""
		if o.failure != nil {
			state, why = Failed, o.failure.Error()
		}
		if err := c.end(ctx, l.tx, c.id, state, why); err != nil {
			return err
		}
		if o.job = &c.id; o.read && !c.order.DryRun {
			if err := c.keepSnapshot(ctx, l.tx, l.live, o.before); err != nil {
				return err
			}
			if version, err = l.publish(ctx, o.release); err != nil {
				return err
			}
		}
		_, err = l.tx.Exec(ctx, `UPDATE jobs SET report = $2, version = $3 WHERE id = $1`, c.id, o.report, version)
		return err
	})
}
