package calibrate

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"

	"karl/internal/postgres"
	"karl/kb"
	"karl/migrations"
	"karl/rewards"
)

// retryLoad is how long a replica waits before it tries again to load a version that it could not.
const retryLoad = 15 * time.Second

// mark is the live version, with the count that tells a replica when to load it.
type mark struct {
	Version
	reloads int64
}

// live returns the zero mark for a graph with no version.
func (a *Admin) live(ctx context.Context) (m mark, err error) {
	ctx, cancel := context.WithTimeout(ctx, callTime)
	defer cancel()
	err = a.db.QueryRow(ctx, `SELECT id, kb, model, reloads FROM graphs JOIN versions ON id = live WHERE name = $1`, a.Graph()).
		Scan(&m.ID, &m.KB, &m.Model, &m.reloads)
	if errors.Is(err, pgx.ErrNoRows) {
		return m, nil
	}
	return m, postgres.Classify(err)
}

// Follow catches up with the database, if that can be reached, and goes on doing so until Close. Files that have changed
// since they were last indexed go live first. Call it once.
func (r *Replica) Follow(ctx context.Context) error {
	var err error
	if r.own { // which spares join opening it again
		err = r.admin.adopt(ctx, r.serving.KB, true)
		r.adopted = err == nil
	}
	if err == nil {
		err = r.catchUp(ctx)
	}
	if errors.Is(err, migrations.ErrNewer) || ctx.Err() != nil {
		return cmp.Or(ctx.Err(), err)
	} else if err != nil {
		r.admin.log.Warn("serving without the database's word on what is live", "error", err)
	}
	ctx, r.stop = context.WithCancel(context.WithoutCancel(ctx))
	r.running.Go(func() { r.follow(ctx) })
	if r.admin.sources.Index == nil {
		r.running.Go(func() { r.admin.survey(ctx) })
	}
	return nil
}

func (r *Replica) follow(ctx context.Context) {
	for wait := pollEvery; postgres.Pause(ctx, wait); {
		switch err := r.catchUp(ctx); {
		case err == nil || ctx.Err() != nil:
			wait = pollEvery
		case errors.Is(err, rewards.ErrUnavailable):
			wait = time.Second
		default:
			r.admin.log.Error("the live version cannot be loaded, so the one before is served", "error", err)
			wait = retryLoad
		}
	}
}

func (r *Replica) catchUp(ctx context.Context) error {
	a := r.admin
	m, err := a.live(ctx)
	if err == nil && !r.adopted {
		m, err = r.join(ctx)
	}
	if err != nil || m.ID == 0 || m == r.mark {
		return err
	}
	first := r.mark.ID == 0
	if first && m.Model == r.mark.Model && (m.KB == r.mark.KB || m.KB == "" || a.sources.Index == nil) {
		r.mark = m // Load was right
		return nil
	}
	if err := a.stock(ctx); err != nil {
		return err
	}
	index, err := a.indexOf(ctx, m.KB)
	if err != nil && first {
		a.log.Warn("the live index is missing, so the graph's files are served; karl calibrate --facts-only makes them live", "error", err)
		index, err = a.ownIndex(ctx)
	}
	if err != nil {
		return err
	}
	next, err := a.load(ctx, index, m.Model)
	if err != nil {
		return err
	}
	r.mark = m
	r.replace(next)
	a.log.Info("serving a new version", "version", m.ID, "model", next.Model.Version, "kb", m.KB)
	return nil
}

// join adopts the replica's own files as they are now, and returns what is live then.
func (r *Replica) join(ctx context.Context) (mark, error) {
	index, err := r.admin.ownIndex(ctx)
	if err != nil {
		return mark{}, err
	}
	defer closeIndex(index)
	if err := r.admin.adopt(ctx, index, true); err != nil {
		return mark{}, err
	}
	r.adopted = true
	return r.admin.live(ctx)
}

// indexOf opens a version's index. A replica that does not share the shelf makes it from its own files.
func (a *Admin) indexOf(ctx context.Context, version string) (*kb.KB, error) {
	if a.sources.Index == nil || version == "" {
		return a.ownIndex(ctx)
	}
	index, missing := a.shelf.index(version)
	if missing == nil {
		return index, nil
	}
	index, err := a.sources.Index(ctx)
	if err != nil {
		return nil, err
	}
	if err = fmt.Errorf("the graph's files here are not the live ones: %w", missing); index.Version() == version {
		err = a.shelf.putIndex(index)
	}
	if err != nil {
		closeIndex(index)
		return nil, err
	}
	return index, nil
}
