package kb

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"karl/graph"
)

// The graph is large enough for every stage of a build to be split among the cores.
func TestFormat2KeepsItsBytes(t *testing.T) {
	var text strings.Builder
	for i := range 2 * stretch {
		name := strings.Map(func(digit rune) rune { return digit - '0' + 'a' }, fmt.Sprint(i))
		fmt.Fprintf(&text, ":e%d a :C%d ; rdfs:label \"The %s (É %d)\"@en ; :link :e%d ; :size %d ; :note [ :text \"%s & co\" ] .\n",
			i, i%7, name, i%5, i*i%1000, i%900, name[:1])
	}
	text.WriteString(":C1 rdfs:subClassOf :C2 . :old dbo:wikiPageRedirects :e5 .")
	if got, want := turtle(t, text.String()).Version(), "7c4890c1990dbbce680532e9cff49564"; got != want {
		t.Errorf("the index's checksum is %s, not %s: a change to what it holds needs a new formatVersion", got, want)
	}
}

func TestIndexCutShortWhileOpen(t *testing.T) {
	k := turtle(t, `:Paris rdfs:label "Paris" ; :country :France .`)
	check(t, os.Truncate(k.Path(), 0))
	_, err := k.Lookup(t.Context(), []graph.Name{{Text: "Paris"}})
	wantError(t, err, k.Path(), "damaged")
	if !errors.Is(err, graph.ErrUnavailable) {
		t.Errorf("%v is not graph.ErrUnavailable", err)
	}
}

func TestIndexCutShortWhileChecked(t *testing.T) {
	k := crowd(t)
	check(t, os.Truncate(k.Path(), int64(len(k.file)/2)))
	wantError(t, k.load(), k.Path(), "damaged")
}

func TestStoredFormat2Answers(t *testing.T) {
	k, err := Open("testdata/format2.idx")
	check(t, err)
	defer k.Close()
	got := append(describe(lookup(t, k, "frnech republic", true)),
		labels(t, k, `SELECT ?x { ?x a/rdfs:subClassOf* :Place ; :country :France ; :population 520000 }`)...)
	if want := []string{"misspelt French Republic", "Lyon"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
