package schema

import (
	"cmp"
	"context"
	"slices"
	"strings"

	lru "github.com/hashicorp/golang-lru/v2"

	"karl/graph"
	"karl/internal/torch"
	"karl/query"
)

// The most items in a catalog's tables. A rarer relation joins a question's table when its entities have it.
const maxRelations, maxClasses = 3200, 1000

// SmallSchema is the most relations that a graph made for one purpose usually has.
const SmallSchema = 200

// Catalog is a graph's schema, ready to be pointed at. It is safe for concurrent use.
type Catalog struct {
	Relations, Classes *Table // the first item of each is the one with no IRI

	labels    *Labels
	relations map[string]*Item
	classes   map[string]*Item
	named     map[string]*Item // the classes, by their words
	stemmed   map[string]*Item // and by their stems
	declared  map[string]graph.Relation
	rare      *lru.Cache[string, *Item]
}

// NewCatalog embeds a graph's schema. A graph in DBpedia's vocabulary also gets the relations that the model is
// familiar with, so that a question about a fact that it lacks is understood, and not taken for another.
func NewCatalog(ctx context.Context, g graph.Graph, labels *Labels, familiar []graph.Relation) (*Catalog, error) {
	described, err := g.Schema(ctx)
	if err != nil {
		return nil, err
	}
	c := &Catalog{
		labels: labels, relations: map[string]*Item{}, classes: map[string]*Item{}, named: map[string]*Item{},
		stemmed: map[string]*Item{}, declared: map[string]graph.Relation{},
	}
	c.rare, _ = lru.New[string, *Item](rememberedLabels) // fails only for a size below 1

	superseded := labels.superseded(described)
	listed, likeDBpedia := c.list(described.Relations, familiar)
	relations, classes := []*Item{newItem(graph.Relation{})}, []*Item{newItem(graph.Relation{})}
	for _, r := range listed {
		if c.relations[r.IRI] == nil && (r.Count > 0 || !superseded[r.IRI]) {
			c.relations[r.IRI] = labels.item(r)
			relations = append(relations, c.relations[r.IRI])
		}
	}
	for _, class := range described.Classes[:min(len(described.Classes), maxClasses)] {
		if class.Count == 0 && superseded[class.IRI] {
			continue
		}
		item := labels.item(graph.Relation{IRI: class.IRI, Label: class.Label, Count: class.Count})
		item.Parents, item.Implicit = class.Parents, class.Implicit
		classes, c.classes[class.IRI], c.named[item.words] = append(classes, item), item, cmp.Or(c.named[item.words], item)
		stems := strings.Join(item.Stems, " ")
		c.stemmed[stems] = cmp.Or(c.stemmed[stems], item)
	}
	for _, item := range classes {
		item.depth = len(c.ancestors(item.IRI))
	}
	if err := c.embed(ctx, slices.Concat(relations, classes)); err != nil {
		return nil, err
	}
	if likeDBpedia {
		if relations, err = c.findHeirs(ctx, g, relations, familiar); err != nil {
			return nil, err
		}
	}
	if len(relations) <= SmallSchema {
		if err := c.findAmounts(ctx, g, relations[1:]); err != nil {
			return nil, err
		}
	}
	c.Relations, c.Classes = NewTable(relations), NewTable(classes)
	return c, torch.Run(torch.Mode{Device: labels.encoder.Device}, func(s *torch.Scope) {
		c.Relations.keys, c.Classes.keys = c.Relations.ownKeys(s).KeepPacked(torch.Half), c.Classes.ownKeys(s).KeepPacked(torch.Half)
	})
}

// list returns the relations for the table, some more than once, and whether most of the graph's are DBpedia's.
func (c *Catalog) list(relations, familiar []graph.Relation) (listed []graph.Relation, likeDBpedia bool) {
	ofDBpedia := 0
	for _, r := range relations {
		c.declared[r.IRI] = r
		if known := c.labels.known(r.IRI); strings.HasPrefix(known, query.DBO) || strings.HasPrefix(known, query.DBP) {
			ofDBpedia++
		}
	}
	listed = slices.Clone(relations[:min(len(relations), maxRelations)])
	if likeDBpedia = 2*ofDBpedia > len(relations); likeDBpedia {
		for _, r := range familiar {
			listed = append(listed, cmp.Or(c.declared[r.IRI], r))
		}
	}
	return listed, likeDBpedia
}

func (c *Catalog) embed(ctx context.Context, items []*Item) error {
	words := make([]string, len(items))
	for i, item := range items {
		words[i] = item.words
	}
	vectors, err := c.labels.embed(ctx, words)
	if err != nil {
		return err
	}
	for i, item := range items {
		item.setKey(vectors[i])
	}
	return nil
}

// Resolve adds the relations with the given IRIs to items, embedding those that it has not met.
func (c *Catalog) Resolve(ctx context.Context, iris []string, items map[string]*Item) error {
	var unmet []*Item
	for _, iri := range iris {
		if items[iri] = cmp.Or(items[iri], c.relations[iri]); items[iri] == nil {
			if items[iri], _ = c.rare.Get(iri); items[iri] == nil {
				items[iri] = c.labels.item(cmp.Or(c.declared[iri], graph.Relation{IRI: iri, Label: graph.Words(iri)}))
				unmet = append(unmet, items[iri])
			}
		}
	}
	if len(unmet) == 0 {
		return nil
	}
	if err := c.embed(ctx, unmet); err != nil {
		return err
	}
	for _, item := range unmet {
		c.rare.Add(item.IRI, item)
	}
	return nil
}

// Class returns the class with an IRI, or nil.
func (c *Catalog) Class(iri string) *Item { return c.classes[iri] }

// ClassNamed returns the class that the last words of a text name, as those of "1997 film" do, or nil.
func (c *Catalog) ClassNamed(text string) *Item {
	for words := graph.Fold(text); words != ""; _, words, _ = strings.Cut(words, " ") {
		if class := c.named[words]; class != nil {
			return class
		}
	}
	return nil
}

// ClassOpening returns the class that the first words of a text name, in the singular or the plural, or nil.
func (c *Catalog) ClassOpening(text string) *Item {
	words := strings.Fields(text)
	for n := min(len(words), 3); n > 0; n-- {
		if stems := graph.Stems(strings.Join(words[:n], " ")); len(stems) == n && c.stemmed[strings.Join(stems, " ")] != nil {
			return c.stemmed[strings.Join(stems, " ")]
		}
	}
	return nil
}

// Within reports whether one class is another, or below it.
func (c *Catalog) Within(class, other string) bool { return slices.Contains(c.ancestors(class), other) }

// ancestors returns a class and all that are above it.
func (c *Catalog) ancestors(class string) []string {
	found := []string{class}
	for i := 0; i < len(found); i++ {
		if item := c.classes[found[i]]; item != nil {
			for _, parent := range item.Parents {
				if !slices.Contains(found, parent) {
					found = append(found, parent)
				}
			}
		}
	}
	return found
}

// Typical returns the two most specific classes that at least a third of a profile's typed values have.
func (c *Catalog) Typical(p graph.Profile) []*Item {
	var common []*Item
	for _, m := range p.Classes {
		if class := c.classes[m.Class]; class != nil && 3*m.Count >= p.Typed {
			common = append(common, class)
		}
	}
	slices.SortFunc(common, func(a, b *Item) int { return cmp.Or(b.depth-a.depth, cmp.Compare(a.IRI, b.IRI)) })
	return common[:min(len(common), 2)]
}

// Close releases the tables.
func (c *Catalog) Close() {
	c.Relations.keys.Free()
	c.Classes.keys.Free()
}
