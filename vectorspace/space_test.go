package vectorspace_test

import (
	"math"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"karl/glove"
	"karl/query"
	"karl/vectorspace"
)

const vectors = `france 1 0 0
capital 0 1 0
paris 1 1 0
birth 0 0 1
place 0 0 2
city 0 4 0
of 100 100 100
mccartney 7 0 0
zürich -1 0 0
`

func spaceOf(t *testing.T, source string) *vectorspace.Space {
	t.Helper()
	words, err := glove.Load(t.Context(), source, t.TempDir(), nil)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = words.Close() })
	return vectorspace.New(words)
}

func smallSpace(t *testing.T) *vectorspace.Space {
	t.Helper()
	path := filepath.Join(t.TempDir(), "vectors.txt")
	if err := os.WriteFile(path, []byte(vectors), 0o600); err != nil {
		t.Fatal(err)
	}
	return spaceOf(t, path)
}

func parse(t *testing.T, text string) *query.Query {
	t.Helper()
	q, err := query.Parse(text)
	if err != nil {
		t.Fatal(err)
	}
	return q
}

func TestQueryVectors(t *testing.T) {
	space := smallSpace(t)
	for text, want := range map[string]vectorspace.Vector{
		`SELECT ?x { dbr:France dbo:capital ?x }`:                              {1, 1, 0},
		`SELECT COUNT(?x) { ?x dbo:capital dbr:Paris }`:                        {1, 0, 0},
		`SELECT ?p { dbr:France ?p "Paris"@en }`:                               {0, 1, 0},
		`SELECT ?x { ?x dbo:birthPlace ?y . dbr:France dbo:capital ?y }`:       {1, 1, -3},
		`SELECT ?x { ?x a dbo:City . ?y dbo:capital ?x . ?y a dbr:France }`:    {1, 5, 0},
		`SELECT ?x { ?x a dbo:City ; dbo:birthPlace ?y }`:                      {0, 4, -3},
		`SELECT ?x { VALUES ?y { dbr:France } ?y dbo:capital ?x }`:             {1, 1, 0},
		`SELECT ?x { { ?x a dbo:City } UNION { ?x a dbo:Place } }`:             {0, 4, 2},
		`SELECT ?x { ?x dbo:capital ?y . ?y dbo:place ?x }`:                    {0, -1, 2},
		`ASK { dbr:City_of_Paris dbo:unheard dbr:McCartney }`:                  {8, 5, 0},
		`ASK { dbr:Z%C3%BCrich <http://example.org/a#birth_place> ?anywhere }`: {-1, 0, 3},
	} {
		if got := space.Query(parse(t, text)); !slices.Equal(got, want) {
			t.Errorf("%s: got %v, want %v", text, got, want)
		}
	}
}

func TestRewardGrowsWithTheError(t *testing.T) {
	space, gold := smallSpace(t), parse(t, `SELECT ?x { ?x a dbr:France }`)
	for text, want := range map[string]float64{
		`SELECT ?y { ?y a dbr:France }`:  1,
		`SELECT ?x { ?x a dbr:Paris }`:   1.5 - math.Sqrt2/4,
		`SELECT ?x { ?x a dbo:City }`:    1.5,
		`SELECT ?x { ?x a dbo:Unheard }`: 1.5,
		`SELECT ?x { ?x a dbr:Zürich }`:  2,
	} {
		if got := space.Reward(parse(t, text), gold); math.Abs(got-want) > 1e-9 {
			t.Errorf("%s: got %v, want %v", text, got, want)
		}
	}
	if got := space.Reward(nil, gold); got != 2 {
		t.Errorf("nothing decoded: got %v", got)
	}
}

func TestRewardIsBoundedAndSymmetric(t *testing.T) {
	space := smallSpace(t)
	term := rapid.SampledFrom([]query.Term{
		query.Var("x"), query.Var("y"), query.Var("z"), query.IRI(query.Type), query.IRI(query.DBR + "Paris"), query.IRI("birthPlace"), query.IRI(""),
	})
	queries := rapid.Custom(func(t *rapid.T) *query.Query {
		q := &query.Query{Target: query.Var("x")}
		for range rapid.IntRange(0, 5).Draw(t, "n") {
			q.Where.Patterns = append(q.Where.Patterns, query.Pattern{S: term.Draw(t, "s"), P: term.Draw(t, "p"), O: term.Draw(t, "o")})
		}
		return q
	})
	rapid.Check(t, func(t *rapid.T) {
		a, b := queries.Draw(t, "a"), queries.Draw(t, "b")
		if r := space.Reward(a, b); r < 1 || r > 2 || r != space.Reward(b, a) || space.Reward(a, a) != 1 {
			t.Fatalf("got %v", r)
		}
	})
}
