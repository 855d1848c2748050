package calibrate

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"

	"karl/internal/postgres"
)

// Version is an index and a model that are served together.
type Version struct {
	ID       int64     `json:"id"`
	Created  time.Time `json:"created"`
	KB       string    `json:"kb"`       // as in replies; empty with an endpoint alone
	Model    string    `json:"model"`    // as in replies, but empty for the shipped model
	Job      *int64    `json:"job"`      // that made it; nil where a service started on new files
	Previous *int64    `json:"previous"` // what Rollback goes to from here, if that is still kept
	Live     bool      `json:"live"`
}

// Versions returns the kept versions, the newest first.
func (a *Admin) Versions(ctx context.Context) ([]Version, error) { return a.versions(ctx, a.db) }

func (a *Admin) versions(ctx context.Context, db postgres.Querier) ([]Version, error) {
	return postgres.Collect(ctx, db, pgx.RowToStructByPos[Version], `
		SELECT id, created, kb, model, job, previous, id = live FROM versions JOIN graphs ON name = graph
		WHERE graph = $1 ORDER BY id DESC`, a.Graph())
}

// Rollback makes the version before the live one live again, facts and model, and returns it. Replicas follow within a
// few seconds. It may fail with ErrNoVersion and ErrBusy.
func (a *Admin) Rollback(ctx context.Context) (Version, error) {
	return a.activate(ctx, func(live Version) int64 { return *cmp.Or(live.Previous, new(int64)) })
}

// Activate is Rollback to any kept version, a later one too.
func (a *Admin) Activate(ctx context.Context, id int64) (Version, error) {
	return a.activate(ctx, func(Version) int64 { return id })
}

func (a *Admin) activate(ctx context.Context, choose func(live Version) int64) (v Version, err error) {
	if err := a.sweep(ctx); err != nil {
		return v, err
	}
	err = a.change(ctx, func(l *ledger) error {
		if l.busy {
			return ErrBusy
		}
		i := slices.IndexFunc(l.kept, func(v Version) bool { return v.ID == choose(l.live) })
		if i < 0 {
			return ErrNoVersion
		}
		if v = l.kept[i]; v.KB != "" && v.KB != l.live.KB {
			index, err := a.shelf.index(v.KB)
			if err != nil {
				return fmt.Errorf("%w: %w", ErrNoVersion, err)
			}
			defer index.Close()
		}
		return l.setLive(ctx, v.ID)
	})
	v.Live = err == nil
	return v, err
}
