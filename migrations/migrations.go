// Package migrations holds the database's schema, and brings a database up to it.
package migrations

import (
	"context"
	"embed"
	"errors"
	"fmt"
	"log/slog"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/jackc/pgx/v5/stdlib"
	"github.com/pressly/goose/v3"
	"github.com/riverqueue/river/riverdriver/riverpgxv5"
	"github.com/riverqueue/river/rivermigrate"
)

//go:embed *.sql
var files embed.FS

// ErrNewer is wrapped by the error for a database that a later karl has migrated.
var ErrNewer = errors.New("the database was set up by a newer karl")

const lockKey = 0x6b61726c // "karl"

// Apply runs the migrations that a database lacks, River's too. Processes that call it together take turns.
func Apply(ctx context.Context, config *pgxpool.Config) error {
	turn, err := pgx.ConnectConfig(ctx, config.ConnConfig)
	if err != nil {
		return err
	}
	defer turn.Close(ctx) // which releases the lock
	if _, err := turn.Exec(ctx, `SELECT pg_advisory_lock($1)`, lockKey); err != nil {
		return err
	}
	pool, err := pgxpool.NewWithConfig(ctx, config)
	if err != nil {
		return err
	}
	defer pool.Close()
	if err := applyOwn(ctx, pool); err != nil {
		return err
	}
	river, err := rivermigrate.New(riverpgxv5.New(pool), &rivermigrate.Config{Logger: slog.New(slog.DiscardHandler)})
	if err != nil {
		return err
	}
	_, err = river.Migrate(ctx, rivermigrate.DirectionUp, nil)
	return err
}

func applyOwn(ctx context.Context, pool *pgxpool.Pool) error {
	provider, err := goose.NewProvider(goose.DialectPostgres, stdlib.OpenDBFromPool(pool), files, goose.WithTableName("karl_migrations"))
	if err != nil {
		return err
	}
	defer provider.Close()
	current, known, err := provider.GetVersions(ctx)
	if err != nil {
		return err
	}
	if current > known {
		return fmt.Errorf("%w: its schema has version %d, and this karl knows versions up to %d; upgrade karl", ErrNewer, current, known)
	}
	_, err = provider.Up(ctx)
	return err
}
