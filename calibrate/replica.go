package calibrate

import (
	"context"
	"runtime/debug"
	"sync"

	"karl/answer"
	"karl/kb"
)

// Serving is one version, loaded.
type Serving struct {
	*answer.Service
	KB *kb.KB // nil with an endpoint alone

	graphs answer.Graphs
	mark   mark
	users  sync.WaitGroup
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
	adopted bool
	stop    context.CancelFunc
	running sync.WaitGroup

	swap    sync.RWMutex
	serving *Serving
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
func (a *Admin) load(ctx context.Context, index *kb.KB, m mark) (_ *Serving, err error) {
	s := &Serving{KB: index, mark: m}
	defer func() {
		if err != nil {
			closeIndex(index)
		}
	}()
	if s.graphs, err = a.sources.graphs(index); err != nil {
		return nil, err
	}
	model, err := a.loadModel(ctx, a.sources.Pinned, m.Model)
	if err != nil {
		return nil, err
	}
	if s.Service, err = answer.NewService(ctx, model, s.graphs); err != nil {
		model.Close()
		return nil, err
	}
	return s, nil
}
