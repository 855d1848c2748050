package query

import "cmp"

// Namespace returns the namespace of a well-known prefix such as "dbo", or "" for any other.
func Namespace(prefix string) string { return cmp.Or(wellKnown[prefix], alsoKnown[prefix]) }

// wellKnown holds the prefixes that the printer uses and that a query may use without declaring them.
// No namespace here is another's plus a name that the printer would shorten, so an IRI has one spelling.
var wellKnown = map[string]string{
	"rdf":  RDF,
	"rdfs": RDFS,
	"xsd":  XSD,
	"owl":  OWL,
	"dbo":  DBO,
	"dbp":  DBP,
	"dbr":  DBR,
	"dbc":  DBR + "Category:",
	"dct":  "http://purl.org/dc/terms/",
	"foaf": "http://xmlns.com/foaf/0.1/",
	"geo":  "http://www.w3.org/2003/01/geo/wgs84_pos#",
	"skos": "http://www.w3.org/2004/02/skos/core#",
	"yago": "http://dbpedia.org/class/yago/",
}

// alsoKnown holds further prefixes that published queries leave undeclared. They are read and never printed.
var alsoKnown = map[string]string{
	"res":         DBR,
	"dbpedia":     DBR,
	"dbpedia-owl": DBO,
	"dbpprop":     DBP,
	"dc":          "http://purl.org/dc/elements/1.1/",
	"dcterms":     wellKnown["dct"],
	"georss":      "http://www.georss.org/georss/",
}
