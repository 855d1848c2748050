// Package sparqltest starts real SPARQL servers on loopback for tests. scripts/install-servers.sh installs them.
package sparqltest

import (
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"
)

// Server is a running SPARQL server. It stops when the test that started it ends.
type Server struct {
	URL          string
	DefaultGraph string // the graph that holds the files, or empty for the server's own default
}

// program returns the path of an installed program. Without it the test is skipped, or fails when CI is "true".
func program(t testing.TB, name string) string {
	t.Helper()
	cache := os.Getenv("XDG_CACHE_HOME")
	if cache == "" {
		cache = filepath.Join(os.Getenv("HOME"), ".cache")
	}
	for _, candidate := range []string{filepath.Join(cache, "karl", "bin", name), name} {
		if path, err := exec.LookPath(candidate); err == nil {
			return path
		}
	}
	stop := t.Skipf
	if os.Getenv("CI") == "true" {
		stop = t.Fatalf
	}
	stop("%s is not installed: run scripts/install-servers.sh", name)
	return ""
}

// freeAddress returns a loopback address that nothing listens on until release is called.
func freeAddress(t testing.TB) (address string, release func() error) {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	return listener.Addr().String(), listener.Close
}

// serve starts a server in dir and waits until url answers.
func serve(t testing.TB, dir, url, path string, args ...string) {
	t.Helper()
	log, err := os.Create(filepath.Join(dir, "output.log"))
	if err != nil {
		t.Fatal(err)
	}
	defer log.Close()
	cmd := exec.CommandContext(t.Context(), path, args...)
	cmd.Dir, cmd.Stdout, cmd.Stderr = dir, log, log
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	exited := make(chan struct{})
	go func() {
		_ = cmd.Wait() // it ends by being killed
		close(exited)
	}()
	t.Cleanup(func() { <-exited })

	client := http.Client{Timeout: 5 * time.Second}
	deadline := time.After(2 * time.Minute)
	for {
		if reply, err := client.Get(url + "?query=ASK%7B%7D"); err == nil {
			reply.Body.Close()
			if reply.StatusCode == http.StatusOK {
				return
			}
		}
		select {
		case <-time.After(50 * time.Millisecond):
			continue
		case <-exited:
		case <-deadline:
		}
		output, _ := os.ReadFile(log.Name())
		t.Fatalf("%s did not start:\n%s", path, output)
	}
}

// run runs a program to its end and returns what it printed.
func run(t testing.TB, path string, args ...string) string {
	t.Helper()
	output, err := exec.CommandContext(t.Context(), path, args...).CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v\n%s", path, err, output)
	}
	return string(output)
}
