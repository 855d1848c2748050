package endpoint

import (
	"encoding/base64"
	"errors"
	"net/http"
	"net/url"
	"strings"
)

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

func publicAddress(u *url.URL) string { return u.Scheme + "://" + u.Host + u.EscapedPath() }
