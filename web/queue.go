package web

import (
	"context"
	"net/http"
	"sync/atomic"
	"time"

	"karl/answer"
	"karl/handlers"
)

var errOverloaded = &handlers.Error{Status: http.StatusServiceUnavailable, Code: "overloaded", RetryAfter: time.Second,
	Detail: "Too many questions are waiting. Try again in a moment."}

// queue lets a few calls run and some more questions wait, and refuses the rest. It stands before the backend and not
// before the handlers, so that a client that is slow to send or to read holds no worker.
//
// What a page fetches around its answer goes ahead of all waiting questions but the first, so a page waits only once.
type queue struct {
	admitted places // the questions that run or wait
	first    places // the one of those that is next
	running  places
	waiting  atomic.Int32
}

// places are given out in the order in which they are asked for.
type places chan struct{}

func (p places) take(ctx context.Context) error {
	select {
	case p <- struct{}{}:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (p places) leave() { <-p }

func newQueue(workers, waiting int, stats *metrics) *queue {
	q := &queue{admitted: make(places, workers+waiting), first: make(places, 1), running: make(places, workers)}
	stats.gauge("karl_workers_busy", "Workers that are answering.", func() int { return len(q.running) })
	stats.gauge("karl_queue_length", "Questions that wait for a worker.", func() int { return int(q.waiting.Load()) })
	return q
}

// guard returns the backend with its costly calls behind the queue.
func (q *queue) guard(b handlers.Backend) handlers.Backend {
	ask := b.Ask
	b.Ask = func(ctx context.Context, req answer.Request) (*answer.Answer, error) {
		select {
		case q.admitted <- struct{}{}:
			defer q.admitted.leave()
		default:
			return nil, errOverloaded
		}
		if err := q.wait(ctx); err != nil {
			return nil, err
		}
		defer q.running.leave()
		return ask(ctx, req)
	}
	b.Facts, b.Run, b.Glossary = ahead(q, b.Facts), ahead(q, b.Run), ahead(q, b.Glossary)
	return b
}

// wait takes a worker for a question.
func (q *queue) wait(ctx context.Context) error {
	q.waiting.Add(1)
	defer q.waiting.Add(-1)
	if err := q.first.take(ctx); err != nil {
		return err
	}
	defer q.first.leave()
	return q.running.take(ctx)
}

func ahead[In, Out any](q *queue, call func(context.Context, In) (Out, error)) func(context.Context, In) (Out, error) {
	return func(ctx context.Context, in In) (none Out, _ error) {
		if err := q.running.take(ctx); err != nil {
			return none, err
		}
		defer q.running.leave()
		return call(ctx, in)
	}
}
