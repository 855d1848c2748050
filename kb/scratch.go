package kb

import (
	"cmp"
	"slices"
)

// scratch is the memory that calls reuse. Its sets and tallies are empty between calls.
type scratch struct {
	seenTerms, seenClasses bitset
	values                 []id
	classes                []uint32
	edges, members         tally // by edgeKey, and by place in Schema.Classes
}

func newScratch(x *index) *scratch {
	return &scratch{
		seenClasses: newBitset(uint32(len(x.classes))),
		edges:       tally{counts: make([]int32, 2*x.Answerable)},
		members:     tally{counts: make([]int32, len(x.Schema.Classes))},
	}
}

// tally counts small numbers.
type tally struct {
	counts []int32
	keys   []uint32 // those with a count
}

func (t *tally) add(key uint32, n int) {
	if n > 0 && t.counts[key] == 0 {
		t.keys = append(t.keys, key)
	}
	t.counts[key] += int32(n)
}

// drain empties a tally into a list, the most frequent first.
func drain[T any](t *tally, item func(key uint32, count int) T) []T {
	if len(t.keys) == 0 {
		return nil
	}
	slices.SortFunc(t.keys, func(a, b uint32) int { return cmp.Or(int(t.counts[b]-t.counts[a]), cmp.Compare(a, b)) })
	items := make([]T, len(t.keys))
	for i, key := range t.keys {
		items[i], t.counts[key] = item(key, int(t.counts[key])), 0
	}
	t.keys = t.keys[:0]
	return items
}
