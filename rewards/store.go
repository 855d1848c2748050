// Package rewards keeps, in Postgres, the questions that were asked of one named graph and what is known of their
// answers: what execution found, users' verdicts and corrections, and the reward R.
package rewards

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"sync"
	"sync/atomic"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"

	"karl/internal/postgres"
	"karl/query"
)

// The failures that callers tell apart. Any call with a context may fail with ErrUnavailable.
var (
	ErrUnavailable = postgres.ErrUnavailable
	ErrNotFound    = errors.New("not found")
	// ErrInvalid is wrapped by errors whose text is fit to show.
	ErrInvalid = errors.New("not accepted")
)

func invalid(format string, args ...any) error {
	return fmt.Errorf("%w: %s", ErrInvalid, fmt.Sprintf(format, args...))
}

// Options are a store's settings. Only Graph is required.
type Options struct {
	Graph string // the name of the graph that everything belongs to
	// Keep is how long a question that nobody has rated is kept. With zero, none expires.
	Keep time.Duration
	// Reward gives R for the query that was decoded, which may be nil, against the right one. Without it, R is not kept.
	Reward func(decoded, right *query.Query) float64
	Log    *slog.Logger // nil means slog's default
}

// Store is one graph's part of a database. It is safe for concurrent use, by several processes too.
type Store struct {
	db      *pgxpool.Pool
	options Options

	waiting chan Entry
	dropped atomic.Int64
	stop    context.CancelFunc
	running sync.WaitGroup
}

// New returns a store, which writes the log and expires it in the background until Close. Postgres may be away.
func New(db *pgxpool.Pool, options Options) *Store {
	options.Log = cmp.Or(options.Log, slog.Default())
	ctx, stop := context.WithCancel(context.Background())
	s := &Store{db: db, options: options, waiting: make(chan Entry, maxWaiting), stop: stop}
	s.running.Go(func() { s.writeLog(ctx) })
	if options.Keep > 0 {
		s.running.Go(func() { s.expireOften(ctx) })
	}
	return s
}

// Close writes what is left of the log, if Postgres takes it. The pool stays open.
func (s *Store) Close() {
	s.stop()
	s.running.Wait()
}
