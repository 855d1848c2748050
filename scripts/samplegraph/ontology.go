package main

import (
	"karl/graph"
	"karl/query"
)

const (
	dbo     = query.DBO
	borders = query.DBP + "borders"
)

// superclasses has each class of the sample with its parent, by their names in DBpedia's ontology.
var superclasses = map[string]string{
	"Place": "", "PopulatedPlace": "Place", "Settlement": "PopulatedPlace", "City": "Settlement",
	"Country": "PopulatedPlace", "Territory": "PopulatedPlace", "Continent": "PopulatedPlace", "State": "PopulatedPlace",
	"Agent": "", "Person": "Agent", "Organisation": "Agent", "Company": "Organisation",
	"Work": "", "Film": "Work", "Genre": "", "Language": "", "Currency": "",
}

var relations = []struct{ iri, label, domain, values string }{
	{dbo + "areaTotal", "area total (m2)", "Place", query.XSD + "double"},
	{borders, "borders", "PopulatedPlace", dbo + "PopulatedPlace"},
	{dbo + "budget", "budget ($)", "Film", query.XSD + "double"},
	{dbo + "capital", "capital", "PopulatedPlace", dbo + "City"},
	{dbo + "continent", "continent", "PopulatedPlace", dbo + "Continent"},
	{dbo + "country", "country", "PopulatedPlace", dbo + "Country"},
	{dbo + "currency", "currency", "PopulatedPlace", dbo + "Currency"},
	{dbo + "demonym", "demonym", "PopulatedPlace", query.RDF + "langString"},
	{dbo + "director", "film director", "Film", dbo + "Person"},
	{dbo + "distributor", "distributor", "Film", dbo + "Organisation"},
	{dbo + "genre", "genre", "Film", dbo + "Genre"},
	{dbo + "gross", "gross ($)", "Film", query.XSD + "double"},
	{dbo + "language", "language", "PopulatedPlace", dbo + "Language"},
	{dbo + "populationTotal", "population total", "PopulatedPlace", query.XSD + "nonNegativeInteger"},
	{dbo + "releaseDate", "release date", "Film", query.XSD + "date"},
	{dbo + "runtime", "runtime (s)", "Work", query.XSD + "double"},
	{dbo + "state", "state", "City", dbo + "State"},
}

func (b *builder) addOntology() {
	for name, parent := range superclasses {
		class := iri(dbo + name)
		b.add(class, query.Type, iri(query.OWL+"Class"))
		b.add(class, query.Label, english(graph.Words(dbo+name)))
		if parent != "" {
			b.add(class, query.SubClassOf, iri(dbo+parent))
		}
	}
	b.add(iri(dbo+"Film"), altLabel, english("movie"))
	for _, r := range relations {
		relation := iri(r.iri)
		b.add(relation, query.Type, iri(query.RDF+"Property"))
		b.add(relation, query.Label, english(r.label))
		b.add(relation, query.RDFS+"domain", iri(dbo+r.domain))
		b.add(relation, query.RDFS+"range", iri(r.values))
	}
}
