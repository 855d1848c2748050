package calibrate

import (
	"cmp"
	"context"
	"os"
	"time"

	"golang.org/x/time/rate"

	"karl/graph"
	"karl/internal/postgres"
	"karl/kb"
	"karl/query"
)

// adopt notes what this process's files hold. It publishes them where the graph has no version yet or, if eager, where
// they have changed since they were last indexed: so a restart picks up new files, but undoes no rollback and does not
// finish a job that was cut short. The index is nil with an endpoint alone.
func (a *Admin) adopt(ctx context.Context, index *kb.KB, eager bool) error {
	return a.change(ctx, func(l *ledger) (err error) {
		changed := false
		if index != nil {
			noted, err := l.tx.Exec(ctx, `
				INSERT INTO places VALUES ($1, $2, $3) ON CONFLICT (graph, place) DO UPDATE SET kb = $3 WHERE places.kb <> $3`,
				a.Graph(), a.sources.Place, index.Version())
			if err != nil {
				return err
			}
			changed = noted.RowsAffected() > 0
			if _, missing := os.Stat(a.shelf.indexPath(index.Version())); missing != nil && index.Version() == l.live.KB {
				if err := a.shelf.putIndex(index); err != nil { // it went live on another shelf
					return err
				}
			}
		}
		switch {
		case l.live.ID == 0:
			_, err = l.publish(ctx, release{index: index})
		case eager && changed:
			r := release{index: index}
			if r.snapshot, err = a.baseline(ctx, l.tx, l.live); err == nil {
				_, err = l.publish(ctx, r)
			}
		}
		return err
	})
}

// baseline returns the snapshot that a version has, or else takes one of its index. It is nil where there is neither.
func (a *Admin) baseline(ctx context.Context, db postgres.Querier, v Version) (*Snapshot, error) {
	stored, err := a.storedSnapshot(ctx, db, v)
	if stored != nil || err != nil || v.KB == "" {
		return stored, err
	}
	index, err := a.shelf.index(v.KB)
	if err != nil {
		a.log.Warn("the graph's earlier schema is not known, so renames cannot be found", "error", err)
		return nil, nil
	}
	defer index.Close()
	return TakeSnapshot(ctx, index)
}

func (a *Admin) storedSnapshot(ctx context.Context, db postgres.Querier, v Version) (snapshot *Snapshot, err error) {
	err = db.QueryRow(ctx, `SELECT (SELECT snapshot FROM versions WHERE id = $1)`, v.ID).Scan(&snapshot)
	return snapshot, postgres.Classify(err)
}

// keepSnapshot gives a version that has no snapshot one.
func (a *Admin) keepSnapshot(ctx context.Context, db postgres.Querier, v Version, snapshot *Snapshot) error {
	_, err := db.Exec(ctx, `UPDATE versions SET snapshot = $2 WHERE id = $1 AND snapshot IS NULL`, v.ID, snapshot)
	return postgres.Classify(err)
}

// survey takes the first snapshot of a graph that has no index, since its past cannot be read later. It tries until
// one is stored.
func (a *Admin) survey(ctx context.Context) {
	for wait := time.Second; a.surveyOnce(ctx) != nil && postgres.Pause(ctx, wait); {
		wait = min(2*wait, time.Hour)
	}
}

func (a *Admin) surveyOnce(ctx context.Context) error {
	live, err := a.live(ctx)
	if live.ID == 0 {
		return cmp.Or(err, ErrNoVersion)
	}
	if stored, err := a.storedSnapshot(ctx, a.db, live.Version); stored != nil || err != nil {
		return err
	}
	endpoint, err := a.sources.Endpoint() // a client of its own, whose failures do not count against the questions' client
	if err != nil {
		return err
	}
	snapshot, err := TakeSnapshot(ctx, polite{endpoint, rate.NewLimiter(2, 200)})
	if err != nil {
		return err
	}
	return a.keepSnapshot(ctx, a.db, live.Version, snapshot)
}

// polite spaces out the queries that nobody has asked for, as the endpoint may be a public one.
type polite struct {
	graph.Graph
	limit *rate.Limiter
}

func (p polite) Run(ctx context.Context, q *query.Query) (*graph.Result, error) {
	if err := p.limit.Wait(ctx); err != nil {
		return nil, err
	}
	return p.Graph.Run(ctx, q)
}
