package postgres_test

import (
	"errors"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"

	"karl/internal/postgres"
	"karl/internal/postgres/pgtest"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

var quiet = slog.New(slog.DiscardHandler)

func ask(t *testing.T, s *postgres.Server, sql string) (reply string, err error) {
	connection, err := pgx.Connect(t.Context(), s.URL())
	if err != nil {
		return "", err
	}
	defer connection.Close(t.Context())
	err = connection.QueryRow(t.Context(), sql).Scan(&reply)
	return reply, err
}

func TestPrivateServer(t *testing.T) {
	dir := filepath.Join(t.TempDir(), `it's a, "data" földer`, strings.Repeat("long", 40))
	pidFile := filepath.Join(dir, "cluster", "postmaster.pid")
	const stored = `SELECT string_agg(name, ',') FROM graphs`

	t.Run("is shared, and on a socket only", func(t *testing.T) {
		var second *postgres.Server
		t.Run("with its starter", func(t *testing.T) {
			first := pgtest.Server(t, dir)
			must(pgtest.Connect(t, first.URL()).Exec(t.Context(), `INSERT INTO graphs VALUES ('a')`))
			second = must(postgres.Join(t.Context(), dir))
		})
		if second == nil {
			t.SkipNow()
		}
		if got := must(ask(t, second, stored)) + must(ask(t, second, `SHOW listen_addresses`)); got != "a" {
			t.Errorf("got %q", got)
		}
		if mode := must(os.Stat(dir)).Mode().Perm(); mode != 0o700 {
			t.Errorf("the folder has the mode %v", mode)
		}
		err := second.Close()
		if _, gone := os.Stat(pidFile); err != nil || !errors.Is(gone, os.ErrNotExist) {
			t.Errorf("it runs after the last use: %v", err)
		}
	})

	t.Run("comes back after a kill", func(t *testing.T) {
		s := pgtest.Server(t, dir)
		must(ask(t, s, `INSERT INTO graphs VALUES ('b') RETURNING name`))
		killed := must(s.PID())
		// After a reboot, the id in the file may be that of a live process.
		lines := strings.Replace(string(must(os.ReadFile(pidFile))), fmt.Sprint(killed), "1", 1)
		if err := errors.Join(syscall.Kill(killed, syscall.SIGKILL), os.WriteFile(pidFile, []byte(lines), 0o600)); err != nil {
			t.Fatal(err)
		}
		got, err := ask(t, s, stored)
		for ; errors.Is(postgres.Classify(err), postgres.ErrUnavailable); got, err = ask(t, s, stored) {
			time.Sleep(50 * time.Millisecond)
		}
		if got != "a,b" || must(s.PID()) == killed {
			t.Errorf("got %q, %v", got, err)
		}
	})

	t.Run("leaves another version's cluster alone", func(t *testing.T) {
		version := filepath.Join(dir, "cluster", "PG_VERSION")
		if err := errors.Join(os.MkdirAll(filepath.Dir(version), 0o700), os.WriteFile(version, []byte("8\n"), 0o600)); err != nil {
			t.Fatal(err)
		}
		s := must(postgres.Join(t.Context(), dir))
		defer s.Close()
		err := s.Start(t.Context(), quiet)
		if !errors.Is(err, postgres.ErrNotInstalled) || !strings.Contains(err.Error(), "Postgres 8") || string(must(os.ReadFile(version))) != "8\n" {
			t.Errorf("got %v", err)
		}
	})
}

func TestABadURLIsNotQuoted(t *testing.T) {
	if _, err := postgres.Open("postgres://karl:se/cret@localhost/karl"); err == nil || strings.Contains(err.Error(), "cret") {
		t.Errorf("got %v", err)
	}
}
