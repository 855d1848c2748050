package endpoint

import (
	"context"
	_ "embed"
	"fmt"
	"regexp"
	"strings"

	"github.com/knakk/sparql"

	"karl/graph"
	"karl/query"
)

//go:embed queries.rq
var templates string

var bank = sparql.LoadBank(strings.NewReader(templates))

// args fill a template. They are numbers, flags, and values that package query prints, never raw text.
type args map[string]any

// terms prints as a list for VALUES, or with Commas for IN.
type terms []query.Term

func (ts terms) String() string { return ts.join(" ") }

// Commas is for the templates.
func (ts terms) Commas() string { return ts.join(", ") }

func (ts terms) join(separator string) string {
	printed := make([]string, len(ts))
	for i, t := range ts {
		printed[i] = t.String()
	}
	return strings.Join(printed, separator)
}

func iris(list ...string) terms {
	ts := make(terms, len(list))
	for i, iri := range list {
		ts[i] = query.IRI(iri)
	}
	return ts
}

func text(s string) query.Term { return query.Literal(s, "") }

// clutter lists the relations that are not Answerable and that most triples of DBpedia use. Servers skip them in
// their indexes; the rarer ones are dropped from the replies.
var clutter = iris(
	query.Type, query.Label, graph.Redirects, query.DBO+"wikiPageWikiLink", query.DBO+"wikiPageExternalLink",
	query.DBO+"abstract", query.RDFS+"comment", query.OWL+"sameAs", query.DBP+"wikiPageUsesTemplate",
)

// bookkeeping is a regular expression for the IRIs that are not Answerable.
var bookkeeping = func() query.Term {
	prefixes := make([]string, len(graph.Bookkeeping))
	for i, prefix := range graph.Bookkeeping {
		prefixes[i] = regexp.QuoteMeta(prefix)
	}
	return text("^(" + strings.Join(prefixes, "|") + ")")
}()

const prologue = "PREFIX rdf: <" + query.RDF + "> PREFIX rdfs: <" + query.RDFS + "> PREFIX owl: <" + query.OWL +
	"> PREFIX dbo: <" + query.DBO + ">\n"

// ask runs a query of the bank. A reply that the server interrupted is an error.
func (t *transport) ask(ctx context.Context, tag string, a args) (*reply, error) {
	a["Clutter"], a["Bookkeeping"] = clutter, bookkeeping
	body, err := bank.Prepare(tag, a)
	if err != nil {
		return nil, err
	}
	r, err := t.query(ctx, prologue+body)
	if err == nil && r.interrupted {
		return nil, errInterrupted
	}
	return r, err
}

var errInterrupted = fmt.Errorf("%w: the endpoint ran out of time", graph.ErrTooCostly)
