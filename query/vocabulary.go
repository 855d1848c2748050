package query

// Namespaces that karl knows by name.
const (
	RDF  = "http://www.w3.org/1999/02/22-rdf-syntax-ns#"
	RDFS = "http://www.w3.org/2000/01/rdf-schema#"
	XSD  = "http://www.w3.org/2001/XMLSchema#"
	OWL  = "http://www.w3.org/2002/07/owl#"
	DBO  = "http://dbpedia.org/ontology/"
	DBP  = "http://dbpedia.org/property/"
	DBR  = "http://dbpedia.org/resource/"
)

// Predicates with a meaning of their own.
const (
	Type       = RDF + "type"
	Label      = RDFS + "label"
	SubClassOf = RDFS + "subClassOf"
)
