package dataset_test

import (
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"karl/dataset"
	"karl/query"
)

func text(s string) query.Term    { return query.Literal(s, "") }
func integer(s string) query.Term { return query.Literal(s, query.XSD+"integer") }
func double(s string) query.Term  { return query.Literal(s, query.XSD+"double") }
func dbr(s string) query.Term     { return query.IRI(query.DBR + s) }

func parse(t *testing.T, sparql string) *query.Query {
	t.Helper()
	q, err := query.Parse(sparql)
	if err != nil {
		t.Fatal(err)
	}
	return q
}

func score(gold, given []query.Term) dataset.Result {
	return dataset.Score(dataset.Question{Answers: gold, HasAnswers: true}, dataset.Reply{Answers: given})
}

func TestWhichAnswersAreEqual(t *testing.T) {
	for _, c := range []struct {
		a, b query.Term
		want bool
	}{
		{integer("42"), double("4.2E1"), true},
		{text("42"), integer("042"), true},
		{text("42"), text("42.0"), false},
		{integer("1000000"), integer("1000001"), false},
		{double("1.23457e6"), integer("1234567"), true},
		{double("1.2347e6"), integer("1234567"), false},
		{query.Literal("1.5E7", "http://dbpedia.org/datatype/usDollar"), text("15000000"), true},
		{double("NaN"), double("NaN"), true},
		{query.Tagged("Oslo", "en"), text("Oslo"), true},
		{text("oslo"), text("Oslo"), false},
		{query.Boolean(true), query.Boolean(false), false},
	} {
		a, b := []query.Term{c.a}, []query.Term{c.b}
		if score(a, b).Hit != c.want || (score(b, a).Answers.F1() == 1) != c.want {
			t.Errorf("%v and %v: want equal = %v", c.a, c.b, c.want)
		}
	}
}

func TestSummary(t *testing.T) {
	a, b, c := dbr("A"), dbr("B"), dbr("C")
	var tally dataset.Tally
	tally.Add(score(nil, nil))
	tally.Add(score([]query.Term{a}, nil))
	tally.Add(score(nil, []query.Term{a}))
	tally.Add(score([]query.Term{a}, []query.Term{a, b, c, a}))
	tally.Add(dataset.Score(dataset.Question{}, dataset.Reply{}))
	const qaldPrecision = (1 + 1 + 0 + 1.0/3) / 4
	want := dataset.Summary{
		Questions: 5, Answered: 0.4, WithAnswers: 4,
		MacroPrecision: 1.0 / 3, MacroRecall: 0.5, MacroF1: 1.5 / 4, MacroF1QALD: qaldPrecision / (qaldPrecision + 0.5),
		MicroPrecision: 0.25, MicroRecall: 0.5, MicroF1: 1.0 / 3, HitsAt1: 0.5,
	}
	if diff := cmp.Diff(want, tally.Summary(), cmpopts.EquateApprox(0, 1e-12)); diff != "" {
		t.Error(diff)
	}
	if s := new(dataset.Tally).Summary(); s != (dataset.Summary{}) {
		t.Errorf("no results give %+v", s)
	}
}

func TestLabelsMatchOnlyWithoutAGoldQuery(t *testing.T) {
	q := dataset.Question{Answers: []query.Term{text("Oslo")}, HasAnswers: true}
	reply := dataset.Reply{Answers: []query.Term{dbr("Q1")}, Labels: map[query.Term]string{dbr("Q1"): "Oslo"}}
	if r := dataset.Score(q, reply); !r.Hit || r.Answers.F1() != 1 {
		t.Errorf("by name: %+v", r.Answers)
	}
	q.SPARQL = "SELECT ?x { dbr:Norway dbp:capital ?x }"
	if dataset.Score(q, reply).Hit {
		t.Error("a label matched where GERBIL would not accept it")
	}
}

func TestNamesMatchHoweverTyped(t *testing.T) {
	reply := dataset.Reply{Answers: []query.Term{dbr("Q1")}, Labels: map[query.Term]string{dbr("Q1"): "São Paulo"}}
	for name, want := range map[string]bool{"Sa\u0303o Paulo": true, "São\u00a0Paulo": true, "São  Paulo": true, "Sao Paulo": false} {
		if r := dataset.Score(dataset.Question{Answers: []query.Term{text(name)}, HasAnswers: true}, reply); r.Hit != want {
			t.Errorf("%+q: want a match = %t", name, want)
		}
	}
}

func TestQueryScores(t *testing.T) {
	q := dataset.Question{Query: parse(t, `SELECT ?x { ?x a dbo:Film ; dbo:director dbr:A }`)}
	got := dataset.Score(q, dataset.Reply{Query: parse(t, `SELECT ?y { ?y a/rdfs:subClassOf* dbo:Film . dbr:A dbo:director ?y ; dbo:spouse ?z }`)})
	want := dataset.Result{
		C2KB:  &dataset.Match{Gold: 4, Given: 5, Right: 4, Found: 4},
		P2KB:  &dataset.Match{Gold: 2, Given: 3, Right: 2, Found: 2},
		RE2KB: &dataset.Match{Gold: 2, Given: 3, Right: 1, Found: 1},
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
	if r := dataset.Score(q, dataset.Reply{}); r.C2KB.F1() != 0 {
		t.Errorf("no query scores %+v", r.C2KB)
	}
}
