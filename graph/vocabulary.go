package graph

import (
	"strings"

	"karl/query"
)

// Redirects is the relation from another name's page to the entity itself.
const Redirects = query.DBO + "wikiPageRedirects"

// Bookkeeping lists the IRI prefixes of the relations and classes that describe a graph or its source pages
// and not the world.
var Bookkeeping = []string{
	query.RDF, query.OWL,
	query.Label, query.SubClassOf, query.RDFS + "subPropertyOf", query.RDFS + "domain", query.RDFS + "range",
	query.RDFS + "isDefinedBy", query.RDFS + "seeAlso", query.RDFS + "comment",
	query.RDFS + "Class", query.RDFS + "Resource", query.RDFS + "Datatype",
	query.DBO + "wikiPage", query.DBP + "wikiPage", query.DBO + "abstract", query.DBO + "thumbnail",
	"http://www.w3.org/ns/prov#wasDerivedFrom", "http://xmlns.com/foaf/0.1/isPrimaryTopicOf",
	"http://xmlns.com/foaf/0.1/primaryTopic", "http://xmlns.com/foaf/0.1/depiction",
	"http://dbpedia.org/class/yago/", "http://www.wikidata.org/entity/Q", "http://umbel.org/",
	"http://www.ontologydesignpatterns.org/ont/dul/",
}

// Answerable reports whether a relation or a class is one to answer with.
func Answerable(iri string) bool {
	for _, prefix := range Bookkeeping {
		if strings.HasPrefix(iri, prefix) {
			return false
		}
	}
	return true
}
