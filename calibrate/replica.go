package calibrate

import (
	"context"
	"os"
	"runtime/debug"
	"sync"

	"karl/answer"
	"karl/kb"
)

// Serving is one version, loaded.
type Serving struct {
	*answer.Service
	KB *kb.KB // nil with an endpoint alone

	users sync.WaitGroup
}

func (s *Serving) close() {
	s.users.Wait()
	s.Close()
	s.Model.Close()
	closeIndex(s.KB)
}

func closeIndex(index *kb.KB) {
	if index != nil {
		_ = index.Close() // unmapping fails only for a wrong address
	}
}

// Replica serves a graph's live version, and follows it as it changes.
type Replica struct {
	admin   *Admin
	mark    mark // of what it serves; with no id until the database has confirmed it
	own     bool // Load opened the graph's own files
	adopted bool
	stop    context.CancelFunc
	running sync.WaitGroup

	swap    sync.RWMutex
	serving *Serving
}

// Load returns a replica of the version that the shelf says is live, or of the graph's files if they have changed since
// they were last indexed. It does not need the database.
func (a *Admin) Load(ctx context.Context) (*Replica, error) {
	n, err := a.shelf.note()
	if err != nil {
		a.log.Warn("the data folder does not say what is live", "error", err)
	}
	if _, err := os.Stat(a.shelf.ModelPath(n.Model)); err != nil {
		n.Model = "" // Follow fetches it
	}
	index, err := a.ownIndex(ctx)
	if err != nil {
		return nil, err
	}
	r := &Replica{admin: a, own: true, stop: func() {}}
	if index != nil && n.KB != index.Version() && n.Places[a.sources.Place] == index.Version() {
		if kept, err := a.shelf.index(n.KB); err == nil {
			a.log.Warn("the live version has other facts than the graph's files; karl calibrate --facts-only loads those", "kb", n.KB)
			closeIndex(index)
			index, r.own = kept, false
		}
	}
	if r.serving, err = a.load(ctx, index, n.Model); err != nil {
		return nil, err
	}
	if r.mark.Model = n.Model; index != nil {
		r.mark.KB = index.Version()
	}
	return r, nil
}

func (a *Admin) ownIndex(ctx context.Context) (*kb.KB, error) {
	if a.sources.Index == nil {
		return nil, nil
	}
	return a.sources.Index(ctx)
}

// Hold returns the version being served, which stays usable until release is called.
func (r *Replica) Hold() (s *Serving, release func()) {
	r.swap.RLock()
	defer r.swap.RUnlock()
	r.serving.users.Add(1)
	return r.serving, r.serving.users.Done
}

// Live returns a method of Serving, such as (*Serving).Ask, as a function that calls it on the version being served.
func Live[In, Out any](r *Replica, method func(*Serving, context.Context, In) (Out, error)) func(context.Context, In) (Out, error) {
	return func(ctx context.Context, in In) (Out, error) {
		s, release := r.Hold()
		defer release()
		return method(s, ctx, in)
	}
}

// replace serves next from now on, and frees the version before once its requests have ended.
func (r *Replica) replace(next *Serving) {
	r.swap.Lock()
	old := r.serving
	r.serving = next
	r.swap.Unlock()
	r.running.Go(func() {
		old.close()
		debug.FreeOSMemory()
	})
}

// Close stops following, waits for the calls in progress, and frees the version.
func (r *Replica) Close() {
	r.stop()
	r.running.Wait()
	r.serving.close()
}

// load prepares an index, which may be nil, and a model for serving. It takes the index over, also when it fails.
func (a *Admin) load(ctx context.Context, index *kb.KB, version string) (_ *Serving, err error) {
	s := &Serving{KB: index}
	defer func() {
		if err != nil {
			closeIndex(index)
		}
	}()
	graphs, err := a.sources.graphs(index)
	if err != nil {
		return nil, err
	}
	model, err := a.loadModel(ctx, a.sources.Pinned, version)
	if err != nil {
		return nil, err
	}
	if s.Service, err = answer.NewService(ctx, model, graphs); err != nil {
		model.Close()
		return nil, err
	}
	return s, nil
}
