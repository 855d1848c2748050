package sparqltest

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/sync/errgroup"
)

const virtuosoSettings = `[Database]
DatabaseFile = virtuoso.db
ErrorLogFile = virtuoso.log
TransactionFile = virtuoso.trx
[Parameters]
ServerPort = %s
DisableUnixSocket = 1
DirsAllowed = %s
NumberOfBuffers = %d
CaseMode = 2
[HTTPServer]
ServerPort = %s
ServerThreads = 10
[SPARQL]
ResultSetMaxRows = 10000
`

// VirtuosoServer is a running Virtuoso, with a list of files to load.
type VirtuosoServer struct {
	Server
	sqlAddress string
	files      []string
}

// StartVirtuoso starts an empty server in dir, with so many buffers of 8 KB, that may read the given RDF files.
func StartVirtuoso(ctx context.Context, dir string, buffers int, files []string) (v VirtuosoServer, err error) {
	addresses, err := freeAddresses(2)
	if err != nil {
		return v, err
	}
	v.sqlAddress, v.URL, v.DefaultGraph = addresses[0], "http://"+addresses[1]+"/sparql", "http://dbpedia.org"
	folders := []string{dir}
	for _, file := range files {
		if file, err = filepath.Abs(file); err != nil {
			return v, err
		}
		v.files, folders = append(v.files, file), append(folders, filepath.Dir(file))
	}
	settings := fmt.Appendf(nil, virtuosoSettings, v.sqlAddress, strings.Join(folders, ", "), buffers, addresses[1])
	if err := os.WriteFile(filepath.Join(dir, "virtuoso.ini"), settings, 0o600); err != nil {
		return v, err
	}
	cmd := command(ctx, "virtuoso-t", "-f", "-c", "virtuoso.ini")
	cmd.Dir = dir
	v.Stop, err = start(cmd, v.URL+emptyQuery, os.Kill)
	return v, err
}

// Load loads the files, so many at a time.
func (v VirtuosoServer) Load(ctx context.Context, loaders int) error {
	var script strings.Builder
	for _, file := range v.files {
		fmt.Fprintf(&script, "ld_add('%s', '%s');", strings.ReplaceAll(file, "'", "''"), v.DefaultGraph)
	}
	if err := v.SQL(ctx, script.String()); err != nil {
		return err
	}
	var group errgroup.Group
	for range loaders {
		group.Go(func() error { return v.SQL(ctx, "rdf_loader_run();") })
	}
	if err := group.Wait(); err != nil {
		return err
	}
	return v.SQL(ctx, "SELECT concat('*** ', 'Error ', ll_error) FROM DB.DBA.load_list WHERE ll_error IS NOT NULL;")
}

// IndexLabels makes the text index of the labels that have been loaded.
func (v VirtuosoServer) IndexLabels(ctx context.Context) error {
	return v.SQL(ctx, "DB.DBA.RDF_OBJ_FT_RULE_ADD(null, 'http://www.w3.org/2000/01/rdf-schema#label', 'labels');"+
		"DB.DBA.VT_INC_INDEX_DB_DBA_RDF_OBJ();")
}

// SQL runs statements as the administrator of a new database.
func (v VirtuosoServer) SQL(ctx context.Context, script string) error {
	return run(command(ctx, "isql-vt", v.sqlAddress, "dba", "dba", "exec="+script), "*** Error")
}
