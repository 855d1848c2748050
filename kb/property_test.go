package kb

import (
	"cmp"
	"flag"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	gocmp "github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"pgregory.net/rapid"

	"karl/graph"
	"karl/query"
)

// TestMain seeds the property tests. The flag -rapid.seed=0 makes them random.
func TestMain(m *testing.M) {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
	os.Exit(m.Run())
}

func iris(names string) []query.Term {
	var terms []query.Term
	for name := range strings.FieldsSeq(names) {
		terms = append(terms, query.IRI(ex+name))
	}
	return terms
}

var (
	someNodes      = iris("a b c d")
	someClasses    = iris("A B C")
	somePredicates = iris("p q")
	someLiterals   = []query.Term{
		query.Literal("1", query.XSD+"integer"), query.Literal("1.0", query.XSD+"double"), query.Literal("2", ex+"dollar"),
		query.Literal("2", ""), query.Tagged("a", "en"), query.Literal("0002-03-04", query.XSD+"date"),
	}
	someObjects   = slices.Concat(someNodes, someNodes, someLiterals)
	someVariables = []query.Term{query.Var("x"), query.Var("x"), query.Var("y"), query.Var("z")}
	someOps       = []query.Op{query.Eq, query.Ne, query.Ne, query.Lt, query.Le, query.Gt, query.Ge}
	typeTerm      = query.IRI(query.Type)
)

// maker draws graphs and queries over a vocabulary that is small enough for most queries to have solutions.
type maker struct{ *rapid.T }

func (m maker) upTo(n int) int                    { return rapid.IntRange(0, n).Draw(m.T, "n") }
func (m maker) oneIn(n int) bool                  { return m.upTo(n-1) == n-1 }
func (m maker) term(from []query.Term) query.Term { return from[m.upTo(len(from)-1)] }

func (m maker) graph() naive {
	var g naive
	for range 10 + m.upTo(20) {
		g = append(g, [3]query.Term{m.term(someNodes), m.term(somePredicates), m.term(someObjects)})
	}
	for range m.upTo(5) {
		g = append(g, [3]query.Term{m.term(someNodes), typeTerm, m.term(someClasses)})
	}
	for range m.upTo(3) {
		g = append(g, [3]query.Term{m.term(someClasses), query.IRI(query.SubClassOf), m.term(someClasses)})
	}
	return g
}

func (m maker) variableOr(constants []query.Term) query.Term {
	if m.oneIn(4) {
		return m.term(append(slices.Clone(constants), query.IRI(ex+"unknown")))
	}
	return m.term(someVariables)
}

func (m maker) pattern() query.Pattern {
	p := query.Pattern{S: m.variableOr(someNodes), P: m.term(somePredicates), O: m.variableOr(someObjects)}
	if m.oneIn(5) {
		p.P, p.O, p.Subclasses = typeTerm, m.variableOr(someClasses), !m.oneIn(3)
	} else if m.oneIn(8) {
		p.P = m.term(someVariables)
	}
	return p
}

func (m maker) operand() query.Operand {
	o := query.Operand{Term: m.variableOr(someObjects)}
	if m.oneIn(3) {
		o.As = query.Func(m.upTo(int(query.Year)))
	}
	return o
}

func (m maker) expr() query.Expr {
	switch {
	case m.oneIn(8):
		return query.And{m.expr(), m.expr()}
	case m.oneIn(6):
		return query.Or{m.expr(), m.expr()}
	}
	return query.Compare{Left: m.operand(), Op: someOps[m.upTo(len(someOps)-1)], Right: m.operand()}
}

func (m maker) group(depth int) query.Group {
	var g query.Group
	for range m.upTo(2) {
		g.Patterns = append(g.Patterns, m.pattern())
	}
	if m.oneIn(6) {
		g.Values = []query.Values{{Var: m.term(someVariables), Terms: []query.Term{m.term(someObjects), query.IRI(ex + "unknown")}}}
	}
	if m.oneIn(4) {
		g.Filters = []query.Expr{m.expr()}
	}
	if depth > 0 && m.oneIn(3) {
		g.Unions = [][]query.Group{{m.group(depth - 1), m.group(depth - 1)}}
	}
	if depth > 0 && m.oneIn(4) {
		g.NotExists = []query.Group{m.group(depth - 1)}
	}
	return g
}

func (m maker) query() *query.Query {
	q := &query.Query{Form: query.Form(m.upTo(int(query.Ask))), Where: m.group(2)}
	if q.Form == query.Ask {
		return q
	}
	q.Target = m.term(someVariables)
	if m.oneIn(4) {
		q.Having = &query.Having{Counted: m.term(someVariables), Op: someOps[m.upTo(len(someOps)-1)], N: m.upTo(3)}
	}
	if q.Form == query.Select {
		q.Limit, q.Offset = m.upTo(3), m.upTo(1)
		if m.oneIn(2) {
			q.Order = &query.Order{By: m.operand(), Count: m.oneIn(3), Descending: m.oneIn(2)}
		}
	}
	return q
}

func (g naive) index(t *rapid.T, dir string) *KB {
	var text strings.Builder
	for _, triple := range g {
		fmt.Fprintln(&text, triple[0], triple[1], triple[2], ".")
	}
	k, err := LoadBytes(t.Context(), "graph.nt", []byte(text.String()), dir)
	check(t, err)
	t.Cleanup(func() { check(t, k.Close()) })
	return k
}

func TestRunAgreesWithNaiveEvaluator(t *testing.T) {
	dir := t.TempDir()
	rapid.Check(t, func(t *rapid.T) {
		g := maker{t}.graph()
		k := g.index(t, dir)
		byProminence := func(a, b query.Term) int { return cmp.Compare(k.terms.id(a), k.terms.id(b)) }
		for range 30 {
			q := maker{t}.query()
			want := g.selected(q, byProminence)
			switch q.Form {
			case query.Ask:
				want = []query.Term{query.Boolean(len(g.solve(q.Where, solution{})) > 0)}
			case query.Count:
				want = []query.Term{query.Literal(strconv.Itoa(len(want)), query.XSD+"integer")}
			default:
				want = want[min(q.Offset, len(want)):]
				want = want[:min(cmp.Or(q.Limit, len(want)), len(want))]
			}
			result, err := k.Run(t.Context(), q)
			check(t, err)
			got := termsOf(result)
			unknown := func(t query.Term) bool { return k.terms.id(t) == none } // these have no order among themselves
			if !slices.EqualFunc(got, want, func(a, b query.Term) bool { return a == b || unknown(a) && unknown(b) }) {
				t.Fatalf("%s\ngives %v, want %v, on %v", q, got, want, g)
			}
		}
	})
}

// profile works out a probe's result from the triples.
func (g naive) profile(p graph.Probe) graph.Profile {
	values := distinct(g.solve(p.Where, solution{}), p.Focus)
	having := func(pattern query.Pattern) int {
		return len(slices.DeleteFunc(distinct(g.match(pattern), p.Focus), func(t query.Term) bool { return !slices.Contains(values, t) }))
	}
	var profile graph.Profile
	other := cmp.Or(p.Other, query.Var("other"))
	for _, predicate := range somePredicates {
		profile.Edges = append(profile.Edges,
			graph.Edge{Relation: predicate.Value, Count: having(query.Pattern{S: p.Focus, P: predicate, O: other})},
			graph.Edge{Relation: predicate.Value, Count: having(query.Pattern{S: other, P: predicate, O: p.Focus}), Inverse: true})
	}
	profile.Edges = slices.DeleteFunc(profile.Edges, func(e graph.Edge) bool { return e.Count == 0 })
	if p.Other.IsZero() {
		profile.Size, profile.Typed = len(values), having(query.Pattern{S: p.Focus, P: typeTerm, O: other})
		for _, class := range someClasses {
			if n := having(query.Pattern{S: p.Focus, P: typeTerm, O: class, Subclasses: true}); n > 0 {
				profile.Classes = append(profile.Classes, graph.Membership{Class: class.Value, Count: n})
			}
		}
	}
	return profile
}

func TestRelationsAgreeWithNaiveEvaluator(t *testing.T) {
	dir := t.TempDir()
	anyOrder := []gocmp.Option{
		cmpopts.EquateEmpty(),
		cmpopts.SortSlices(func(a, b graph.Edge) bool { return fmt.Sprint(a) < fmt.Sprint(b) }),
		cmpopts.SortSlices(func(a, b graph.Membership) bool { return a.Class < b.Class }),
	}
	rapid.Check(t, func(t *rapid.T) {
		m := maker{t}
		g := m.graph()
		k := g.index(t, dir)
		for range 20 {
			p := graph.Probe{Where: m.group(1), Focus: query.Var("x")}
			if m.oneIn(2) {
				p.Other = m.term(someObjects)
			}
			got, err := k.Relations(t.Context(), []graph.Probe{p})
			check(t, err)
			if diff := gocmp.Diff(g.profile(p), got[0], anyOrder...); diff != "" {
				t.Fatalf("%s\nwith %v, on %v:\n%s", p.Where, p.Other, g, diff)
			}
		}
	})
}
