package synth

import (
	"strings"
	"testing"

	"karl/dataset"
	"karl/query"
)

const novels = `@prefix dbo: <http://dbpedia.org/ontology/> . @prefix : <http://dbpedia.org/resource/> .
:Red_Harbour a dbo:Book ; dbo:author :Ann_Vale . :Glass_Winter a dbo:Book ; dbo:author :Bo_Lind .
:Slow_Tide a dbo:Book ; dbo:author :Cy_Moor . :Paper_Moon a dbo:Play ; dbo:author :Di_Frost .
`

func TestSwap(t *testing.T) {
	g := load(t, "novels.ttl", []byte(novels))
	var originals []dataset.Question
	for text, sparql := range map[string]string{
		"Who penned red harbour?":         "SELECT ?x { dbr:Red_Harbour dbo:author ?x }",
		"Did Ann Vale write Red Harbour?": "ASK { dbr:Red_Harbour dbo:author dbr:Ann_Vale }",
		"Who wrote the sea novel?":        "SELECT ?x { dbr:Slow_Tide dbo:author ?x }",
	} {
		q, err := query.Parse(sparql)
		if err != nil {
			t.Fatal(err)
		}
		originals = append(originals, dataset.Question{Text: text, Query: q})
	}
	questions, err := Swap(t.Context(), g, originals, 40, 1)
	if err != nil {
		t.Fatal(err)
	}
	answers := map[string]bool{}
	for _, q := range questions {
		answers[check(t, g, q)] = true
		if strings.Contains(q.Text, "sea novel") {
			t.Errorf("%q does not name its entity", q.Text)
		}
	}
	if !answers["true"] || !answers["false"] || !answers[query.DBR+"Bo_Lind"] {
		t.Errorf("answers: %v", answers)
	}
}

func TestFill(t *testing.T) {
	g := load(t, "novels.ttl", []byte(novels))
	questions, err := Fill(t.Context(), g, []dataset.Template{
		{Classes: [3]string{query.DBO + "Book"}, Question: "Whose novel is <A>?", Query: "SELECT ?x { <A> dbp:author ?x }"},
		{Question: "Who edited <A>?", Query: "SELECT ?x { <A> dbo:editor ?x }"},
	}, 10, 1)
	if err != nil || len(questions) != 10 {
		t.Fatalf("%d questions, %v", len(questions), err)
	}
	for _, q := range questions {
		if check(t, g, q) == query.DBR+"Di_Frost" {
			t.Errorf("%q is not about a book", q.Text)
		}
	}
}
