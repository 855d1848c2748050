package sparqltest

import (
	"context"
	"os"
	"slices"
)

// OxigraphStore is the folder of an Oxigraph database.
type OxigraphStore string

// Load adds RDF files, all at once.
func (s OxigraphStore) Load(ctx context.Context, files []string, flags ...string) error {
	if len(files) == 0 {
		return nil
	}
	args := slices.Concat([]string{"load", "--location", string(s)}, flags, []string{"--file"}, files)
	return run(command(ctx, "oxigraph", args...), "Error")
}

// Optimize compacts the database, which makes queries quicker.
func (s OxigraphStore) Optimize(ctx context.Context) error {
	return run(command(ctx, "oxigraph", "optimize", "--location", string(s)), "Error")
}

// Serve starts a server on the database.
func (s OxigraphStore) Serve(ctx context.Context) (server Server, err error) {
	addresses, err := freeAddresses(1)
	if err != nil {
		return server, err
	}
	server.URL = "http://" + addresses[0] + "/query"
	cmd := command(ctx, "oxigraph", "serve", "--location", string(s), "--bind", addresses[0])
	server.Stop, err = start(cmd, server.URL+emptyQuery, os.Kill)
	return server, err
}
