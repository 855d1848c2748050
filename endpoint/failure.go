package endpoint

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"regexp"
	"strings"

	"github.com/cenkalti/backoff/v5"

	"karl/graph"
)

// errRefused says that the server is up and does not accept a query.
var errRefused = errors.New("the endpoint refused the query")

// costly matches what servers say when they give up on a query.
var costly = regexp.MustCompile(`(?i)S1T00|S1TAT|time[d ]*out|estimated execution time|memory`)

// failure explains a response that holds no results.
func (t *transport) failure(response *http.Response) error {
	status := response.StatusCode
	plain := fmt.Errorf("status %d %s", status, http.StatusText(status))
	start, _ := io.ReadAll(io.LimitReader(response.Body, 4096)) // the status says enough if the body is cut
	message, _, _ := strings.Cut(strings.TrimSpace(t.redact(string(start))), "\n")
	fromServer := !strings.HasPrefix(message, "<") // a page comes from a proxy, or from no endpoint at all

	switch {
	case status == http.StatusInternalServerError && fromServer && costly.MatchString(message):
		return backoff.Permanent(fmt.Errorf("%w: %.200q", graph.ErrTooCostly, message))
	case status == http.StatusRequestEntityTooLarge:
		return backoff.Permanent(fmt.Errorf("%w: %w", graph.ErrTooCostly, plain))
	case status == http.StatusBadRequest && fromServer,
		status == http.StatusInternalServerError && strings.HasPrefix(message, "Virtuoso "):
		return backoff.Permanent(fmt.Errorf("%w: %.200q", errRefused, message))
	case status == http.StatusTooManyRequests, status == http.StatusRequestTimeout, status >= 500:
		return plain
	case status == http.StatusUnauthorized, status == http.StatusForbidden:
		return backoff.Permanent(fmt.Errorf("%w: check the credentials", plain))
	}
	if location, err := response.Location(); err == nil {
		plain = fmt.Errorf("it redirects to %s: give that address if you trust it", publicAddress(location))
	}
	return backoff.Permanent(plain)
}
