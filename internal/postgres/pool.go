// Package postgres connects to Postgres, and runs a private server for those who have none.
package postgres

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgxpool"

	"karl/migrations"
)

// ErrUnavailable is wrapped by the error of a call that may succeed once Postgres is back.
var ErrUnavailable = errors.New("the database cannot be reached")

// Nowhere is the connection string of a database that is always away.
const Nowhere = "host=/dev/null"

// Open returns a pool that migrates the database before its first connection. It does not connect, so it succeeds
// while Postgres is away.
func Open(url string) (*pgxpool.Pool, error) {
	config, err := pgxpool.ParseConfig(url)
	if err != nil { // the parser's error may quote a password
		return nil, errors.New("the database URL must look like postgres://user:password@host/database, with the password percent-encoded")
	}
	config.ConnConfig.ConnectTimeout = cmp.Or(config.ConnConfig.ConnectTimeout, 5*time.Second)
	plain := config.Copy()
	var (
		turn     sync.Mutex
		migrated bool
	)
	config.BeforeConnect = func(ctx context.Context, _ *pgx.ConnConfig) error {
		turn.Lock()
		defer turn.Unlock()
		if migrated {
			return nil
		}
		err := migrations.Apply(ctx, plain)
		if migrated = err == nil; migrated || errors.Is(err, migrations.ErrNewer) {
			return err
		}
		return unavailable(err)
	}
	return pgxpool.NewWithConfig(context.Background(), config)
}

// awayCodes start the SQLSTATEs of a lost connection, a lack of resources, a shutdown, and a server that only reads.
var awayCodes = []string{"08", "53", "57", "25006"}

// Classify wraps ErrUnavailable around an error of pgx that means an outage, and returns any other as it is.
func Classify(err error) error {
	if err == nil || errors.Is(err, ErrUnavailable) || !away(err) {
		return err
	}
	return unavailable(err)
}

func unavailable(err error) error {
	return fmt.Errorf("%w: %v", ErrUnavailable, err) //nolint:errorlint // a time-out here is not the caller's
}

func away(err error) bool {
	if errors.Is(err, context.Canceled) {
		return false
	}
	if errors.As(err, new(*pgconn.ConnectError)) {
		return true
	}
	if refusal, ok := errors.AsType[*pgconn.PgError](err); ok {
		return slices.ContainsFunc(awayCodes, func(code string) bool { return strings.HasPrefix(refusal.Code, code) })
	}
	return errors.As(err, new(*net.OpError)) || errors.Is(err, context.DeadlineExceeded) || errors.Is(err, io.EOF) ||
		errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, pgconn.ErrConnClosed)
}

// InTx calls do in a transaction, and commits if it returns nil. The error is classified.
func InTx(ctx context.Context, db *pgxpool.Pool, do func(pgx.Tx) error) error {
	return Classify(pgx.BeginFunc(ctx, db, do))
}

// Querier is a pool or a transaction.
type Querier interface {
	Query(ctx context.Context, sql string, args ...any) (pgx.Rows, error)
	QueryRow(ctx context.Context, sql string, args ...any) pgx.Row
	Exec(ctx context.Context, sql string, args ...any) (pgconn.CommandTag, error)
}

// Collect runs a query and scans its rows. The error is classified.
func Collect[T any](ctx context.Context, db Querier, scan pgx.RowToFunc[T], sql string, args ...any) ([]T, error) {
	rows, _ := db.Query(ctx, sql, args...) // the rows report its error
	list, err := pgx.CollectRows(rows, scan)
	return list, Classify(err)
}

// Storable replaces what a text column cannot hold.
func Storable(text string) string {
	return strings.ReplaceAll(strings.ToValidUTF8(text, "\uFFFD"), "\x00", "\uFFFD")
}

// Pause waits between two tries or polls, and reports whether it ended before the context did.
func Pause(ctx context.Context, d time.Duration) bool {
	select {
	case <-ctx.Done():
		return false
	case <-time.After(d):
		return true
	}
}
