package migrations_test

import (
	"errors"
	"testing"

	"golang.org/x/sync/errgroup"

	"karl/internal/postgres/pgtest"
	"karl/migrations"
)

func TestReplicasMigrateTogether(t *testing.T) {
	url := pgtest.URL(t)
	var replicas errgroup.Group
	for range 6 {
		db := pgtest.Connect(t, url)
		replicas.Go(func() error {
			_, err := db.Exec(t.Context(), `SELECT FROM questions, versions, river_job`)
			return err
		})
	}
	if err := replicas.Wait(); err != nil {
		t.Fatal(err)
	}
	var repeats int
	err := pgtest.Connect(t, url).QueryRow(t.Context(), `SELECT count(*) - count(DISTINCT version_id) FROM karl_migrations`).Scan(&repeats)
	if err != nil || repeats != 0 {
		t.Errorf("%d migrations were applied twice: %v", repeats, err)
	}
}

func TestANewerSchemaIsRefused(t *testing.T) {
	url := pgtest.URL(t)
	if _, err := pgtest.Connect(t, url).Exec(t.Context(), `INSERT INTO karl_migrations (version_id, is_applied) VALUES (999, true)`); err != nil {
		t.Fatal(err)
	}
	if err := pgtest.Connect(t, url).Ping(t.Context()); !errors.Is(err, migrations.ErrNewer) {
		t.Errorf("got %v", err)
	}
}
