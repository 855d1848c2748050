package kb

import (
	"cmp"
	"encoding/binary"
	"slices"
	"strings"

	"github.com/zeebo/xxh3"
)

// nameIndex finds entities by their folded names. Names are numbered in the order of their entities' prominence.
type nameIndex struct {
	folded       texts
	entries      []entry
	alphabetical []uint32 // the names by their text, then by their kind of match, then by number
	leaders      []uint32 // the lowest name in each block of alphabetical

	words    table         // the words of the IRIs' names
	postings lists[uint32] // by word, sorted: the names that have it
	similar  lists[uint32] // the words, by the hash of each one and of what is left of it without one letter
}

// entry says what a name means.
type entry struct {
	entity id
	source id     // the term whose label the name was made from
	match  uint32 // a graph.Match
}

const blockSize = 256

func (x *nameIndex) add(folded string, e entry) {
	x.folded.add(folded)
	x.entries = append(x.entries, e)
}

// concat sets the entries to those of all the parts.
func (x *nameIndex) concat(parts []nameIndex) {
	var count, size int
	for _, part := range parts {
		count, size = count+len(part.entries), size+len(part.folded.bytes)
	}
	x.folded, x.entries = texts{allocate[uint64](count)[:0], allocate[byte](size)[:0]}, allocate[entry](count)[:0]
	for _, part := range parts {
		for n, e := range part.entries {
			x.add(part.folded.at(uint32(n)), e)
		}
	}
}

// equal returns the names with the given text.
func (x *nameIndex) equal(text string) []uint32 {
	return span(x.alphabetical,
		func(n uint32) bool { return x.folded.at(n) < text }, func(n uint32) bool { return x.folded.at(n) == text })
}

// finish derives the rest of the index from the entries.
func (x *nameIndex) finish(terms *dictionary) {
	beside(func() { x.sort(terms) }, func() { x.indexWords(terms) })
}

// group tells apart the kinds of entry that share Lookup's room: it is the kind of match, or literalGroup.
func (e entry) group(terms *dictionary) int {
	if terms.isLiteral(e.entity) {
		return literalGroup
	}
	return int(e.match)
}

func (x *nameIndex) sort(terms *dictionary) {
	type sortKey struct {
		head uint64 // the first bytes, which settle most comparisons
		name uint32
	}
	keys := allocate[sortKey](len(x.entries))
	for n := range x.folded.count() {
		var head [8]byte
		copy(head[:], x.folded.at(n))
		keys[n] = sortKey{binary.BigEndian.Uint64(head[:]), n}
	}
	slices.SortFunc(keys, func(a, b sortKey) int {
		if a.head != b.head {
			return cmp.Compare(a.head, b.head)
		}
		if c := strings.Compare(x.folded.at(a.name), x.folded.at(b.name)); c != 0 {
			return c
		}
		return cmp.Or(x.entries[a.name].group(terms)-x.entries[b.name].group(terms), cmp.Compare(a.name, b.name))
	})
	x.alphabetical = make([]uint32, len(keys))
	for i, k := range keys {
		x.alphabetical[i] = k.name
	}
	for block := range slices.Chunk(x.alphabetical, blockSize) {
		x.leaders = append(x.leaders, slices.Min(block))
	}
}

func (x *nameIndex) indexWords(terms *dictionary) {
	uses := lists[uint32]{starts: allocate[uint32](len(x.entries) + 1)} // by name: its words
	var words []key
	var numbers []uint32
	for n, e := range x.entries {
		start := len(words)
		if !terms.isLiteral(e.entity) {
			for w := range strings.SplitSeq(x.folded.at(uint32(n)), " ") {
				if !slices.Contains(words[start:], key{text: w}) {
					words = append(words, key{text: w})
				}
			}
		}
		uses.starts[n+1] = uses.starts[n] + uint32(len(words)-start)
		if len(words) >= 8*overlap || n == len(x.entries)-1 {
			numbers = x.words.internAll(numbers[:0], words)
			uses.items, words = push(uses.items, numbers...), words[:0]
		}
	}
	beside(func() { x.postings = transpose(uses, x.words.count()) }, x.indexSimilar)
}

func (x *nameIndex) indexSimilar() {
	count := uint32(len(x.words.bytes) + 1)
	buckets := lists[uint32]{make([]uint32, x.words.count()+1), allocate[uint32](int(count + x.words.count()))[:0]} // by word
	for w := range x.words.count() {
		if text := x.words.at(w); isMendable(text) {
			eachBucket([]byte(text), 0, count, func(bucket uint32) { buckets.items = append(buckets.items, bucket) })
		}
		buckets.starts[w+1] = uint32(len(buckets.items))
	}
	x.similar = transpose(buckets, count)
}

// maxMendable is the length in bytes of the longest word in which typos are sought.
const maxMendable = 30

// isMendable reports whether a word can have a typo: a number that differs by a digit is another number.
func isMendable(word string) bool {
	return len(word) <= maxMendable && !strings.ContainsAny(word, "0123456789")
}

// eachBucket visits the buckets of a word and of what is left of it without each byte from some place on.
// Two words that are one edit apart share a bucket.
func eachBucket(word []byte, from int, buckets uint32, visit func(bucket uint32)) {
	bucket := func(b []byte) uint32 { return uint32(xxh3.Hash(b) >> 32 * uint64(buckets) >> 32) }
	visit(bucket(word))
	if len(word) < 3 || from >= len(word) {
		return
	}
	var buffer [maxMendable + 1]byte
	rest := append(append(buffer[:0], word[:from]...), word[from+1:]...)
	visit(bucket(rest))
	for i := from; i < len(rest); i++ {
		if rest[i] != word[i] {
			rest[i] = word[i]
			visit(bucket(rest))
		}
	}
}
