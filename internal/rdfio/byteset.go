package rdfio

import "strings"

// byteSet is a set of bytes, with a 1 for each member.
type byteSet [256]uint8

func setOf(members string) (set byteSet) {
	for _, c := range []byte(members) {
		set[c] = 1
	}
	return set
}

// allBut returns the set of all bytes from first up, less some.
func allBut(first int, others string) (set byteSet) {
	for c := first; c < len(set); c++ {
		if strings.IndexByte(others, byte(c)) < 0 {
			set[c] = 1
		}
	}
	return set
}

func (set *byteSet) holds(c byte) bool { return set[c] != 0 }

// holdsAll reports whether s has only bytes of the set. Most of a graph file passes through it, so it tests eight
// bytes for each branch.
func (set *byteSet) holdsAll(s string) bool {
	all := uint8(1)
	for ; len(s) >= 8; s = s[8:] {
		all &= set[s[0]] & set[s[1]] & set[s[2]] & set[s[3]] & set[s[4]] & set[s[5]] & set[s[6]] & set[s[7]]
	}
	for i := range len(s) {
		all &= set[s[i]]
	}
	return all != 0
}

// span returns the length of the start of s that has only bytes of the set.
func (set *byteSet) span(s string) int {
	for i := range len(s) {
		if !set.holds(s[i]) {
			return i
		}
	}
	return len(s)
}
