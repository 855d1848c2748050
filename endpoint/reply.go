package endpoint

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strconv"

	"github.com/cenkalti/backoff/v5"
	"github.com/knakk/sparql"

	"karl/graph"
	"karl/query"
)

// reply is a server's result.
type reply struct {
	rows []row
	yes  bool // the answer to an ASK
	cut  bool // the server's row limit was reached: the rows are right, and there may be more
	// interrupted says that the server ran out of time: rows are missing, and counts and order are wrong.
	interrupted bool
}

// row is one solution. An unbound variable has the zero term.
type row map[string]query.Term

func (r row) int(variable string) int {
	n, _ := strconv.Atoi(r[variable].Value)
	return n
}

var errNotResults = errors.New("the reply is not SPARQL results in JSON")

func readReply(response *http.Response, maxBytes int64) (*reply, error) {
	body, err := io.ReadAll(io.LimitReader(response.Body, maxBytes+1))
	if err != nil {
		return nil, fmt.Errorf("the reply was cut off: %w", err)
	}
	if int64(len(body)) > maxBytes {
		return nil, backoff.Permanent(fmt.Errorf("%w: the reply has more than %d bytes", graph.ErrTooCostly, maxBytes))
	}
	results, err := sparql.ParseJSON(bytes.NewReader(body))
	if err != nil || results.Results.Bindings == nil && !hasBoolean(body) {
		return nil, errNotResults
	}

	r := &reply{yes: results.Boolean, cut: response.Header.Get("X-SPARQL-MaxRows") != ""}
	r.interrupted = response.Header.Get("X-SQL-State") == "S1TAT" ||
		response.StatusCode == http.StatusPartialContent && !r.cut
	// Results.Solutions would drop the terms that knakk/rdf finds invalid, and DBpedia has such IRIs.
	for _, bindings := range results.Results.Bindings {
		solution := make(row, len(bindings))
		for variable, b := range bindings {
			switch b.Type {
			case "uri", "bnode", "literal", "typed-literal":
				solution[variable] = spellBoolean(query.FromJSON(b.Type, b.Value, b.DataType, b.Lang))
			default:
				return nil, errNotResults
			}
		}
		r.rows = append(r.rows, solution)
	}
	if len(r.rows) == 1 && r.rows[0].int("__ASK_RETVAL") == 1 { // Virtuoso 7.2.5 answers ASK with a table
		r.yes = true
	}
	return r, nil
}

// hasBoolean tells "no" from JSON that is no result at all.
func hasBoolean(body []byte) bool {
	var ask struct{ Boolean *bool }
	return json.Unmarshal(body, &ask) == nil && ask.Boolean != nil
}

// spellBoolean gives true and false for the 1 and 0 that Virtuoso writes, and any other term as it is.
func spellBoolean(t query.Term) query.Term {
	if t.Datatype == query.XSD+"boolean" {
		if truth, err := strconv.ParseBool(t.Value); err == nil {
			return query.Boolean(truth)
		}
	}
	return t
}
