package calibrate

import (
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

// Follow loads the live version, and follows it until Close. Files that have changed since they were last indexed go
// live first. While the database is away it serves what the shelf says was live.
func (a *Admin) Follow(ctx context.Context) (*Replica, error) {
	index, err := a.ownIndex(ctx)
	if err != nil {
		return nil, err
	}
	r := &Replica{admin: a}
	m, err := r.join(ctx, index)
	if errors.Is(err, migrations.ErrNewer) || ctx.Err() != nil {
		closeIndex(index)
		return nil, errors.Join(err, ctx.Err())
	} else if err != nil {
		a.log.Warn("starting without the database: questions are answered, but feedback is refused", "error", err)
		m = a.noted(index)
	}
	if index != nil && m.KB != "" && m.KB != index.Version() {
		if kept, err := a.shelf.index(m.KB); err != nil {
			a.log.Warn("the live index is missing, so the graph's files are served; karl calibrate --facts-only makes them live", "error", err)
		} else {
			a.log.Warn("the live version has other facts than the graph's files; karl calibrate --facts-only loads those", "kb", m.KB)
			closeIndex(index)
			index = kept
		}
	}
	if r.serving, err = a.load(ctx, index, m); err != nil {
		return nil, err
	}
	ctx, r.stop = context.WithCancel(context.WithoutCancel(ctx))
	r.running.Go(func() { r.follow(ctx) })
	if index == nil {
		r.running.Go(func() { r.survey(ctx) })
	}
	return r, nil
}

func (a *Admin) ownIndex(ctx context.Context) (*kb.KB, error) {
	if a.sources.Index == nil {
		return nil, nil
	}
	return a.sources.Index(ctx)
}

// join adopts the replica's own files, and returns what is live then.
func (r *Replica) join(ctx context.Context, index *kb.KB) (mark, error) {
	if _, err := r.admin.live(ctx); err != nil { // which, unlike adopt, does not wait long
		return mark{}, err
	}
	if err := r.admin.adopt(ctx, index, true); err != nil {
		return mark{}, err
	}
	r.adopted = true
	return r.admin.live(ctx)
}

// noted is what join would return, as far as the shelf knows.
func (a *Admin) noted(index *kb.KB) (m mark) {
	n, err := a.shelf.note()
	if err != nil {
		a.log.Warn("the live version is not known", "error", err)
	}
	if m.Model = n.Model; index != nil && n.Places[a.sources.Place] == index.Version() {
		m.KB = n.KB
	}
	return m
}

func (r *Replica) follow(ctx context.Context) {
	for wait := pollEvery; pause(ctx, wait); {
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
		var index *kb.KB
		if index, err = a.ownIndex(ctx); err == nil {
			m, err = r.join(ctx, index)
			closeIndex(index)
		}
	}
	if err != nil || m.ID == 0 || m == r.serving.mark {
		return err
	}
	if err := a.stock(ctx); err != nil {
		return err
	}
	index, err := a.indexOf(ctx, m.KB)
	if err != nil {
		return err
	}
	next, err := a.load(ctx, index, m)
	if err != nil {
		return err
	}
	r.replace(next)
	a.log.Info("serving a new version", "version", m.ID, "model", next.Model.Version, "kb", next.graphs.LocalVersion)
	return nil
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

// survey tries until the endpoint's first snapshot is stored.
func (r *Replica) survey(ctx context.Context) {
	for wait := time.Second; ; wait = min(2*wait, time.Hour) {
		s, release := r.Hold()
		version, endpoint := s.mark.Version, s.graphs.Endpoint
		release()
		if version.ID != 0 && r.admin.surveyEndpoint(ctx, version, endpoint) == nil || !pause(ctx, wait) {
			return
		}
	}
}
