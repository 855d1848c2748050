package graph

// Schema lists a graph's relations and classes, the most used first.
type Schema struct {
	Relations []Relation
	Classes   []Class
}

// Relation is a predicate to answer with: one that Answerable accepts.
type Relation struct {
	IRI    string
	Label  string // the graph's English label, as in "runtime (s)"; else Words of the IRI
	Values Range  // what most of its objects are
	Domain string // the declared class of its subjects, or empty
	Range  string // the declared class or datatype of its objects, or empty
	Count  int    // how many triples use it; 0 when unknown
}

// Class is a type of entity.
type Class struct {
	IRI     string
	Label   string
	Parents []string // its direct superclasses
	Count   int      // how many entities have it, through subclasses too; 0 when unknown
	// Implicit says that some members are typed only with a subclass, so a query needs a/rdfs:subClassOf* to find them.
	Implicit bool
}
