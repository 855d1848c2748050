package kb

import (
	"math/bits"
	"slices"

	"github.com/zeebo/xxh3"
)

// key is a text and a tag.
type key struct {
	text string
	tag  uint32
}

func (k key) hash() uint64 { return xxh3.HashString(k.text) + uint64(k.tag)*0x9e3779b97f4a7c15 }

// table numbers distinct keys.
type table struct {
	texts
	tags  []uint32
	slots []uint32 // open addressing: a key's number plus one, or 0; the length is a power of two
}

// probe returns the slot that a hash starts at. The next hash gives the next slot.
func (t *table) probe(hash uint64) *uint32 { return &t.slots[hash&uint64(len(t.slots)-1)] }

// slot returns the place in slots that holds the key, or the empty one where it belongs.
func (t *table) slot(k key, hash uint64) *uint32 {
	for i := range uint64(len(t.slots)) {
		if s := t.probe(hash + i); *s == 0 || t.at(*s-1) == k.text && t.tags[*s-1] == k.tag {
			return s
		}
	}
	return new(uint32) // the table has no slots yet, or is damaged
}

// find returns a key's number, or none.
func (t *table) find(text string, tag uint32) uint32 {
	k := key{text, tag}
	return *t.slot(k, k.hash()) - 1
}

// intern returns a key's number, adding it if it is new.
func (t *table) intern(text string, tag uint32) uint32 {
	k := key{text, tag}
	return t.internHashed(k, k.hash())
}

func (t *table) internHashed(k key, hash uint64) uint32 {
	if 2*len(t.tags) >= len(t.slots) {
		t.rehash()
	}
	s := t.slot(k, hash)
	if *s == 0 {
		t.add(k.text)
		t.tags = push(t.tags, k.tag)
		*s = t.count()
	}
	return *s - 1
}

// overlap is how many keys wait for memory together.
const overlap = 128

// internAll appends the number of each key in turn. In a table larger than the cache it is far quicker than intern.
func (t *table) internAll(numbers []uint32, keys []key) []uint32 {
	var hashes [overlap]uint64
	for some := range slices.Chunk(keys, overlap) {
		for i, k := range some {
			hashes[i] = k.hash()
		}
		t.prefetch(hashes[:len(some)])
		for i, k := range some {
			numbers = append(numbers, t.internHashed(k, hashes[i]))
		}
	}
	return numbers
}

// prefetch reads what the first probe of each hash needs. No read in a loop depends on another, so their cache misses
// overlap. The result only keeps the compiler from dropping them.
//
//go:noinline
func (t *table) prefetch(hashes []uint64) (sum uint32) {
	if len(t.bytes) == 0 {
		return 0
	}
	var found [overlap]uint64
	for i, hash := range hashes {
		found[i] = uint64(*t.probe(hash))
	}
	for i, s := range found {
		n := max(s, 1) - 1
		found[i], sum = t.ends[n], sum+t.tags[n]
	}
	const typicalText = 40
	for _, end := range found {
		sum += uint32(t.bytes[max(end, 1)-1] + t.bytes[max(end, typicalText)-typicalText])
	}
	return sum
}

func (t *table) rehash() {
	t.slots = allocate[uint32](2 << bits.Len32(t.count()))
	var hashes [overlap]uint64
	for first := uint32(0); first < t.count(); first += overlap {
		some := hashes[:min(overlap, t.count()-first)]
		for i := range some {
			some[i] = key{t.at(first + uint32(i)), t.tags[first+uint32(i)]}.hash()
		}
		for i, hash := range some {
			for *t.probe(hash) != 0 {
				hash++
			}
			*t.probe(hash) = first + uint32(i) + 1
		}
	}
}
