package rdfio

import (
	"encoding/xml"
	"strconv"
	"strings"

	"karl/query"
)

const xmlNamespace = "http://www.w3.org/XML/1998/namespace"

// rdfXML parses RDF/XML, in which elements for nodes and for properties take turns.
type rdfXML struct {
	*document
	*xmlTokens
}

// scope is what an element inherits.
type scope struct{ base, lang string }

// iri returns the IRI that an attribute's value refers to.
func (s scope) iri(ref string) query.Term {
	return query.IRI(resolve(s.base, percentEncode(ref, &iriBytes)))
}

// tag is an opening tag, with its attributes sorted by their job.
type tag struct {
	scope
	name       string
	syntax     map[string]string // rdf:about and the other attributes that shape the triples, by local name
	properties []xml.Attr        // the others, each with its IRI in Name.Local
}

func parseXML(d *document) error {
	x := rdfXML{d, newXMLTokens(d.text)}
	root, text, err := x.child()
	switch {
	case strings.TrimSpace(text) != "":
		return &syntaxError{1, "this is not RDF/XML; if it is Turtle, let its name end in .ttl", true}
	case err != nil:
		return err
	case root == nil:
		return x.errorf("there is no root element")
	case root.Name == xml.Name{Space: query.OWL, Local: "Ontology"}:
		return x.errorf("this is OWL/XML: save it as RDF/XML or Turtle")
	}
	top, err := x.open(root, scope{base: d.base})
	if err != nil {
		return err
	}
	if top.name == query.RDF+"RDF" {
		for node := query.IRI(top.name); !node.IsZero() && err == nil; {
			node, err = x.nextNode(top.scope)
		}
	} else {
		_, err = x.node(top)
	}
	if err != nil {
		return err
	}
	if extra, err := x.element(); extra == nil {
		return err
	}
	return x.errorf("there is more than one root element")
}

func (x rdfXML) open(element *xml.StartElement, outer scope) (t tag, err error) {
	t = tag{scope: outer, syntax: map[string]string{}}
	if t.name, err = x.nameIRI(element.Name); err != nil {
		return t, err
	}
	for _, a := range element.Attr {
		switch space, local := a.Name.Space, a.Name.Local; {
		case space == xmlNamespace && local == "base":
			t.base = outer.iri(a.Value).Value
		case space == xmlNamespace && local == "lang":
			t.lang = a.Value
		case space == xmlNamespace, space == "xmlns", space == "" && strings.HasPrefix(strings.ToLower(local), "xml"):
		case (space == query.RDF || space == "") && isSyntaxAttribute(local):
			t.syntax[local] = a.Value
		default:
			iri, err := x.nameIRI(a.Name)
			if err != nil {
				return t, err
			}
			t.properties = append(t.properties, xml.Attr{Name: xml.Name{Local: iri}, Value: a.Value})
		}
	}
	if len(t.base) > maxStem || len(t.lang) > maxStem {
		return t, x.errorf("xml:base or xml:lang is longer than %d bytes", maxStem)
	}
	if !tagBytes.holdsAll(t.lang) {
		return t, x.errorf("expected a language tag such as en, found %.40q", t.lang)
	}
	return t, nil
}

func isSyntaxAttribute(local string) bool {
	switch local {
	case "about", "ID", "nodeID", "resource", "datatype", "parseType":
		return true
	}
	return false
}

func (x rdfXML) nameIRI(name xml.Name) (string, error) {
	switch {
	case len(name.Space) > maxStem:
		return "", x.errorf("a namespace is longer than %d bytes", maxStem)
	case !isAbsolute(name.Space):
		return "", x.errorf("%.40q has no declared namespace, which RDF/XML needs", name.Local)
	}
	return percentEncode(name.Space+name.Local, &iriBytes), nil
}

// nextNode reads the next node inside the current element, or returns an absent term at its end.
func (x rdfXML) nextNode(outer scope) (query.Term, error) {
	element, err := x.element()
	if element == nil {
		return query.Term{}, err
	}
	return x.nodeAt(element, outer)
}

func (x rdfXML) nodeAt(element *xml.StartElement, outer scope) (query.Term, error) {
	t, err := x.open(element, outer)
	if err != nil {
		return query.Term{}, err
	}
	return x.node(t)
}

// node reads the rest of a node's element.
func (x rdfXML) node(t tag) (query.Term, error) {
	if id, ok := t.syntax["ID"]; ok {
		t.syntax["about"] = "#" + id
	}
	node := x.named(t, "about")
	if t.name != query.RDF+"Description" {
		if err := x.emit(node, query.IRI(query.Type), query.IRI(t.name)); err != nil {
			return node, err
		}
	}
	if err := x.attributes(node, t); err != nil {
		return node, err
	}
	return node, x.properties(node, t.scope)
}

// named returns the node that a tag names by the given attribute or by rdf:nodeID, or else a new one.
func (x rdfXML) named(t tag, attribute string) query.Term {
	if ref, ok := t.syntax[attribute]; ok {
		return t.iri(ref)
	}
	if label, ok := t.syntax["nodeID"]; ok {
		return blank("n" + label) // apart from newBlank's, whatever the label
	}
	return x.newBlank()
}

// attributes emits the properties that a tag gives as attributes.
func (x rdfXML) attributes(subject query.Term, t tag) error {
	for _, a := range t.properties {
		object := query.Tagged(a.Value, t.lang)
		if a.Name.Local == query.Type {
			object = t.iri(a.Value)
		}
		if err := x.emit(subject, query.IRI(a.Name.Local), object); err != nil {
			return err
		}
	}
	return nil
}

// properties reads a subject's property elements, up to the end of the current element.
func (x rdfXML) properties(subject query.Term, outer scope) error {
	for members := 0; ; {
		element, err := x.element()
		if element == nil {
			return err
		}
		t, err := x.open(element, outer)
		if err != nil {
			return err
		}
		if t.name == query.RDF+"li" {
			members++
			t.name = query.RDF + "_" + strconv.Itoa(members)
		}
		object, err := x.object(t)
		if err != nil {
			return err
		}
		if err := x.emit(subject, query.IRI(t.name), object); err != nil {
			return err
		}
		if id, ok := t.syntax["ID"]; ok {
			if err := x.reify(t.iri("#"+id), subject, query.IRI(t.name), object); err != nil {
				return err
			}
		}
	}
}

// object reads the rest of a property's element.
func (x rdfXML) object(t tag) (query.Term, error) {
	switch t.syntax["parseType"] {
	case "":
	case "Resource":
		node := x.newBlank()
		return node, x.properties(node, t.scope)
	case "Collection":
		return x.list(func() (query.Term, error) { return x.nextNode(t.scope) })
	default:
		text, err := x.markup()
		return query.Literal(text, query.RDF+"XMLLiteral"), err
	}
	element, text, err := x.child()
	_, hasResource := t.syntax["resource"]
	namesNode := hasResource || t.syntax["nodeID"] != "" || t.properties != nil
	switch {
	case err != nil:
		return query.Term{}, err
	case element == nil && !namesNode && t.syntax["datatype"] != "":
		return query.Literal(text, t.iri(t.syntax["datatype"]).Value), nil
	case element == nil && !namesNode:
		return query.Tagged(text, t.lang), nil
	case strings.TrimSpace(text) != "", element != nil && namesNode:
	case element == nil:
		node := x.named(t, "resource")
		return node, x.attributes(node, t)
	default:
		node, err := x.nodeAt(element, t.scope)
		if err != nil {
			return node, err
		}
		if extra, err := x.element(); extra == nil {
			return node, err
		}
	}
	return query.Term{}, x.errorf("the property %.100s has more than one value in one element", t.name)
}

// reify emits the triples that describe a triple.
func (x rdfXML) reify(statement, s, p, o query.Term) error {
	values := []query.Term{query.IRI(query.RDF + "Statement"), s, p, o}
	for i, part := range []string{"type", "subject", "predicate", "object"} {
		if err := x.emit(statement, query.IRI(query.RDF+part), values[i]); err != nil {
			return err
		}
	}
	return nil
}
