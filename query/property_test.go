package query_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"karl/query"
)

var (
	// hostile draws text made of the pieces that could end a term early.
	hostile = rapid.Map(rapid.SliceOfN(rapid.OneOf(rapid.StringN(1, 2, -1), rapid.SampledFrom([]string{
		`"`, `'`, `\`, `>`, `<`, ` `, "\n", "\r", `}`, `#`, `.`, `u0022`, `\u003E`, `\U00000022`, `?_`, `xsd:a`, `%s`, "\x00",
	})), 0, 6), func(pieces []string) string { return strings.Join(pieces, "") })

	variables = rapid.Map(rapid.SampledFrom([]string{"x", "y", "z", "count", "_"}), query.Var)
	iris      = rapid.Map(rapid.StringMatching(`http://dbpedia\.org/(resource|ontology)/(Category:)?[a-cé0-9_.,()'%-]{0,4}`), query.IRI)
	constants = rapid.OneOf(iris,
		rapid.Map(hostile, func(s string) query.Term { return query.Tagged(s, "en-GB") }),
		rapid.Custom(func(t *rapid.T) query.Term {
			datatype := rapid.SampledFrom([]string{"string", "integer", "decimal", "double", "date"}).Draw(t, "datatype")
			return query.Literal(rapid.OneOf(hostile, rapid.StringMatching(`-?[0-9]{0,2}\.?[0-9]?`)).Draw(t, "lexical"), query.XSD+datatype)
		}))
	terms = rapid.OneOf(variables, constants)
	ops   = rapid.SampledFrom([]query.Op{query.Eq, query.Ne, query.Lt, query.Le, query.Gt, query.Ge})
	funcs = rapid.SampledFrom([]query.Func{query.Itself, query.Text, query.Number, query.Year})
)

// some draws between least and most items. None is nil, as the parser has it.
func some[T any](t *rapid.T, least, most int, draw func() T) (items []T) {
	for range rapid.IntRange(least, most).Draw(t, "n") {
		items = append(items, draw())
	}
	return items
}

func drawExpr(t *rapid.T, depth int) query.Expr {
	inner := func() query.Expr { return drawExpr(t, depth-1) }
	switch rapid.IntRange(0, 2*min(depth, 1)).Draw(t, "kind") {
	case 1:
		return query.And(some(t, 2, 3, inner))
	case 2:
		return query.Or(some(t, 2, 3, inner))
	}
	operand := func() query.Operand { return query.Operand{Term: terms.Draw(t, "term"), As: funcs.Draw(t, "as")} }
	return query.Compare{Left: operand(), Op: ops.Draw(t, "op"), Right: operand()}
}

func drawGroup(t *rapid.T, depth int) query.Group {
	inner := func() query.Group { return drawGroup(t, depth-1) }
	return query.Group{
		Values: some(t, 0, 1, func() query.Values {
			return query.Values{Var: variables.Draw(t, "var"), Terms: some(t, 0, 2, func() query.Term { return constants.Draw(t, "value") })}
		}),
		Patterns: some(t, 0, 3, func() query.Pattern {
			p := rapid.OneOf(variables, iris, rapid.Just(query.IRI(query.Type))).Draw(t, "p")
			return query.Pattern{S: terms.Draw(t, "s"), P: p, O: terms.Draw(t, "o"), Subclasses: p.Value == query.Type && rapid.Bool().Draw(t, "path")}
		}),
		Unions:    some(t, 0, depth, func() []query.Group { return some(t, 2, 3, inner) }),
		Filters:   some(t, 0, 2, func() query.Expr { return drawExpr(t, depth) }),
		NotExists: some(t, 0, depth, inner),
	}
}

func drawQuery(t *rapid.T) *query.Query {
	q := &query.Query{Form: rapid.SampledFrom([]query.Form{query.Select, query.Count, query.Ask}).Draw(t, "form"), Where: drawGroup(t, 1)}
	if q.Form == query.Ask {
		return q
	}
	q.Target = variables.Draw(t, "target")
	q.Where.Patterns = append(q.Where.Patterns, query.Pattern{S: q.Target, P: iris.Draw(t, "p"), O: terms.Draw(t, "o")})
	if rapid.Bool().Draw(t, "having") {
		q.Having = &query.Having{Counted: variables.Draw(t, "counted"), Op: ops.Draw(t, "op"), N: rapid.IntRange(0, 9).Draw(t, "n")}
	}
	if q.Form == query.Select {
		by := query.Operand{Term: variables.Draw(t, "by"), As: funcs.Draw(t, "as")}
		q.Order = rapid.SampledFrom([]*query.Order{
			nil, {By: by}, {By: by, Descending: true}, {By: query.Operand{Term: by.Term}, Count: true},
		}).Draw(t, "order")
		q.Limit, q.Offset = rapid.IntRange(0, 2).Draw(t, "limit"), rapid.IntRange(0, 2).Draw(t, "offset")
	}
	return q
}

func TestPrintedQueriesReadBack(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		q := drawQuery(t)
		got, err := query.Parse(q.String())
		if diff := cmp.Diff(q, got); diff != "" {
			t.Fatalf("%s\n%v\n%s", q, err, diff)
		}
	})
}

func TestNoTermLeavesItsPlace(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := hostile.Draw(t, "text") + rapid.SampledFrom([]string{"", "\xff"}).Draw(t, "end")
		for _, term := range []query.Term{
			query.Var(text), query.IRI(text), query.Literal(text, ""), query.Literal("a", text), query.Tagged("a", text),
			{Kind: query.KindBlank, Value: text},
		} {
			spelled := term.String()
			q, err := query.Parse("ASK { ?s ?p " + spelled + " . ?s ?p ?o }")
			if err != nil || len(q.Where.Patterns) != 2 || strings.Contains(spelled, `\u0022`) || strings.Contains(spelled, `\u003E`) {
				t.Fatalf("%s: %v", spelled, err)
			}
		}
	})
}

func TestEqualIgnoresNamesAndOrder(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		q := drawQuery(t)
		other := q.Map(func(term query.Term) query.Term {
			if term.IsVar() {
				term.Value += "2"
			}
			return term
		})
		slices.Reverse(other.Where.Patterns)
		slices.Reverse(other.Where.Filters)
		for _, branches := range other.Where.Unions {
			slices.Reverse(branches)
		}
		if !query.Equal(q, other) {
			t.Fatalf("%s\ndiffers from\n%s", q, other)
		}
	})
}

func TestEqualTellsQueriesApart(t *testing.T) {
	queries := []*query.Query{nil}
	for _, text := range []string{
		`SELECT ?x { ?x <p> ?y . ?y <p> ?z }`, `SELECT ?y { ?x <p> ?y . ?y <p> ?z }`, `SELECT ?x { ?x <p> ?y . ?z <p> ?y }`,
		`SELECT ?x { ?x <p> ?y . ?y <p> ?x }`, `SELECT COUNT(?x) { ?x <p> ?y . ?y <p> ?z }`,
		`SELECT ?x { ?x <p> ?y FILTER NOT EXISTS { ?y <p> ?z } }`, `SELECT ?x { ?x a ?y }`, `SELECT ?x { ?x a/rdfs:subClassOf* ?y }`,
		`SELECT ?x { ?x a ?y } ORDER BY ?y`, `SELECT ?x { ?x a ?y } ORDER BY DESC(?y)`, `SELECT ?x { ?x a ?y } LIMIT 1`,
		`SELECT ?x { ?x a ?y FILTER(?y > 1) }`, `SELECT ?x { ?x a ?y FILTER(YEAR(?y) > 1) }`, `SELECT ?x { ?x a ?y FILTER(?y > "1") }`,
	} {
		queries = append(queries, parse(t, text))
	}
	for i, a := range queries {
		for j, b := range queries {
			if query.Equal(a, b.Clone()) != (i == j) {
				t.Errorf("Equal(%v, %v) is wrong", a, b)
			}
		}
	}
}

func TestCloneSharesNothing(t *testing.T) {
	q := parse(t, `SELECT ?x { VALUES ?x { 1 } { ?x <p> 1 } UNION { ?x <p> 2 } FILTER(?x > 1 && ?x < 3)
		FILTER NOT EXISTS { ?x <p> 3 } } HAVING (COUNT(?x) > 1) ORDER BY ?x`)
	before, c := q.String(), q.Clone()
	c.Where.Values[0].Terms[0], c.Where.Unions[0][1].Patterns[0].O, c.Where.NotExists[0].Patterns[0].O = c.Target, c.Target, c.Target
	c.Where.Filters[0].(query.And)[0], c.Having.N, c.Order.Descending = query.Or{}, 5, true
	if q.String() != before || len(slices.Collect(q.Where.AllPatterns())) != 3 {
		t.Errorf("the original became\n%s", q)
	}
}
