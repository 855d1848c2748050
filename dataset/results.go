package dataset

import (
	"maps"
	"slices"

	"karl/query"
)

// Results are a query's results in SPARQL's JSON form, in which QALD gives answers.
type Results struct {
	Head struct {
		Vars []string `json:"vars,omitempty"`
	} `json:"head"`
	Results struct {
		Bindings []map[string]jsonTerm `json:"bindings"`
	} `json:"results,omitzero"`
	Boolean *bool `json:"boolean,omitempty"`
}

type jsonTerm struct {
	Type     string `json:"type"`
	Value    string `json:"value"`
	Datatype string `json:"datatype,omitempty"`
	Lang     string `json:"xml:lang,omitempty"`
}

// ResultsOf returns a yes or no as a boolean, and other answers as the rows of one variable.
func ResultsOf(terms []query.Term) (r Results) {
	for _, b := range []bool{false, true} {
		if slices.Equal(terms, []query.Term{query.Boolean(b)}) {
			return Results{Boolean: &b}
		}
	}
	r.Head.Vars = []string{"answer"}
	r.Results.Bindings = make([]map[string]jsonTerm, len(terms))
	for i, t := range terms {
		r.Results.Bindings[i] = map[string]jsonTerm{"answer": toJSON(t)}
	}
	return r
}

// terms returns the value of every variable in every row, which GERBIL takes as one set.
func (r Results) terms() (terms []query.Term) {
	if r.Boolean != nil {
		terms = append(terms, query.Boolean(*r.Boolean))
	}
	for _, row := range r.Results.Bindings {
		for _, name := range slices.Sorted(maps.Keys(row)) {
			terms = append(terms, row[name].term())
		}
	}
	return terms
}

func (t jsonTerm) term() query.Term { return query.FromJSON(t.Type, t.Value, t.Datatype, t.Lang) }

func toJSON(t query.Term) jsonTerm { return jsonTerm{t.Kind.JSONType(), t.Value, t.Datatype, t.Lang} }
