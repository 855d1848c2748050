package kb

import (
	"cmp"
	"context"
	"slices"
	"sort"
	"strings"

	"karl/graph"
)

// maxSuggestions is the most that Suggest returns.
const maxSuggestions = 100

// Suggest returns the n most prominent entities that have a name which starts with prefix, and at most 100.
func (k *KB) Suggest(prefix string, n int) []graph.Entity {
	if n <= 0 || len(prefix) > graph.MaxNameBytes {
		return nil
	}
	text := graph.Fold(prefix)
	if text == "" {
		return nil
	}
	var entities []graph.Entity
	_ = k.reading(context.Background(), func() { // a closed or damaged index has none to suggest
		for _, name := range k.leading(text, min(n, maxSuggestions)) {
			entities = append(entities, k.entity(name, graph.Match(k.names.entries[name].match)))
		}
	})
	return entities
}

// leading returns the lowest names that start with text, one for each of n IRIs.
// It reads only the blocks of the alphabetical order whose leaders are low enough.
func (x *index) leading(text string, n int) []uint32 {
	names := &x.names
	all := names.alphabetical
	start := sort.Search(len(all), func(i int) bool { return names.folded.at(all[i]) >= text })
	end := start + sort.Search(len(all)-start, func(i int) bool {
		return !strings.HasPrefix(names.folded.at(all[start+i]), text)
	})
	var best []uint32
	beats := func(name uint32) bool { return len(best) < n || name < best[n-1] }
	byEntity := func(a, b uint32) int { return cmp.Compare(names.entries[a].entity, names.entries[b].entity) }
	for block := start / blockSize; block*blockSize < end; block++ {
		if !beats(names.leaders[block]) {
			continue
		}
		for _, name := range all[max(start, block*blockSize):min(end, (block+1)*blockSize)] {
			if !beats(name) || x.terms.isLiteral(names.entries[name].entity) {
				continue
			}
			if at, found := slices.BinarySearchFunc(best, name, byEntity); found {
				best[at] = min(best[at], name)
			} else {
				best = slices.Insert(best, at, name)[:min(len(best)+1, n)]
			}
		}
	}
	return best
}
