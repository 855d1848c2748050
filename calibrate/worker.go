package calibrate

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"log/slog"
	"strings"
	"sync"
	"time"

	"github.com/riverqueue/river"
	"github.com/riverqueue/river/riverdriver/riverpgxv5"
	"github.com/zeebo/xxh3"

	"karl/internal/postgres"
	"karl/rewards"
)

const (
	maxJobTime = 24 * time.Hour
	pollEvery  = 250 * time.Millisecond
	// patience is how long a watcher waits for a database that is away.
	patience = time.Minute
	// callTime bounds a call to the database that nobody waits for.
	callTime = 5 * time.Second
)

type jobArgs struct {
	ID int64 `json:"id"`
}

func (jobArgs) Kind() string { return "calibrate" }

func (a *Admin) sharedQueue() string { return fmt.Sprintf("graph_%016x", xxh3.HashString(a.Graph())) }

// Performer carries out a job: it is Admin.Perform, or has another process call that.
type Performer func(ctx context.Context, id int64) error

// Work takes this graph's jobs until ctx is done, which interrupts the one in hand. It outlasts outages of the database.
func (a *Admin) Work(ctx context.Context, perform Performer) { a.work(ctx, a.sharedQueue(), perform) }

func (a *Admin) work(ctx context.Context, queue string, perform Performer) {
	workers := river.NewWorkers()
	river.AddWorker(workers, river.WorkFunc(func(ctx context.Context, job *river.Job[jobArgs]) error {
		return a.supervise(ctx, job.Args.ID, perform)
	}))
	config := &river.Config{
		Queues: map[string]river.QueueConfig{queue: {MaxWorkers: 1}}, Workers: workers,
		JobTimeout: maxJobTime, RescueStuckJobsAfter: maxJobTime + time.Hour,
		Logger: slog.New(slog.DiscardHandler), // it would report an outage several times a second
	}
	for ok := true; ok; ok = postgres.Pause(ctx, time.Second) {
		client, err := river.NewClient(riverpgxv5.New(a.db), config)
		if err == nil {
			err = client.Start(ctx)
		}
		if err == nil {
			<-client.Stopped()
			return
		}
		a.log.Debug("the worker cannot start yet", "error", err)
	}
}

// supervise stops the performer of a job that has been cut short, and records the failure of one that could not do so itself.
func (a *Admin) supervise(ctx context.Context, id int64, perform Performer) error {
	conn, err := a.hold(ctx, id)
	if err != nil {
		return err
	}
	defer conn.Close(context.WithoutCancel(ctx))
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	go func() {
		if job, err := a.Watch(ctx, id, func(Job) {}); err == nil && job.State != Done && job.Version == nil {
			stop()
		}
	}()
	if err = perform(ctx, id); err != nil {
		a.fail(ctx, id, err)
	}
	return err
}

// fail records why a job failed, unless it has ended. If that cannot be done, sweep does it later.
func (a *Admin) fail(ctx context.Context, id int64, cause error) {
	why := cause.Error()
	if ctx.Err() != nil {
		why = interrupted
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), callTime)
	defer cancel()
	if err := a.end(ctx, a.db, id, Failed, why); err != nil && !errors.Is(err, ErrEnded) {
		a.log.Warn("the failure of a recalibration was not recorded", "job", id, "cause", cause, "error", err)
	}
}

// RunHere is Start, Work and Watch for one job, which no other worker can take.
func (a *Admin) RunHere(ctx context.Context, order Order, perform Performer, show func(Job)) (Job, error) {
	queue := "own_" + strings.ToLower(rand.Text())
	job, err := a.start(ctx, order, queue)
	if err != nil {
		return job, err
	}
	working, stop := context.WithCancel(ctx)
	var worker sync.WaitGroup
	worker.Go(func() { a.work(working, queue, perform) })
	defer worker.Wait()
	defer stop()
	ended, err := a.Watch(ctx, job.ID, show)
	if err != nil {
		a.fail(ctx, job.ID, err)
	}
	return ended, err
}

// Watch shows a job a few times a second while it is active, and returns it once it has ended.
func (a *Admin) Watch(ctx context.Context, id int64, show func(Job)) (Job, error) {
	for seen := time.Now(); ; postgres.Pause(ctx, pollEvery) {
		job, err := a.Job(ctx, id)
		switch {
		case err == nil && job.State.Active():
			seen = time.Now()
			show(job)
		case !errors.Is(err, rewards.ErrUnavailable) || ctx.Err() != nil || time.Since(seen) > patience:
			return job, err
		}
	}
}
