package kb

import "slices"

// neighbours returns the words within one or two edits of a text, itself included.
func (x *nameIndex) neighbours(text string, edits int) []uint32 {
	var found []uint32
	if !isMendable(text) {
		if w := x.words.find(text, 0); w != none {
			found = append(found, w)
		}
		return found
	}
	var buckets []uint32
	near := func(word []byte, from int) {
		eachBucket(word, from, x.similar.count(), func(bucket uint32) { buckets = append(buckets, bucket) })
	}
	near([]byte(text), 0)
	if edits > 1 {
		eachEdit(text, near)
	}
	for _, bucket := range buckets { // a loop of its own, so that its cache misses overlap
		found = append(found, x.similar.at(bucket)...)
	}
	found = slices.DeleteFunc(found, func(w uint32) bool { return distance(text, x.words.at(w), edits) > edits })
	slices.Sort(found)
	return slices.Compact(found)
}

// eachEdit visits the texts that are one edit from a word, with the letters of English.
// A second edit need only be sought from the place of the first.
func eachEdit(word string, visit func(edited []byte, at int)) {
	head := make([]byte, 0, len(word)+1)
	for i := 0; i <= len(word); i++ {
		head = append(head[:0], word[:i]...)
		if i < len(word) {
			visit(append(head, word[i+1:]...), i)
		}
		if i+1 < len(word) {
			visit(append(append(head, word[i+1], word[i]), word[i+2:]...), i)
		}
		for letter := byte('a'); letter <= 'z'; letter++ {
			visit(append(append(head, letter), word[i:]...), i)
			if i < len(word) {
				visit(append(append(head, letter), word[i+1:]...), i)
			}
		}
	}
}

// distance counts the bytes to insert, delete, replace or swap with the next to turn a into b.
// Once that is over limit it gives up, at no further cost, and returns limit+1.
func distance(a, b string, limit int) int {
	if len(a) > len(b)+limit || len(b) > len(a)+limit {
		return limit + 1
	}
	for a != "" && b != "" && a[0] == b[0] {
		a, b = a[1:], b[1:]
	}
	if a == "" || b == "" {
		return len(a) + len(b)
	}
	if limit == 0 {
		return 1
	}
	limit--
	best := min(distance(a[1:], b[1:], limit), distance(a[1:], b, limit), distance(a, b[1:], limit))
	if len(a) > 1 && len(b) > 1 && a[0] == b[1] && a[1] == b[0] {
		best = min(best, distance(a[2:], b[2:], limit))
	}
	return 1 + best
}
