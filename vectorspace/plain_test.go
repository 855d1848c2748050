package vectorspace_test

import (
	"math"
	"testing"

	"karl/query"
	"karl/vectorspace"
)

func TestPlainRewardGrowsAsFewerWordsAreShared(t *testing.T) {
	asking := func(pattern string) *query.Query {
		q, err := query.Parse("SELECT ?x { " + pattern + " ?x }")
		if err != nil {
			t.Fatal(err)
		}
		return q
	}
	for pattern, want := range map[string]float64{"dbr:Canada dbo:capital": 1, "dbr:Canada dbo:currency": 1.25, "dbr:Peru dbo:currency": 1.5} {
		if got := vectorspace.Plain().Reward(asking(pattern), asking("dbr:Canada dbo:capital")); math.Abs(got-want) > 0.05 {
			t.Errorf("%s: R is %.3f, want about %v", pattern, got, want)
		}
	}
}
