package web

import (
	"context"
	"net/http"
	"time"

	"karl/handlers"
)

var errOverloaded = &handlers.Error{Status: http.StatusServiceUnavailable, Code: "overloaded", RetryAfter: time.Second,
	Detail: "Too many questions are waiting. Try again in a moment."}

// queue lets a few calls run and some more wait, and refuses the rest. It stands before the backend and not before
// the handlers, so that a client that is slow to send or to read holds no worker.
type queue struct {
	running  chan struct{}
	admitted chan struct{} // running or waiting
}

func newQueue(workers, waiting int, stats *metrics) *queue {
	q := &queue{running: make(chan struct{}, workers), admitted: make(chan struct{}, workers+waiting)}
	stats.gauge("karl_workers_busy", "Workers that are answering.", func() int { return len(q.running) })
	stats.gauge("karl_queue_length", "Calls that wait for a worker.", func() int { return max(0, len(q.admitted)-len(q.running)) })
	return q
}

// guard returns the backend with its costly calls behind the queue.
func (q *queue) guard(b handlers.Backend) handlers.Backend {
	b.Ask, b.Facts, b.Run = queued(q, b.Ask), queued(q, b.Facts), queued(q, b.Run)
	if b.Glossary != nil {
		b.Glossary = queued(q, b.Glossary)
	}
	return b
}

func queued[In, Out any](q *queue, call func(context.Context, In) (Out, error)) func(context.Context, In) (Out, error) {
	return func(ctx context.Context, in In) (none Out, _ error) {
		select {
		case q.admitted <- struct{}{}:
			defer func() { <-q.admitted }()
		default:
			return none, errOverloaded
		}
		select {
		case q.running <- struct{}{}:
			defer func() { <-q.running }()
			return call(ctx, in)
		case <-ctx.Done():
			return none, ctx.Err()
		}
	}
}
