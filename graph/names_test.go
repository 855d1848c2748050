package graph

import (
	"slices"
	"testing"

	"karl/query"
)

func TestSpellings(t *testing.T) {
	for _, c := range []struct {
		f        func(string) string
		in, want string
	}{
		{Fold, "  Zürich,  (ZH)! ", "zurich zh"},
		{Fold, "Zu\u0308rich", "zurich"},
		{Fold, "O'Neal O’Neal", "oneal oneal"},
		{Fold, "Łódź Straße", "lodz strasse"},
		{Fold, "C++ C# AT&T", "c plus plus c sharp at and t"},
		{Fold, "Ｆｕｌｌ ﬁt", "full fit"},
		{Fold, "東京 Москва", "東京 москва"},
		{Fold, "?!\xff", ""},
		{LocalName, query.DBR + "AC/DC", "AC/DC"},
		{LocalName, query.DBR + "100%_Love", "100% Love"},
		{LocalName, "http://example.org/map#New_York", "New York"},
		{LocalName, "http://example.org/caf%C3%A9/", "café"},
		{LocalName, "urn:isbn:123", "123"},
		{Words, query.DBO + "birthPlace", "birth place"},
		{Words, "http://example.org/hasISBNCode", "has isbn code"},
		{Words, "http://example.org/depth_mm", "depth mm"},
	} {
		if got := c.f(c.in); got != c.want {
			t.Errorf("%q gives %q, want %q", c.in, got, c.want)
		}
	}
}

func TestShorten(t *testing.T) {
	for label, want := range map[string][]string{
		"The Wall (film)":      {"The Wall", "Wall"},
		"Paris, Texas (film)":  {"Paris, Texas", "Paris"},
		"Theory":               nil,
		"(I Want It) That Way": nil,
	} {
		if got := Shorten(label); !slices.Equal(got, want) {
			t.Errorf("%q gives %q, want %q", label, got, want)
		}
	}
}

func TestAnswerable(t *testing.T) {
	for iri, want := range map[string]bool{
		query.DBO + "birthPlace": true, "http://example.org/p": true,
		query.Type: false, query.Label: false, Redirects: false, query.OWL + "Thing": false,
	} {
		if Answerable(iri) != want {
			t.Errorf("Answerable(%s) is not %t", iri, want)
		}
	}
}
