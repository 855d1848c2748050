package synth

import (
	"context"
	"errors"
	"maps"
	"reflect"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"karl/dataset"
	"karl/graph"
	"karl/kb"
	"karl/query"
)

func load(t *testing.T, name string, data []byte) graph.Graph {
	t.Helper()
	g, err := kb.LoadBytes(t.Context(), name, data, t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	return g
}

// check tests what every written question promises, and returns its first answer.
func check(t *testing.T, g graph.Graph, q dataset.Question) string {
	t.Helper()
	if strings.ContainsFunc(q.Text, isSlot) || strings.ContainsAny(q.Text, "{}|") {
		t.Errorf("%q has an unfilled pattern", q.Text)
	}
	for _, constant := range constants(q.Query) {
		if words := q.Mentions[constant]; words == "" || !strings.Contains(q.Text, words) {
			t.Errorf("%q does not mention %v as %q", q.Text, constant, words)
		}
	}
	if _, err := query.Parse(q.Query.String()); err != nil {
		t.Errorf("%q: %v", q.Text, err)
	}
	result, err := g.Run(t.Context(), q.Query)
	if err != nil || len(result.Values) == 0 || q.Query.Form == query.Count && result.Values[0].Term.Value == "0" {
		t.Errorf("%q has no answer (%v):\n%s", q.Text, err, q.Query)
		return ""
	}
	return result.Values[0].Term.Value
}

func TestEveryDomainGivesAnswerableQuestions(t *testing.T) {
	written := map[string]bool{}
	for seed := range uint64(2 * len(domains())) {
		world := Invent(seed)
		g := load(t, "world.nt", world.NTriples)
		// The second round has no lexicon, as with a graph that nobody has described.
		o := Options{N: 150, Seed: seed, Lexicon: either(seed < uint64(len(domains())), world.Lexicon, nil)}
		questions, err := Questions(t.Context(), g, o)
		if err != nil || len(questions) != o.N {
			t.Fatalf("%s: %d questions, %v", world.Name, len(questions), err)
		}
		answers := map[string]int{}
		for _, q := range questions {
			written[q.Kind] = true
			answers[check(t, g, q)]++
		}
		if lead := answers["false"] - answers["true"]; lead < -1 || lead > 1 {
			t.Errorf("%s: %d true and %d false", world.Name, answers["true"], answers["false"])
		}
	}
	for _, k := range kinds {
		if !written[k.name] {
			t.Errorf("no question of kind %s", k.name)
		}
	}
}

func TestSameSeedSameOutput(t *testing.T) {
	world := Invent(3)
	if !reflect.DeepEqual(world, Invent(3)) {
		t.Fatal("two worlds from one seed differ")
	}
	g := load(t, "world.nt", world.NTriples)
	write := func(seed uint64) []dataset.Question {
		questions, err := Questions(t.Context(), g, Options{N: 300, Seed: seed, Lexicon: world.Lexicon})
		if err != nil {
			t.Fatal(err)
		}
		return questions
	}
	if first := write(1); !reflect.DeepEqual(first, write(1)) || reflect.DeepEqual(first, write(2)) {
		t.Error("the seed does not decide the questions")
	}
	if first := Refusals(200, 1); !reflect.DeepEqual(first, Refusals(200, 1)) {
		t.Error("the seed does not decide the refusals")
	}
}

func TestSeedsRespellADomain(t *testing.T) {
	names := func(w World) []string {
		var words []string
		for iri := range maps.Keys(w.Lexicon.relations) {
			words = append(words, graph.Words(iri))
		}
		slices.Sort(words)
		return words
	}
	if a, b := names(Invent(0)), names(Invent(uint64(len(domains())))); slices.Equal(a, b) {
		t.Errorf("both worlds have the relations %q", a)
	}
}

func TestGraphWithoutFacts(t *testing.T) {
	g := load(t, "bare.nt", []byte(`<http://x/a> <`+query.Label+`> "A" .`+"\n"))
	if _, err := Questions(t.Context(), g, Options{N: 5}); !errors.Is(err, ErrNoQuestions) {
		t.Errorf("got %v", err)
	}
}

func TestCancelled(t *testing.T) {
	g := load(t, "world.nt", Invent(0).NTriples)
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := Questions(ctx, g, Options{N: 5}); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestRefusals(t *testing.T) {
	counts := map[string]int{}
	for _, q := range Refusals(3000, 7) {
		counts[q.Kind]++
		if q.Query != nil || strings.ContainsAny(q.Text, "{}|") || fillerSlot.MatchString(q.Text) {
			t.Errorf("%q is unfinished or has a query", q.Text)
		}
	}
	if len(counts) != 2 || counts[dataset.KindOffTopic] < 1500 || counts[dataset.KindForeign] < 500 {
		t.Errorf("kinds: %v", counts)
	}
}

func TestDBpediaWordingsCanBeSaid(t *testing.T) {
	for iri, e := range DBpedia().relations {
		if len(e.nouns)+len(e.frames) == 0 {
			t.Errorf("%s has neither a noun nor a verb", iri)
		}
	}
}

func TestPhraseReadsLabels(t *testing.T) {
	for label, want := range map[string]string{
		"directed by": "direct", "hasManager": "boss", "works for": "work for", "is located in": "be located in",
		"release_year": "come out in", "has part": "part", "runtime (s)": "duration",
	} {
		w := phrase(graph.Relation{Label: label, Values: map[string]graph.Range{"release_year": graph.Dates, "runtime (s)": graph.Numbers}[label]})
		said := slices.Clone(w.nouns)
		for _, f := range w.frames {
			said = append(said, strings.TrimSpace(f.verb+" "+f.tail))
		}
		if !slices.Contains(said, want) {
			t.Errorf("%q gives %q, without %q", label, said, want)
		}
	}
}

func TestRoundedBracketsTheValue(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		d := newDice(rapid.Uint64().Draw(t, "seed"))
		v := float64(rapid.Int64Range(1, 1e10).Draw(t, "tenths")) / 10
		if low, high := d.rounded(v, false), d.rounded(v, true); low >= v || high <= v {
			t.Fatalf("%v is not between %v and %v", v, low, high)
		}
	})
}

func TestAnyLabelCanBePhrased(t *testing.T) {
	word := rapid.SampledFrom([]string{"s", "has", "is", "by", "of", "in", "number", "count", "date", "(m)", "$1", "{a|b}", "works", "é", "-"})
	rapid.Check(t, func(t *rapid.T) {
		label := strings.Join(rapid.SliceOfN(word, 0, 4).Draw(t, "words"), " ")
		w := phrase(graph.Relation{Label: label, Values: graph.Range(rapid.IntRange(0, 3).Draw(t, "values"))})
		if w != nil && (len(w.nouns)+len(w.frames) == 0 || slices.Contains(w.nouns, "")) {
			t.Fatalf("%q gives %+v", label, w)
		}
	})
}
