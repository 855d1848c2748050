package endpoint

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"karl/graph"
	"karl/query"
)

const (
	maxDeclared   = 9_000   // relations and classes read from an ontology; below Virtuoso's row limit
	fewDeclared   = 500     // with fewer declared relations than this, triples are sampled too
	sampleTriples = 200_000 // how many
	countCap      = 10_000  // where counting a relation's triples, a class's members or an entity's edges stops
	maxDepth      = 6       // of the superclasses that a server is asked for
	maxNamespaces = 3
)

// serversOwn lists the namespaces of the triples that Virtuoso keeps about itself.
var serversOwn = []string{
	"http://www.openlinksw.com/", "http://www.w3.org/ns/sparql-service-description#", "http://www.w3.org/ns/ldp#",
}

// draft is a schema being read.
type draft struct {
	relations map[string]*graph.Relation
	classes   map[string]*graph.Class
	subjects  map[string]int // how many sampled triples have a subject in each namespace
}

func listed(t query.Term) bool {
	return t.Kind == query.KindIRI && graph.Answerable(t.Value) &&
		!slices.ContainsFunc(serversOwn, func(prefix string) bool { return strings.HasPrefix(t.Value, prefix) })
}

func (d *draft) relation(iri string) *graph.Relation {
	if d.relations[iri] == nil {
		d.relations[iri] = &graph.Relation{IRI: iri, Label: graph.Words(iri)}
	}
	return d.relations[iri]
}

func (d *draft) class(iri string) *graph.Class {
	if d.classes[iri] == nil {
		d.classes[iri] = &graph.Class{IRI: iri, Label: graph.Words(iri)}
	}
	return d.classes[iri]
}

// readSchema reads the OWL ontology. Where that is small it goes on to RDFS declarations and to a sample of triples;
// DBpedia has far too many of those.
func (s *survey) readSchema(ctx context.Context, t *transport) error {
	d := &draft{map[string]*graph.Relation{}, map[string]*graph.Class{}, map[string]int{}}
	owl := iris(query.OWL+"ObjectProperty", query.OWL+"DatatypeProperty", query.OWL+"Class")
	if err := d.readDeclared(ctx, t, owl); err != nil {
		return err
	}
	declared := len(d.relations) >= fewDeclared
	if !declared {
		if err := d.readDeclared(ctx, t, iris(query.RDF+"Property", query.RDFS+"Class")); err != nil {
			return err
		}
		if err := d.readSample(ctx, t); err != nil {
			return err
		}
	} else if s.virtuoso {
		if err := d.readCounts(ctx, t, owl); err != nil {
			return err
		}
	}
	if err := s.readHierarchy(ctx, t, d, declared); err != nil {
		return err
	}
	s.finish(d)
	return nil
}

func (d *draft) readDeclared(ctx context.Context, t *transport, types terms) error {
	r, err := t.ask(ctx, "declared", args{"Types": types, "Limit": maxDeclared})
	if err != nil {
		return err
	}
	for _, row := range r.rows {
		switch iri, kind, label := row["x"].Value, row["type"].Value, row["label"].Value; {
		case !listed(row["x"]):
		case strings.HasSuffix(kind, "Class"):
			class := d.class(iri)
			class.Label = cmp.Or(label, class.Label)
		case d.relations[iri] == nil:
			relation := d.relation(iri)
			relation.Label = cmp.Or(label, relation.Label)
			relation.Domain, relation.Range = row["domain"].Value, row["range"].Value
			relation.Values = graph.DeclaredRange(relation.Range, kind == query.OWL+"DatatypeProperty")
		}
	}
	return nil
}

func (d *draft) readSample(ctx context.Context, t *transport) error {
	r, err := t.ask(ctx, "triple-sample", args{"Limit": sampleTriples})
	if err != nil {
		return err
	}
	for _, row := range r.rows {
		if listed(row["class"]) {
			d.class(row["class"].Value).Count = row.int("n")
		} else if listed(row["p"]) {
			relation := d.relation(row["p"].Value)
			relation.Count, relation.Values = row.int("n"), graph.RangeOf(row["object"])
			if subject := row["subject"]; subject.Kind == query.KindIRI {
				d.subjects[subject.Value[:strings.LastIndexAny(subject.Value, "/#:")+1]] += relation.Count
			}
		}
	}
	return nil
}

func (d *draft) readCounts(ctx context.Context, t *transport, types terms) error {
	r, err := t.ask(ctx, "counts", args{"Types": types, "Limit": maxDeclared, "Cap": countCap})
	if err != nil {
		return err
	}
	for _, row := range r.rows {
		if relation := d.relations[row["x"].Value]; relation != nil {
			relation.Count = row.int("triples")
		} else if class := d.classes[row["x"].Value]; class != nil {
			class.Count = row.int("members")
		}
	}
	return nil
}

// finish sorts the draft into the schema.
func (s *survey) finish(d *draft) {
	s.schema, s.ontology = &graph.Schema{}, map[string]bool{}
	for iri, relation := range d.relations {
		s.schema.Relations, s.ontology[iri] = append(s.schema.Relations, *relation), true
	}
	for iri, class := range d.classes {
		s.schema.Classes, s.ontology[iri] = append(s.schema.Classes, *class), true
	}
	slices.SortFunc(s.schema.Relations, func(a, b graph.Relation) int {
		return cmp.Or(b.Count-a.Count, strings.Compare(a.IRI, b.IRI))
	})
	slices.SortFunc(s.schema.Classes, func(a, b graph.Class) int {
		return cmp.Or(b.Count-a.Count, strings.Compare(a.IRI, b.IRI))
	})

	s.namespaces = slices.SortedFunc(maps.Keys(d.subjects), func(a, b string) int {
		return cmp.Or(d.subjects[b]-d.subjects[a], strings.Compare(a, b))
	})
	s.namespaces = s.namespaces[:min(len(s.namespaces), maxNamespaces)]
	usesDBO := func(r graph.Relation) bool { return strings.HasPrefix(r.IRI, query.DBO) }
	if !slices.Contains(s.namespaces, query.DBR) && slices.ContainsFunc(s.schema.Relations, usesDBO) {
		s.namespaces = append(s.namespaces, query.DBR)
	}
}
