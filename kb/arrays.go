package kb

import (
	"slices"
	"sort"
	"sync/atomic"
	"unsafe"
)

// lists is a sequence of lists, laid end to end.
type lists[T any] struct {
	starts []uint32 // one for each list, and the end of the last
	items  []T
}

func (l *lists[T]) at(i uint32) []T { return l.items[l.starts[i]:l.starts[i+1]] }

func (l *lists[T]) count() uint32 { return uint32(len(l.starts) - 1) }

// gather makes n lists of what each adds, in the order that it adds them. It calls each twice.
func gather[T any](n uint32, each func(add func(list uint32, item T))) lists[T] {
	starts := allocate[uint32](int(n) + 2)
	each(func(list uint32, _ T) { starts[list+2]++ })
	for i := 2; i < len(starts); i++ {
		starts[i] += starts[i-1]
	}
	items := allocate[T](int(starts[n+1]))
	each(func(list uint32, item T) {
		items[starts[list+1]] = item
		starts[list+1]++
	})
	return lists[T]{starts[:n+1], items}
}

// transpose returns, for each number below n, the lists that have it.
func transpose(l lists[uint32], n uint32) lists[uint32] {
	return gather(n, func(add func(uint32, uint32)) {
		for i := range l.count() {
			for _, item := range l.at(i) {
				add(item, i)
			}
		}
	})
}

// sortEach sorts each list.
func sortEach(l lists[edge]) {
	inParallel(l.count(), func(from, to uint32) {
		for i := from; i < to; i++ {
			slices.Sort(l.at(i))
		}
	})
}

// texts is a sequence of strings, laid end to end.
type texts struct {
	ends  []uint64
	bytes []byte
}

// at returns a view of the index's memory, which must be cloned before it leaves the package.
func (t *texts) at(i uint32) string {
	var start uint64
	if i > 0 {
		start = t.ends[i-1]
	}
	b := t.bytes[start:t.ends[i]]
	return unsafe.String(unsafe.SliceData(b), len(b))
}

func (t *texts) count() uint32 { return uint32(len(t.ends)) }

func (t *texts) add(s string) {
	t.bytes = push(t.bytes, unsafe.Slice(unsafe.StringData(s), len(s))...)
	t.ends = push(t.ends, uint64(len(t.bytes)))
}

// gallop returns the position of the first item that is not below x. It is quickest when that is near the start.
func gallop[T ~uint32 | ~uint64](sorted []T, x T) int {
	const near = 16 // so few are quicker read than halved
	for i, item := range sorted[:min(near, len(sorted))] {
		if item >= x {
			return i
		}
	}
	if len(sorted) <= near {
		return len(sorted)
	}
	end := 2 * near
	for end <= len(sorted) && sorted[end-1] < x {
		end *= 2
	}
	i, _ := slices.BinarySearch(sorted[end/2:min(end, len(sorted))], x)
	return end/2 + i
}

func contains[T ~uint32 | ~uint64](sorted []T, x T) bool {
	_, ok := slices.BinarySearch(sorted, x)
	return ok
}

// span returns the items that match, given that those which are before them come first and those after them last.
func span[T any](items []T, before, matches func(T) bool) []T {
	items = items[sort.Search(len(items), func(i int) bool { return !before(items[i]) }):]
	end := 1
	for end <= len(items) && matches(items[end-1]) {
		end *= 2
	}
	return items[:sort.Search(min(end, len(items)), func(i int) bool { return !matches(items[i]) })]
}

// bitset is a set of small numbers.
type bitset []uint64

func newBitset(n uint32) bitset { return make(bitset, n/64+1) }

func (b bitset) has(i uint32) bool { return atomic.LoadUint64(&b[i/64])&(1<<(i%64)) != 0 }
func (b bitset) add(i uint32)      { b[i/64] |= 1 << (i % 64) }
func (b bitset) remove(i uint32)   { b[i/64] &^= 1 << (i % 64) }

// addShared is add for a set that other goroutines use too.
func (b bitset) addShared(i uint32) { atomic.OrUint64(&b[i/64], 1<<(i%64)) }
