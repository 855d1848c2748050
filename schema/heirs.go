package schema

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"karl/graph"
	"karl/query"
)

// dbpediaUses lists the prefixes of DBpedia's relations, those that it borrows included.
var dbpediaUses = []string{"http://dbpedia.org/", "http://www.w3.org/", "http://xmlns.com/", "http://purl.org/", "http://www.georss.org/"}

const (
	maxStrangers = 100
	// A stranger and a vacant relation fit by the cosine of their labels, give or take typeWorth for the domain and
	// for the range. The more is vacant, the less a vacancy says, and the better the fit must be.
	typeWorth, leastFit, leastFitAllVacant = 0.15, 0.35, 0.75
)

// heir is a relation that may have taken the place of another.
type heir struct {
	stranger, vacant *Item
	fit              float32
}

// findHeirs guesses at the renames that no recalibration has told the model of. It pairs the familiar relations of
// DBpedia's ontology that have no facts here with relations from outside DBpedia that have. It returns the relations
// without those that have an heir, which would else draw every question about them.
func (c *Catalog) findHeirs(ctx context.Context, g graph.Graph, relations []*Item, familiar []graph.Relation) ([]*Item, error) {
	counted := slices.ContainsFunc(relations, func(r *Item) bool { return r.Count > 0 })
	used := func(r *Item) bool { return r.Count > 0 || !counted && c.declared[r.IRI].IRI != "" }
	var vacant, strangers []*Item
	ofOntology := 0
	for _, r := range familiar {
		if item := c.relations[r.IRI]; item != nil && strings.HasPrefix(r.IRI, query.DBO) {
			if ofOntology++; !used(item) {
				vacant = append(vacant, item)
			}
		}
	}
	var probes []graph.Probe
	for _, r := range relations {
		if len(vacant) > 0 && len(strangers) < maxStrangers && used(r) && r.Known == r.IRI &&
			!slices.ContainsFunc(dbpediaUses, func(prefix string) bool { return strings.HasPrefix(r.IRI, prefix) }) {
			s, o := query.Var("s"), query.Var("o")
			facts := query.Group{Patterns: []query.Pattern{{S: s, P: query.IRI(r.IRI), O: o}}}
			strangers, probes = append(strangers, r), append(probes, graph.Probe{Where: facts, Focus: s}, graph.Probe{Where: facts, Focus: o})
		}
	}
	if len(strangers) == 0 {
		return relations, nil
	}
	profiles, err := g.Relations(ctx, probes)
	if err != nil {
		return nil, err
	}

	least := leastFit + (leastFitAllVacant-leastFit)*float32(len(vacant))/float32(ofOntology)
	var heirs []heir
	for i, stranger := range strangers {
		for _, v := range vacant {
			fit := stranger.Similarity(v) + typeWorth*(agreement(profiles[2*i], v.Domain)+agreement(profiles[2*i+1], v.Range))
			if stranger.Values == v.Values && fit >= least {
				heirs = append(heirs, heir{stranger, v, fit})
			}
		}
	}
	slices.SortStableFunc(heirs, func(a, b heir) int { return cmp.Compare(b.fit, a.fit) })
	for _, h := range heirs {
		if h.stranger.Known == h.stranger.IRI && c.relations[h.vacant.IRI] != nil {
			h.stranger.inherit(h.vacant)
			delete(c.relations, h.vacant.IRI)
		}
	}
	return slices.DeleteFunc(relations, func(r *Item) bool { return r.IRI != "" && c.relations[r.IRI] == nil }), nil
}

// agreement is 1 where all of a profile's typed values are in a class, -1 where none is, and 0 where there is no telling.
func agreement(p graph.Profile, class string) float32 {
	if p.Typed == 0 || !strings.HasPrefix(class, query.DBO) {
		return 0
	}
	in := 0
	if i := slices.IndexFunc(p.Classes, func(m graph.Membership) bool { return m.Class == class }); i >= 0 {
		in = p.Classes[i].Count
	}
	return float32(2*in-p.Typed) / float32(p.Typed)
}

// inherit gives an item another's offset and words, and a key halfway between the two, since the guess may be wrong.
func (item *Item) inherit(from *Item) {
	width := len(item.Meaning())
	item.Known, item.synonym = from.IRI, from.Stems
	for _, at := range []int{0, width} {
		copy(item.key[at:], unitSum(width, item.key[at:], from.key[at:]))
	}
}
