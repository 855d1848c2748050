package endpoint

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strconv"
	"sync/atomic"
	"time"

	"github.com/cenkalti/backoff/v5"
	"github.com/knakk/sparql"
	"github.com/sony/gobreaker/v2"

	"karl/graph"
)

const (
	maxTries      = 3
	firstBackoff  = 100 * time.Millisecond
	maxRetryAfter = 5 * time.Minute
	maxRedirects  = 3
	// After breakerFailures queries in a row have failed, none is sent for breakerPause.
	breakerFailures = 2
	breakerPause    = 10 * time.Second

	userAgent = "karl (question answering over SPARQL)"
)

// transport sends queries to one endpoint.
type transport struct {
	address *url.URL
	config  Config
	client  *http.Client
	slots   chan struct{}
	breaker *gobreaker.CircuitBreaker[*reply]

	trips     atomic.Int64
	notBefore atomic.Int64 // the end of the last Retry-After, in Unix nanoseconds
	virtuoso  atomic.Bool  // the server is known to take Virtuoso's timeout parameter
}

func newTransport(address *url.URL, config Config) *transport {
	pool := http.DefaultTransport.(*http.Transport).Clone()
	pool.MaxIdleConnsPerHost = config.MaxConcurrent
	return &transport{
		address: address,
		config:  config,
		client:  &http.Client{Transport: pool, CheckRedirect: repostOnSameHost},
		slots:   make(chan struct{}, config.MaxConcurrent),
		breaker: gobreaker.NewCircuitBreaker[*reply](gobreaker.Settings{
			Timeout:     breakerPause,
			ReadyToTrip: func(c gobreaker.Counts) bool { return c.ConsecutiveFailures >= breakerFailures },
			IsExcluded:  func(err error) bool { return errors.Is(err, context.Canceled) },
			IsSuccessful: func(err error) bool {
				return err == nil || errors.Is(err, graph.ErrTooCostly) || errors.Is(err, errRefused)
			},
		}),
	}
}

// query returns the reply to a query. Its error is the context's, or wraps graph.ErrUnavailable, graph.ErrTooCostly
// or errRefused.
func (t *transport) query(ctx context.Context, text string) (*reply, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	timed, cancel := context.WithTimeout(ctx, t.config.Timeout)
	defer cancel()

	var r *reply
	var err error
	select {
	case t.slots <- struct{}{}:
		r, err = t.breaker.Execute(func() (*reply, error) { return t.retry(timed, text) })
		<-t.slots
	case <-timed.Done():
		err = timed.Err()
	}

	switch {
	case err == nil:
		return r, nil
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case errors.Is(err, graph.ErrTooCostly), errors.Is(err, errRefused):
		return nil, err
	}
	// The cause is kept as text, so that the client's own time-out is not taken for the caller's.
	cause := t.redact(err.Error())
	if errors.Is(err, gobreaker.ErrOpenState) || errors.Is(err, gobreaker.ErrTooManyRequests) {
		cause = "it failed a moment ago"
	} else if timed.Err() != nil {
		cause = "no reply within " + t.config.Timeout.String()
	}
	return nil, fmt.Errorf("%w: %s: %s", graph.ErrUnavailable, publicAddress(t.address), cause)
}

func (t *transport) retry(ctx context.Context, text string) (*reply, error) {
	pauses := backoff.NewExponentialBackOff()
	pauses.InitialInterval = firstBackoff
	return backoff.Retry(ctx, func() (*reply, error) {
		if err := t.awaitRetryAfter(ctx); err != nil {
			return nil, backoff.Permanent(err)
		}
		return t.send(ctx, text)
	}, backoff.WithBackOff(pauses), backoff.WithMaxTries(maxTries))
}

// awaitRetryAfter holds back every query, not only the one that was told to wait. It fails at once when the wait
// would outlast the deadline.
func (t *transport) awaitRetryAfter(ctx context.Context) error {
	until := time.Unix(0, t.notBefore.Load())
	wait := time.Until(until)
	if wait <= 0 {
		return nil
	}
	if deadline, _ := ctx.Deadline(); until.After(deadline) {
		return fmt.Errorf("it asked for a pause of %s", wait.Round(time.Second))
	}
	select {
	case <-time.After(wait):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (t *transport) noteRetryAfter(header string) {
	var wait time.Duration
	if seconds, err := strconv.ParseUint(header, 10, 32); err == nil {
		wait = time.Duration(seconds) * time.Second
	} else if date, err := http.ParseTime(header); err == nil {
		wait = time.Until(date)
	}
	if wait > 0 {
		t.notBefore.Store(time.Now().Add(min(wait, maxRetryAfter)).UnixNano())
	}
}

// send makes one request. A failure that would only repeat itself is a backoff.PermanentError.
func (t *transport) send(ctx context.Context, text string) (*reply, error) {
	request, err := sparql.GenericCall{Query: text}.GenRequest(t.target())
	if err != nil {
		return nil, backoff.Permanent(withoutURL(err))
	}
	request.Header.Set("User-Agent", userAgent)
	t.authorize(request)

	t.trips.Add(1)
	response, err := t.client.Do(request.WithContext(ctx))
	if err != nil {
		return nil, withoutURL(err)
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK && response.StatusCode != http.StatusPartialContent {
		t.noteRetryAfter(response.Header.Get("Retry-After"))
		return nil, t.failure(response)
	}
	return readReply(response, t.config.MaxReplyBytes)
}

// target returns the address with the parameters that go with every query.
func (t *transport) target() string {
	address := *t.address
	parameters := address.Query()
	if t.config.DefaultGraph != "" {
		parameters.Set("default-graph-uri", t.config.DefaultGraph)
	}
	if t.virtuoso.Load() {
		// The server then gives up before the client does, so a costly query is not taken for an outage.
		parameters.Set("timeout", strconv.FormatInt(max(1000, t.config.Timeout.Milliseconds()/3), 10))
	}
	address.RawQuery = parameters.Encode()
	return address.String()
}

// repostOnSameHost follows a redirect to another path, or from HTTP to HTTPS, with the same request.
// It follows no other, so neither credentials nor questions reach another host.
func repostOnSameHost(next *http.Request, via []*http.Request) (err error) {
	first, from, to := via[0], via[len(via)-1].URL, next.URL
	same := to.Scheme == from.Scheme && to.Host == from.Host
	secured := to.Scheme == "https" && to.Host == from.Host && to.Port() == ""
	if !same && !secured || len(via) > maxRedirects {
		return http.ErrUseLastResponse
	}
	to.RawQuery = first.URL.RawQuery
	next.Method, next.Header, next.ContentLength = first.Method, first.Header.Clone(), first.ContentLength
	next.Body, err = first.GetBody()
	return err
}
