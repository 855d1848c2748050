package endpoint

import (
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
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

func (t *transport) authorize(request *http.Request) {
	if c := t.config; c.Token != "" {
		request.Header.Set("Authorization", "Bearer "+c.Token)
	} else if c.User+c.Password != "" {
		request.SetBasicAuth(c.User, c.Password)
	}
}

// redact removes the credentials from a text, in case a server has echoed them.
func (t *transport) redact(text string) string {
	c := t.config
	secrets := []string{c.Token, c.Password}
	if c.User+c.Password != "" {
		secrets = []string{base64.StdEncoding.EncodeToString([]byte(c.User + ":" + c.Password)), c.Password}
	}
	for _, values := range t.address.Query() {
		for _, value := range values {
			if len(value) >= 8 { // long enough to be a key
				secrets = append(secrets, value, url.QueryEscape(value))
			}
		}
	}
	for _, secret := range secrets {
		if secret != "" {
			text = strings.ReplaceAll(text, secret, "[hidden]")
		}
	}
	return text
}

// withoutURL drops the address that net/http puts in its errors, since its parameters may hold a key.
func withoutURL(err error) error {
	if e, ok := errors.AsType[*url.Error](err); ok {
		return e.Err
	}
	return err
}
