package sparqltest

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

const virtuosoSettings = `[Database]
DatabaseFile = virtuoso.db
ErrorLogFile = virtuoso.log
TransactionFile = virtuoso.trx
[Parameters]
ServerPort = %s
DisableUnixSocket = 1
DirsAllowed = %s
NumberOfBuffers = 10000
CaseMode = 2
[HTTPServer]
ServerPort = %s
ServerThreads = 10
[SPARQL]
ResultSetMaxRows = 10000
`

// Virtuoso starts DBpedia's own server, set up as DBpedia's is: the given RDF files are in the graph
// http://dbpedia.org, labels have a text index, and replies are cut at 10,000 rows.
func Virtuoso(t testing.TB, files ...string) Server {
	t.Helper()
	virtuoso, isql := program(t, "virtuoso-t"), program(t, "isql-vt")
	dir := t.TempDir()
	sqlAddress, releaseSQL := freeAddress(t)
	httpAddress, releaseHTTP := freeAddress(t)
	server := Server{URL: "http://" + httpAddress + "/sparql", DefaultGraph: "http://dbpedia.org"}

	write(t, filepath.Join(dir, "virtuoso.ini"), fmt.Appendf(nil, virtuosoSettings, sqlAddress, dir, httpAddress))
	script := "DB.DBA.RDF_OBJ_FT_RULE_ADD(null, 'http://www.w3.org/2000/01/rdf-schema#label', 'labels');"
	for i, file := range files {
		content, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		copied := filepath.Join(dir, fmt.Sprint("data", i, filepath.Ext(file)))
		write(t, copied, content)
		script += fmt.Sprintf("ld_add('%s', '%s');", copied, server.DefaultGraph)
	}
	script += "rdf_loader_run(); DB.DBA.VT_INC_INDEX_DB_DBA_RDF_OBJ();" +
		"SELECT concat('*** ', 'Error ', ll_error) FROM DB.DBA.load_list WHERE ll_error IS NOT NULL;"

	_, _ = releaseSQL(), releaseHTTP()
	serve(t, dir, server.URL, virtuoso, "-f", "-c", "virtuoso.ini")
	if output := run(t, isql, sqlAddress, "dba", "dba", "exec="+script); strings.Contains(output, "*** Error") {
		t.Fatalf("Virtuoso did not load %v:\n%s", files, output)
	}
	return server
}

func write(t testing.TB, path string, content []byte) {
	t.Helper()
	if err := os.WriteFile(path, content, 0o600); err != nil {
		t.Fatal(err)
	}
}
