package sparqltest

import (
	"path/filepath"
	"strings"
	"testing"
)

// Oxigraph starts a strictly standard server, without text search, that holds the given RDF files.
func Oxigraph(t testing.TB, files ...string) Server {
	t.Helper()
	oxigraph := program(t, "oxigraph")
	dir := t.TempDir()
	store := filepath.Join(dir, "store")
	for _, file := range files {
		if output := run(t, oxigraph, "load", "--location", store, "--file", file); strings.Contains(output, "Error") {
			t.Fatalf("Oxigraph did not load %s:\n%s", file, output)
		}
	}
	address, release := freeAddress(t)
	_ = release()
	url := "http://" + address + "/query"
	serve(t, dir, url, oxigraph, "serve", "--location", store, "--bind", address)
	return Server{URL: url}
}
