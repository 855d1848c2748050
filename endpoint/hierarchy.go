package endpoint

import (
	"cmp"
	"context"
	"slices"
	"strings"
)

// readHierarchy reads the superclasses, of the declared classes only or of all, and whether entities are typed with them.
func (s *survey) readHierarchy(ctx context.Context, t *transport, d *draft, declared bool) error {
	r, err := t.ask(ctx, "hierarchy", args{"Declared": declared, "Limit": maxDeclared})
	if err != nil {
		return err
	}
	var used int
	var implicit []row
	for _, row := range r.rows {
		if !listed(row["x"]) || !listed(row["parent"]) || row["x"] == row["parent"] {
			continue
		}
		class, parent := d.class(row["x"].Value), d.class(row["parent"].Value)
		class.Parents = append(class.Parents, parent.IRI)
		used += row.int("used")
		if row.int("implicit") == 1 {
			implicit = append(implicit, row)
		}
	}

	s.ancestors = map[string][]string{}
	for iri, class := range d.classes {
		slices.Sort(class.Parents)
		class.Parents = slices.Compact(class.Parents)
		s.ancestors[iri] = d.ancestors(iri)
	}
	members := map[string]int{}
	for _, row := range implicit {
		class, parent := row["x"].Value, row["parent"].Value
		for _, above := range append([]string{parent}, s.ancestors[parent]...) {
			d.classes[above].Implicit = true
			members[above] += d.classes[class].Count
		}
		if !declared || 2*len(implicit) > used {
			s.depth = max(s.depth, min(len(s.ancestors[class]), maxDepth))
		}
	}
	for iri, n := range members {
		d.classes[iri].Count += n
	}
	return nil
}

// ancestors returns the superclasses of a class, the nearest first.
func (d *draft) ancestors(class string) []string {
	found := []string{class}
	for i := 0; i < len(found); i++ {
		for _, parent := range d.classes[found[i]].Parents {
			if !slices.Contains(found, parent) {
				found = append(found, parent)
			}
		}
	}
	return found[1:]
}

// withAncestors returns the Answerable ones of some classes with their superclasses, the most specific first.
func (s *survey) withAncestors(classes []string) []string {
	var all []string
	for _, class := range classes {
		if listed(iris(class)[0]) {
			all = append(append(all, class), s.ancestors[class]...)
		}
	}
	slices.SortFunc(all, func(a, b string) int {
		return cmp.Or(len(s.ancestors[b])-len(s.ancestors[a]), strings.Compare(a, b))
	})
	return slices.Compact(all)
}
