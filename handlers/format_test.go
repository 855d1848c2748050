package handlers

import (
	"flag"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"karl/answer"
	"karl/graph"
	"karl/query"
)

func init() { _ = flag.Set("rapid.seed", "1") }

func TestShow(t *testing.T) {
	for _, c := range []struct{ lexical, datatype, unit, want string }{
		{"1961-08-04", "date", "", "4 August 1961"},
		{"1961-8-4", "date", "", "4 August 1961"},
		{"1961-08-04+02:00", "date", "", "4 August 1961"},
		{"-0044-03-15", "date", "", "15 March 44 BC"},
		{"1961-13-45", "date", "", "1961-13-45"},
		{"1961-08", "gYearMonth", "", "August 1961"},
		{"1961-05:00", "gYear", "", "1961"},
		{"1961-01-01T00:00:00+02:00", "gYear", "", "1961"},
		{"1969-07-20T00:00:00Z", "dateTime", "", "20 July 1969"},
		{"1969-07-20T20:17:00Z", "dateTime", "", "20 July 1969, 20:17 UTC"},
		{"1994", "integer", "", "1994"},
		{"12345678901234567891", "integer", "", "12,345,678,901,234,567,891"},
		{"-12345.50", "decimal", "", "-12,345.5"},
		{"8848.0", "double", "m", "8,848 m"},
		{"6.65E6", "double", "m", "6,650 km"},
		{"81648", "double", "g", "81.65 kg"},
		{"9.58", "double", "s", "9.58 s"},
		{"1.1E7", "double", "$", "$11,000,000"},
		{"5.97E27", "double", "g", "5.97E27 g"},
		{"NaN", "double", "m", "NaN"},
		{"0", "boolean", "", "No"},
		{"00501", "string", "m", "00501"},
		{"2.5E7", unitDatatypes + "usDollar", "", "$25,000,000"},
		{"2.5E7", unitDatatypes + "poundSterling", "$", "25,000,000 pound sterling"},
		{"012345", "http://example.org/code", "", "012345"},
	} {
		if !strings.Contains(c.datatype, ":") {
			c.datatype = query.XSD + c.datatype
		}
		if got := show(graph.Value{Term: query.Literal(c.lexical, c.datatype), Label: c.lexical}, c.unit).Text; got != c.want {
			t.Errorf("%s as %s is %q, want %q", c.lexical, c.datatype, got, c.want)
		}
	}
}

func TestHighlightKeepsTheText(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := rapid.StringMatching(`(SELECT|\?x|dbo:|<|>|"|\\|a|1|\.| |\n|é){0,30}`).Draw(t, "text")
		if got := strings.Join(each(highlight(text), func(t token) string { return t.Text }), ""); got != text {
			t.Fatalf("got %q", got)
		}
	})
}

func TestPictureHasEveryPatternAndNoOverlap(t *testing.T) {
	term := rapid.SampledFrom([]query.Term{query.Var("x"), query.Var("y"), query.Var("z"), query.IRI(query.DBR + "A"),
		query.IRI(query.DBR + strings.Repeat("Long_", 9)), query.Literal("text", "")})
	pattern := rapid.Custom(func(t *rapid.T) query.Pattern {
		return query.Pattern{S: term.Draw(t, "s"), P: term.Draw(t, "p"), O: term.Draw(t, "o")}
	})
	rapid.Check(t, func(t *rapid.T) {
		patterns := rapid.SliceOfN(pattern, 1, 8).Draw(t, "patterns")
		p := draw(&query.Query{Target: query.Var("x"), Where: query.Group{Patterns: patterns}}, names{})
		if len(p.Edges) != len(patterns) {
			t.Fatalf("%d edges", len(p.Edges))
		}
		boxes := append(each(p.Nodes, func(n node) box { return n.box }), each(p.Edges, func(e edge) box { return e.box })...)
		for i, a := range boxes {
			if a.Left() < 0 || a.Left()+a.Width > p.Width || a.Y+boxHeight/2 > p.Height {
				t.Fatalf("%+v is outside the picture", a)
			}
			for _, b := range boxes[:i] {
				if a.Y == b.Y && a.Left() < b.Left()+b.Width && b.Left() < a.Left()+a.Width {
					t.Fatalf("%+v overlaps %+v", a, b)
				}
			}
		}
	})
}

func TestLinkOffsetsCountCharacters(t *testing.T) {
	if got := newLink("Où est São Paulo?", answer.Link{Start: 8, End: 18}); got.Text != "São Paulo" || got.Start != 7 || got.End != 16 {
		t.Errorf("got %+v", got)
	}
}
