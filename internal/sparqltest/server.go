// Package sparqltest starts real SPARQL servers on loopback, for tests and benchmarks. scripts/install-servers.sh
// installs them.
package sparqltest

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"testing"
)

// Server is a running SPARQL server. One that a test has started stops when that test ends.
type Server struct {
	URL          string
	DefaultGraph string // the graph that holds the files, or empty for the server's own default
	Stop         func()
}

const emptyQuery = "?query=ASK%7B%7D"

// Oxigraph starts a strictly standard server, without text search, that holds the given RDF files.
func Oxigraph(t testing.TB, files ...string) Server {
	t.Helper()
	store := OxigraphStore(t.TempDir())
	check(t, store.Load(t.Context(), files))
	server, err := store.Serve(t.Context())
	check(t, err)
	t.Cleanup(server.Stop)
	return server
}

// Virtuoso starts DBpedia's own server, set up as DBpedia's is: the given RDF files are in the graph
// http://dbpedia.org, labels have a text index, and replies are cut at 10,000 rows.
func Virtuoso(t testing.TB, files ...string) Server {
	t.Helper()
	server, err := StartVirtuoso(t.Context(), t.TempDir(), 10_000, files)
	check(t, err)
	t.Cleanup(server.Stop)
	check(t, server.Load(t.Context(), 1))
	check(t, server.IndexLabels(t.Context()))
	return server.Server
}

// check ends a test that has met an error. A missing server only skips it, unless CI is "true".
func check(t testing.TB, err error) {
	t.Helper()
	if errors.Is(err, errNotInstalled) && os.Getenv("CI") != "true" {
		t.Skip(err)
	}
	if err != nil {
		t.Fatal(err)
	}
}

// run runs a tool to its end. The servers' tools exit with 0 after some failures, and only print a word of complaint.
func run(cmd *exec.Cmd, complaint string) error {
	output, err := cmd.CombinedOutput()
	if err == nil && strings.Contains(string(output), complaint) {
		err = errors.New("it reported an error")
	}
	if err != nil {
		return fmt.Errorf("%s: %w\n%s", cmd, err, output)
	}
	return nil
}
