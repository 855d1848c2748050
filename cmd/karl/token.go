package main

import (
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/gofrs/flock"
	"github.com/google/renameio/v2"
)

// adminToken returns --admin-token or the one in the data folder. Where none can be kept, it is one that nobody knows.
func (c serveCmd) adminToken() string {
	if c.AdminToken != "" {
		return c.AdminToken
	}
	path := filepath.Join(c.DataDir, "admin-token")
	token, err := keptToken(path)
	if err != nil {
		logger.Error("the admin page is closed: pass --admin-token", "error", err)
		return rand.Text()
	}
	fmt.Fprintln(os.Stderr, "The token for /admin is in", path)
	return token
}

// keptToken reads the token in a file, after making one if there is none. Replicas that start together get the same.
func keptToken(path string) (string, error) {
	lock := flock.New(path + ".lock")
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), lock.Lock()); err != nil {
		return "", err
	}
	defer lock.Close()
	text, err := os.ReadFile(path)
	if token := strings.TrimSpace(strings.TrimPrefix(string(text), "\uFEFF")); token != "" || err != nil && !errors.Is(err, os.ErrNotExist) {
		return token, err
	}
	token := rand.Text()
	return token, renameio.WriteFile(path, []byte(token+"\n"), 0o600, renameio.WithStaticPermissions(0o600), renameio.WithTempDir(filepath.Dir(path)))
}
