package calibrate

import (
	"cmp"
	"context"
	"slices"

	"github.com/jackc/pgx/v5"

	"karl/internal/postgres"
	"karl/kb"
)

// The last keptVersions versions are kept, and the last one of each of the last keptModels models.
const keptVersions, keptModels = 5, 3

// ledger is a graph's versions, locked by a transaction.
type ledger struct {
	*Admin
	tx   pgx.Tx
	kept []Version
	live Version // the zero Version before the first
	busy bool    // a job is active
}

// lock calls do with the ledger, and commits if it returns nil.
func (a *Admin) lock(ctx context.Context, do func(*ledger) error) error {
	return postgres.InTx(ctx, a.db, func(tx pgx.Tx) (err error) {
		l := &ledger{Admin: a, tx: tx}
		err = tx.QueryRow(ctx, `
			INSERT INTO graphs (name) VALUES ($1) ON CONFLICT (name) DO UPDATE SET name = $1
			RETURNING EXISTS (SELECT FROM jobs WHERE graph = $1 AND state IN ('queued', 'running'))`, a.Graph()).Scan(&l.busy)
		if err != nil {
			return err
		}
		if l.kept, err = a.versions(ctx, tx); err != nil {
			return err
		}
		if i := slices.IndexFunc(l.kept, func(v Version) bool { return v.Live }); i >= 0 {
			l.live = l.kept[i]
		}
		return do(l)
	})
}

// change is lock, after which the shelf is brought up to date.
func (a *Admin) change(ctx context.Context, do func(*ledger) error) error {
	if err := a.lock(ctx, do); err != nil {
		return err
	}
	if err := a.stock(ctx); err != nil && ctx.Err() == nil { // the change stands, and replicas stock the shelf too
		a.log.Warn("the data folder is behind the database", "error", err)
	}
	return nil
}

func (l *ledger) setLive(ctx context.Context, id int64) error {
	_, err := l.tx.Exec(ctx, `UPDATE graphs SET live = $2, reloads = reloads + 1 WHERE name = $1`, l.Graph(), id)
	return err
}

// release is what a new version has. What it lacks stays as it is in the live one.
type release struct {
	index *kb.KB
	job   *int64

	model    string
	file     []byte
	snapshot *Snapshot
	repairs  repairs
}

// publish makes a release live, and returns its version's id. Where nothing differs from the live version it returns
// nil, and replicas only drop what they have cached of an endpoint.
func (l *ledger) publish(ctx context.Context, r release) (id *int64, err error) {
	next := Version{KB: l.live.KB, Model: cmp.Or(r.model, l.live.Model)}
	if r.index != nil {
		next.KB = r.index.Version()
		if err := l.shelf.putIndex(r.index); err != nil {
			return nil, err
		}
	}
	if l.live.ID != 0 && next.KB == l.live.KB && next.Model == l.live.Model {
		if l.sources.Endpoint == nil {
			return nil, nil
		}
		return nil, l.setLive(ctx, l.live.ID)
	}
	if r.file != nil {
		if _, err := l.tx.Exec(ctx, `INSERT INTO models VALUES ($1, $2, $3) ON CONFLICT DO NOTHING`, l.Graph(), r.model, r.file); err != nil {
			return nil, err
		}
	}
	err = l.tx.QueryRow(ctx, `
		INSERT INTO versions (graph, kb, model, job, previous, snapshot, repairs)
		SELECT $1, $2, $3, $4, v.id, coalesce($6, v.snapshot), coalesce($7, v.repairs) FROM (SELECT) one LEFT JOIN versions v ON v.id = $5
		RETURNING id`, l.Graph(), next.KB, next.Model, r.job, l.live.ID, r.snapshot, r.repairs).Scan(&id)
	if err != nil {
		return nil, err
	}
	return id, cmp.Or(l.setLive(ctx, *id), l.prune(ctx))
}

// prune removes old versions, but never the one that the live one replaced.
func (l *ledger) prune(ctx context.Context) error {
	_, err := l.tx.Exec(ctx, `
		DELETE FROM versions WHERE graph = $1 AND id <> $2 AND id NOT IN (
			(SELECT id FROM versions WHERE graph = $1 ORDER BY id DESC LIMIT $3) UNION
			(SELECT max(id) FROM versions WHERE graph = $1 GROUP BY model ORDER BY 1 DESC LIMIT $4))`,
		l.Graph(), l.live.ID, keptVersions, keptModels)
	if err == nil {
		_, err = l.tx.Exec(ctx, `DELETE FROM models WHERE graph = $1 AND version NOT IN (SELECT model FROM versions WHERE graph = $1)`, l.Graph())
	}
	return err
}
