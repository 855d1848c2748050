package rdfio

import (
	"encoding/xml"
	"flag"
	"fmt"
	"net/url"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/knakk/rdf"
	"pgregory.net/rapid"

	"karl/graph"
	"karl/query"
)

func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "1")
	os.Exit(m.Run())
}

func TestReadsWhatKnakkWrites(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		iri, _ := rdf.NewIRI(rapid.StringMatching(`http://example\.org/[a-zé0-9#(),%]{0,9}`).Draw(t, "iri"))
		text := rapid.String().Draw(t, "text")
		inEnglish, _ := rdf.NewLangLiteral(text, "en")
		node, _ := rdf.NewBlank("b1")
		own := query.IRI(iri.String())
		for want, object := range map[query.Term]rdf.Object{
			own: iri, blank("b1"): node, query.Tagged(text, "en"): inEnglish, query.Literal(text, own.Value): rdf.NewTypedLiteral(text, iri),
		} {
			line := rdf.Triple{Subj: iri, Pred: iri, Obj: object}.Serialize(rdf.NTriples)
			for _, name := range []string{"a.nt", "a.nq", "a.ttl"} {
				if got, _, err := collect(name, line, Options{}); !slices.Equal(got, []triple{{own, own, want}}) {
					t.Fatalf("%s with %q: %v, %v", name, line, got, err)
				}
			}
		}
	})
}

func TestXMLTextSurvives(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := rapid.StringMatching(`[ -~é\n\t]*`).Draw(t, "text")
		var escaped strings.Builder
		_ = xml.EscapeText(&escaped, []byte(text))
		got, _, err := collect("a.rdf", xmlAbout("<p>"+escaped.String()+"</p>"), Options{})
		if err != nil || got[0][2] != query.Literal(text, "") {
			t.Fatalf("%v, %v", got, err)
		}
	})
}

func TestPlainNamesSurviveAsIRIs(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		name := rapid.StringMatching(`[a-z#/:%é.]( ?[!-^a-~]|/resource/|%20){0,12}[a-z#/?]`).Draw(t, "name")
		got, _, err := collect("a.tsv", fmt.Sprintf("%s\t%[1]s\t%[1]s\n", name), Options{})
		if err != nil || len(got) != 2 || got[0][2].Value != name {
			t.Fatalf("%v, %v", got, err)
		}
		for _, term := range got[1] {
			if back := graph.LocalName(term.Value); back != name {
				t.Fatalf("%s reads back as %q", term.Value, back)
			}
		}
	})
}

func TestResolveAgreesWithNetURL(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		base := rapid.StringMatching(`http://h(/[ab]){0,3}/?(\?q)?`).Draw(t, "base")
		ref := rapid.StringMatching(`(/|//g/)?((\.|\.\.|c)/){0,4}(\.|\.\.|d)?(\?r)?(#f)?`).Draw(t, "ref")
		parsed, _ := url.Parse(base)
		if want, _ := parsed.Parse(ref); resolve(base, ref) != want.String() {
			t.Fatalf("got %s, want %s", resolve(base, ref), want)
		}
	})
}
