package query_test

import (
	"strings"
	"testing"

	"github.com/knakk/rdf"

	"karl/query"
)

func xsd(lexical, name string) query.Term { return query.Literal(lexical, query.XSD+name) }

func TestNumber(t *testing.T) {
	for term, want := range map[query.Term]float64{ // 0 for no number
		xsd("+042", "nonNegativeInteger"): 42, xsd("-.5", "decimal"): -0.5, xsd("7", "unsignedByte"): 7,
		query.Literal("1.5E7", "http://dbpedia.org/datatype/usDollar"): 1.5e7,
		xsd("5", "string"): 0, xsd("1994", "gYear"): 0, xsd("1", "boolean"): 0, query.Tagged("5", "en"): 0, query.IRI("5"): 0,
		xsd("NaN", "double"): 0, xsd("1e999", "double"): 0, xsd("0x1p2", "double"): 0, xsd("", "integer"): 0,
	} {
		if got, ok := term.Number(); got != want || ok != (want != 0) {
			t.Errorf("%s: got %v, %v", term, got, ok)
		}
	}
}

func TestYear(t *testing.T) {
	for term, want := range map[query.Term]int{ // 0 for no year
		xsd("1994-03-01", "date"): 1994, xsd("-0044-03-15T12:00:00Z", "dateTime"): -44, xsd("0800+02:00", "gYear"): 800,
		xsd("2001-09", "gYearMonth"): 2001, xsd("1994", "integer"): 0, xsd("unknown", "date"): 0, xsd("--03-01", "gMonthDay"): 0,
	} {
		if got, ok := term.Year(); got != want || ok != (want != 0) {
			t.Errorf("%s: got %v, %v", term, got, ok)
		}
	}
}

func TestKnakkReadsWhatStringWrites(t *testing.T) {
	iri, _ := rdf.NewIRI(query.DBR + "Tromsø")
	blank, _ := rdf.NewBlank("b1")
	tagged, _ := rdf.NewLangLiteral(awkward, "en-gb")
	for term, want := range map[query.Term]rdf.Term{
		query.IRI(iri.String()): iri, {Kind: query.KindBlank, Value: "b1"}: blank,
		query.Literal("1", iri.String()): rdf.NewTypedLiteral("1", iri), query.Tagged(awkward, "en-GB"): tagged,
	} {
		triple, err := rdf.NewTripleDecoder(strings.NewReader("<a:s> <a:p> "+term.String()+" .\n"), rdf.NTriples).Decode()
		if err != nil || triple.Obj.Serialize(rdf.NTriples) != want.Serialize(rdf.NTriples) {
			t.Errorf("%s: got %v, %v", term, triple.Obj, err)
		}
	}
}
