// Package pgtest gives tests empty databases on a real Postgres, which `make postgres` installs.
package pgtest

import (
	"context"
	"crypto/rand"
	"errors"
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"karl/internal/postgres"
)

// Server starts the private server in dir until the test ends. Without Postgres the test is skipped, or fails when CI
// is "true".
func Server(t testing.TB, dir string) *postgres.Server {
	t.Helper()
	server, err := postgres.Join(t.Context(), dir)
	check(t, err)
	t.Cleanup(func() { check(t, server.Close()) })
	err = server.Start(t.Context(), slog.New(slog.DiscardHandler))
	if errors.Is(err, postgres.ErrNotInstalled) && os.Getenv("CI") != "true" {
		t.Skip(err)
	}
	check(t, err)
	return server
}

// URL returns the connection string of a new, empty database, which is dropped when the test ends. All tests share one
// server, in the user's cache.
func URL(t testing.TB) string {
	t.Helper()
	cache, err := os.UserCacheDir()
	check(t, err)
	server := Server(t, filepath.Join(cache, "karl", "test-postgres"))
	run := func(sql string) {
		ctx := context.Background()
		connection, err := pgx.Connect(ctx, server.URL())
		check(t, err)
		defer connection.Close(ctx)
		_, err = connection.Exec(ctx, sql)
		check(t, err)
	}
	name := "test_" + strings.ToLower(rand.Text())
	run("CREATE DATABASE " + name)
	t.Cleanup(func() { run("DROP DATABASE " + name + " WITH (FORCE)") })
	return server.URL() + " dbname=" + name
}

// Open returns a pool of a new database with karl's schema.
func Open(t testing.TB) *pgxpool.Pool {
	t.Helper()
	db := Connect(t, URL(t))
	check(t, db.Ping(t.Context()))
	return db
}

// Connect returns a pool that is closed when the test ends. It does not connect yet.
func Connect(t testing.TB, url string) *pgxpool.Pool {
	t.Helper()
	db, err := postgres.Open(url)
	check(t, err)
	t.Cleanup(db.Close)
	return db
}

// Away returns a pool of a database that cannot be reached.
func Away(t testing.TB) *pgxpool.Pool {
	t.Helper()
	return Connect(t, postgres.Nowhere)
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
