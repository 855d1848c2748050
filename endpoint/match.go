package endpoint

import (
	"cmp"
	"slices"
	"strings"

	"github.com/hbollon/go-edlib"

	"karl/graph"
)

// wording is a text, folded for comparison.
type wording struct {
	folded string
	words  []string
	short  []string // its shortened forms
}

func newWording(s string) wording {
	w := wording{folded: graph.Fold(s)}
	w.words = strings.Fields(w.folded)
	for _, form := range graph.Shorten(s) {
		w.short = append(w.short, graph.Fold(form))
	}
	return w
}

// match says how a label matches a name, if it does.
func (label wording) match(name wording, loose bool) (graph.Match, bool) {
	switch {
	case label.folded == name.folded:
		return graph.Exact, true
	case slices.Contains(label.short, name.folded):
		return graph.Shortened, true
	case !loose:
		return 0, false
	}
	lacking := 0
	for _, word := range name.words {
		if !slices.Contains(label.words, word) {
			lacking++
		}
	}
	if lacking == 0 {
		return graph.Partial, true
	}
	typos := min(len(name.folded)/4, 2)
	near := func(form string) bool { return edlib.OSADamerauLevenshteinDistance(form, name.folded) <= typos }
	return graph.Misspelt, near(label.folded) || slices.ContainsFunc(label.short, near) ||
		lacking == 1 && len(name.words) > 2 && len(label.words) <= len(name.words)+2 ||
		!slices.ContainsFunc(name.words, func(word string) bool { return !label.nearlyHas(word) })
}

func (label wording) nearlyHas(word string) bool {
	return slices.ContainsFunc(label.words, func(own string) bool {
		return own == word || len(word) > 4 && edlib.OSADamerauLevenshteinDistance(own, word) <= 1
	})
}

// best returns at most graph.MaxMatches different entities, in the order that Lookup promises.
func best(entities []graph.Entity) []graph.Entity {
	slices.SortFunc(entities, func(a, b graph.Entity) int {
		return cmp.Or(cmp.Compare(a.Match, b.Match), cmp.Compare(a.Term.Kind, b.Term.Kind), b.Degree-a.Degree,
			strings.Compare(a.Term.String(), b.Term.String()), strings.Compare(a.Name, b.Name))
	})
	seen := map[string]bool{}
	var kinds [graph.Misspelt + 1][]graph.Entity
	for _, e := range entities {
		if key := e.Term.String(); !seen[key] {
			seen[key], kinds[e.Match] = true, append(kinds[e.Match], e)
		}
	}
	graph.ShareRoom(kinds[:])
	return slices.Concat(kinds[:]...)
}
