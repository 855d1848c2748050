package endpoint_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"karl/endpoint"
	"karl/graph"
	"karl/internal/sparqltest"
	"karl/kb"
	"karl/query"
)

const (
	ex       = "http://example.org/"
	entities = 24
)

func name(kind string, n int) query.Term { return query.IRI(fmt.Sprint(ex, kind, n)) }

var (
	size  = query.IRI(ex + "size")
	price = query.IRI(ex + "price")
	born  = query.IRI(ex + "born")
	tag   = query.IRI(ex + "tag")
	tags  = []query.Term{query.Literal("red", ""), query.Tagged("grün \"x\"", "en"), query.Literal("a\\b", "")}
)

// generatedGraph has links, relations that are only declared, classes whose members are not typed with the superclasses,
// and values that differ from one entity to the next, so that an order has no ties.
func generatedGraph() string {
	random := rand.New(rand.NewPCG(1, 2))
	var out strings.Builder
	add := func(s, p, o query.Term) { fmt.Fprintln(&out, s, p, o, ".") }
	for class, parent := range []int{1: 0, 2: 0, 3: 1} {
		if class > 0 {
			add(name("Class", class), query.IRI(query.SubClassOf), name("Class", parent))
		}
	}
	for i, declared := range []string{query.XSD + "string", query.RDFS + "Literal", query.XSD + "double", query.XSD + "gMonthDay"} {
		add(name("unused", i), query.IRI(query.Type), query.IRI(query.OWL+"DatatypeProperty"))
		add(name("unused", i), query.IRI(query.RDFS+"range"), query.IRI(declared))
	}
	for i, rank := range random.Perm(entities) {
		e := name("e", i)
		for range random.IntN(6) {
			add(e, name("link", random.IntN(3)), name("e", random.IntN(entities)))
		}
		for range random.IntN(3) {
			add(e, query.IRI(query.Type), name("Class", random.IntN(5)))
		}
		if i%5 > 0 {
			add(e, query.IRI(query.Label), query.Tagged(fmt.Sprint("Thing Ñ", i), "en"))
			add(e, size, query.Literal(fmt.Sprint(rank*7), query.XSD+"integer"))
			add(e, tag, tags[random.IntN(len(tags))])
		}
		if i%4 > 0 {
			add(e, price, query.Literal(fmt.Sprintf("%d.5E1", rank), "http://dbpedia.org/datatype/usDollar"))
			add(e, born, []query.Term{
				query.Literal(fmt.Sprint(1900+rank*7, "-03-04"), query.XSD+"date"), query.Literal(fmt.Sprint(1900+rank*7), query.XSD+"gYear"),
			}[i%2])
		}
	}
	return out.String()
}

// graphs returns the local KB and a client of each server, all holding the same triples.
func graphs(t *testing.T, file, triples string) (local graph.Graph, remote map[string]*endpoint.Client) {
	t.Helper()
	path := filepath.Join(t.TempDir(), file)
	if err := os.WriteFile(path, []byte(triples), 0o600); err != nil {
		t.Fatal(err)
	}
	remote = map[string]*endpoint.Client{}
	for name, server := range map[string]sparqltest.Server{
		"Virtuoso": sparqltest.Virtuoso(t, path), "Oxigraph": sparqltest.Oxigraph(t, path),
	} {
		remote[name] = must(endpoint.New(endpoint.Config{URL: server.URL, DefaultGraph: server.DefaultGraph, NoCache: true}))(t)
	}
	index := must(kb.Load(t.Context(), []string{path}, t.TempDir(), kb.Options{}))(t)
	t.Cleanup(func() { index.Close() })
	return index, remote
}

var x, y, v = query.Var("x"), query.Var("i"), query.Var("p") // two share their names with the templates' variables

func drawName(t *rapid.T, kind string, n int) query.Term {
	return name(kind, rapid.IntRange(0, n-1).Draw(t, kind))
}

func drawLink(t *rapid.T, a, b query.Term) query.Pattern {
	if rapid.Bool().Draw(t, "inverse") {
		a, b = b, a
	}
	return query.Pattern{S: a, P: drawName(t, "link", 3), O: b}
}

func drawReading(t *rapid.T, variable query.Term) (query.Pattern, query.Operand) {
	i := rapid.IntRange(0, 3).Draw(t, "reading")
	return query.Pattern{S: x, P: []query.Term{size, size, price, born}[i], O: variable},
		query.Operand{Term: variable, As: []query.Func{query.Itself, query.Number, query.Number, query.Year}[i]}
}

// drawGroup returns a group that binds x.
func drawGroup(t *rapid.T) query.Group {
	var g query.Group
	toEntity := func() query.Group {
		return query.Group{Patterns: []query.Pattern{drawLink(t, x, drawName(t, "e", entities))}}
	}
	typed := func() query.Pattern {
		return query.Pattern{S: x, P: query.IRI(query.Type), O: drawName(t, "Class", 5), Subclasses: rapid.Bool().Draw(t, "subclasses")}
	}
	switch rapid.IntRange(0, 5).Draw(t, "start") {
	case 0:
		g = toEntity()
	case 1:
		g.Patterns = []query.Pattern{drawLink(t, y, drawName(t, "e", entities)), drawLink(t, x, y)}
	case 2:
		g.Patterns = []query.Pattern{typed()}
	case 3:
		g.Unions = [][]query.Group{{toEntity(), toEntity()}}
	case 4:
		g.Values = []query.Values{{Var: x, Terms: []query.Term{drawName(t, "e", entities), drawName(t, "e", entities)}}}
		g.Patterns = []query.Pattern{drawLink(t, x, y)}
	case 5:
		g.Patterns = []query.Pattern{{S: x, P: tag, O: rapid.SampledFrom(tags).Draw(t, "tag")}}
	}
	switch rapid.IntRange(0, 4).Draw(t, "condition") {
	case 1:
		g.Patterns = append(g.Patterns, typed())
	case 2:
		g.NotExists = []query.Group{{Patterns: []query.Pattern{drawLink(t, x, query.Var("other"))}}}
	case 3:
		pattern, operand := drawReading(t, v)
		bound := rapid.IntRange(0, 170).Draw(t, "bound")
		if operand.As == query.Year {
			bound += 1900
		}
		g.Patterns = append(g.Patterns, pattern)
		g.Filters = []query.Expr{query.Compare{
			Left: operand, Op: rapid.SampledFrom([]query.Op{query.Lt, query.Ge, query.Ne}).Draw(t, "op"),
			Right: query.Operand{Term: query.Literal(fmt.Sprint(bound), query.XSD+"integer")},
		}}
	}
	return g
}

func drawQuery(t *rapid.T) *query.Query {
	q := &query.Query{Target: x, Where: drawGroup(t)}
	value := query.Var("value")
	switch rapid.IntRange(0, 6).Draw(t, "shape") {
	case 1:
		q.Form = query.Count
	case 2:
		q.Form, q.Target = query.Ask, query.Term{}
	case 3:
		pattern, operand := drawReading(t, value)
		q.Where.Patterns = append(q.Where.Patterns, pattern)
		q.Order = &query.Order{By: operand, Descending: rapid.Bool().Draw(t, "descending")}
		q.Limit, q.Offset = rapid.IntRange(1, 3).Draw(t, "limit"), rapid.IntRange(0, 1).Draw(t, "offset")
	case 4:
		q.Where.Patterns = append(q.Where.Patterns, drawLink(t, x, value))
		q.Having = &query.Having{Counted: value, Op: query.Ge, N: rapid.IntRange(1, 2).Draw(t, "n")}
		q.Form = rapid.SampledFrom([]query.Form{query.Select, query.Count}).Draw(t, "form")
	case 5:
		relation := rapid.SampledFrom([]query.Term{size, price, born, tag}).Draw(t, "relation")
		q.Where.Patterns, q.Target = append(q.Where.Patterns, query.Pattern{S: x, P: relation, O: value}), value
	}
	return q
}

func drawProbe(t *rapid.T) graph.Probe {
	constant := func() query.Term {
		if rapid.IntRange(0, 4).Draw(t, "literal") == 4 {
			return rapid.SampledFrom(tags).Draw(t, "tag")
		}
		return drawName(t, "e", entities)
	}
	p := graph.Probe{Focus: constant()}
	if rapid.IntRange(0, 2).Draw(t, "open") > 0 {
		p.Focus, p.Where = x, drawGroup(t)
	}
	if rapid.IntRange(0, 3).Draw(t, "paired") == 3 {
		p.Other = constant()
	}
	return p
}

func describeResult(q *query.Query, result *graph.Result) []string {
	var lines []string
	for _, value := range result.Values {
		if value.Term.Kind == query.KindLiteral {
			value.Label = ""
		}
		lines = append(lines, spell(value.Term)+" "+value.Label)
	}
	if q.Order == nil {
		slices.Sort(lines)
	}
	return append(lines, fmt.Sprint("partial ", result.Partial))
}

func describeProfile(p graph.Profile) []string {
	lines := []string{fmt.Sprint("size ", p.Size, " typed ", p.Typed, " sampled ", p.Sampled)}
	for _, e := range p.Edges {
		lines = append(lines, fmt.Sprint(e))
	}
	for _, c := range p.Classes {
		lines = append(lines, fmt.Sprint(c))
	}
	slices.Sort(lines)
	return lines
}

func TestServersAgreeWithTheLocalKB(t *testing.T) {
	local, remote := graphs(t, "generated.nt", generatedGraph())
	ctx := t.Context()
	for server, client := range remote {
		t.Run(server+"/queries", rapid.MakeCheck(func(t *rapid.T) {
			q := drawQuery(t)
			want := must(local.Run(ctx, q))(t)
			got, err := client.Run(ctx, q)
			if err != nil {
				t.Fatalf("%s\n%v", q, err)
			}
			if diff := cmp.Diff(describeResult(q, want), describeResult(q, got)); diff != "" {
				t.Fatalf("%s\n-local +remote:\n%s", q, diff)
			}
		}))
		t.Run(server+"/probes", rapid.MakeCheck(func(t *rapid.T) {
			probes := rapid.SliceOfN(rapid.Custom(drawProbe), 1, 3).Draw(t, "probes")
			want := must(local.Relations(ctx, probes))(t)
			got, err := client.Relations(ctx, probes)
			if err != nil {
				t.Fatalf("%v\n%v", probes, err)
			}
			for i, probe := range probes {
				if diff := cmp.Diff(describeProfile(want[i]), describeProfile(got[i])); diff != "" {
					t.Fatalf("%v of %v\n-local +remote:\n%s", probe, probes, diff)
				}
			}
		}))
		t.Run(server+"/schema", func(t *testing.T) {
			want, got := must(local.Schema(ctx))(t), must(client.Schema(ctx))(t)
			if diff := cmp.Diff(want.Relations, got.Relations); diff != "" {
				t.Errorf("-local +remote:\n%s", diff)
			}
			shapes := func(classes []graph.Class) map[string]graph.Class {
				byIRI := map[string]graph.Class{}
				for _, class := range classes {
					class.Count = 0 // the endpoint counts a member of two subclasses twice
					byIRI[class.IRI] = class
				}
				return byIRI
			}
			if diff := cmp.Diff(shapes(want.Classes), shapes(got.Classes)); diff != "" {
				t.Errorf("-local +remote:\n%s", diff)
			}
		})
	}
}
