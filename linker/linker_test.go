package linker

import (
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"karl/graph"
	"karl/internal/bert"
	"karl/internal/bert/berttest"
	"karl/kb"
	"karl/models"
	"karl/query"
)

func reader(t *testing.T) func(string) *bert.Text {
	encoder := berttest.Load(t, bert.MiniLM)
	return func(raw string) *bert.Text { return &bert.Text{Raw: raw, Tokens: encoder.Tokenize(raw)} }
}

func TestQuantities(t *testing.T) {
	read := reader(t)
	for question, want := range map[string]string{
		"longer than 2 hours":              "2 h",
		"over 8,000m?":                     "8000 m",
		"more than 1.1 million people":     "1.1e+06",
		"cost $50m":                        "5e+07 $",
		"above 20k km2":                    "20000 km²",
		"between 2 and 3 million dollars":  "2e+06 $|3e+06 $",
		"between 1980 and 1990":            "1980|1990",
		"two and a half hours":             "2.5 h",
		"an hour and a half":               "1.5 h",
		"under half a million":             "500000",
		"1 hour 30 minutes":                "1.5 h",
		"top twenty-five":                  "25",
		"the 2nd and the third":            "2 ordinal|3 ordinal",
		"in the 1990s or the 80s":          "1990 decade|1980 decade",
		"below -5.5":                       "-5.5",
		"1980-1990":                        "1980|1990",
		"a film with an infinity of nan s": "",
	} {
		var got []string
		for _, c := range findQuantities(read(question)) {
			text := fmt.Sprint(c.Quantity.Value, " ", c.Quantity.Unit.Symbol)
			if c.Quantity.Ordinal {
				text += "ordinal"
			} else if c.Quantity.Decade {
				text += "decade"
			}
			got = append(got, strings.TrimSpace(text))
		}
		if strings.Join(got, "|") != want {
			t.Errorf("%q: got %q, want %q", question, got, want)
		}
	}
}

func TestQuantityInAnotherUnit(t *testing.T) {
	hours, _ := graph.ParseUnit("hours")
	seconds, _ := graph.ParseUnit("s")
	metres, _ := graph.ParseUnit("m")
	if got, ok := (Quantity{Value: 1.1, Unit: hours}).In(seconds); got != 3960 || !ok {
		t.Errorf("got %v, %v", got, ok)
	}
	if _, ok := (Quantity{Value: 2, Unit: hours}).In(metres); ok {
		t.Error("hours became metres")
	}
}

func TestQuantitiesLieInTheText(t *testing.T) {
	read := reader(t)
	word := rapid.SampledFrom(strings.Fields("a an half and to 2 3.5 1,000 -4 $ € m s th million hours sq km twenty one second é -"))
	rapid.Check(t, func(t *rapid.T) {
		text := read(strings.Join(rapid.SliceOf(word).Draw(t, "words"), rapid.SampledFrom([]string{"", " "}).Draw(t, "gap")))
		for _, c := range findQuantities(text) {
			if c.First < 1 || c.Last >= len(text.Tokens)-1 || c.In(text) == "" {
				t.Fatalf("got %+v in %q", c.Span, text.Raw)
			}
		}
	})
}

func TestLocate(t *testing.T) {
	read := reader(t)
	for _, c := range [][3]string{
		{"who directed jaws?", "Jaws (film)", "jaws"},
		{"Where did Ada Lovelase die?", "Ada Lovelace", "Ada Lovelase"},
		{"List Swedish bands", "Sweden", "Swedish"},
		{"Who runs the WHO?", "World Health Organization", "WHO"},
		{"Who directed it?", "Jaws (film)", ""},
	} {
		text := read(c[0])
		if span, _ := Locate(text, "", c[1]); span.In(text) != c[2] {
			t.Errorf("%q in %q: got %q, want %q", c[1], c[0], span.In(text), c[2])
		}
	}
}

func TestLinkFindsEntitiesHoweverTheyAreNamed(t *testing.T) {
	read := reader(t)
	sample, err := kb.LoadBytes(t.Context(), models.SampleName, models.Sample, t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	defer sample.Close()
	for name, want := range map[string]string{
		"canada": "Canada", "Danes": "Denmark", "Spielberg": "Steven_Spielberg", "Argentnia": "Argentina", "sao paulo": "São_Paulo",
	} {
		text := read(name)
		whole, _ := spanAt(text, 0, len(name))
		q, err := Link(t.Context(), sample, text, []Span{whole})
		if err != nil {
			t.Fatal(err)
		}
		if i := q.Find(query.IRI(query.DBR + want)); i < 0 || len(q.Features(i)) != CandidateFeatures {
			t.Errorf("%s: %s is not among %v", name, want, q.Candidates)
		}
		if q.Pin(query.IRI(query.DBR + want)); len(q.Candidates) != 1 {
			t.Errorf("%s: pinning leaves %v", name, q.Candidates)
		}
	}
}
