// Package vectorspace places terms and queries in the space of word vectors, where head + relation = tail,
// and gives the reward that weights KARL's training loss.
package vectorspace

import (
	"math"

	"karl/glove"
	"karl/query"
)

// Vector is a point in a Space.
type Vector []float32

func (v Vector) add(scale float32, other Vector) {
	for i, x := range other {
		v[i] += scale * x
	}
}

// Similarity is (cos + 1) / 2, in [0, 1]. A zero vector has no direction, and gives 0.5.
func Similarity(a, b Vector) float64 {
	var ab, aa, bb float64
	for i := range a {
		x, y := float64(a[i]), float64(b[i])
		ab, aa, bb = ab+x*y, aa+x*x, bb+y*y
	}
	if aa == 0 || bb == 0 {
		return 0.5
	}
	return min(max((ab/math.Sqrt(aa*bb)+1)/2, 0), 1)
}

// Space turns terms and queries into vectors. It is safe for concurrent use.
type Space struct{ words wordVectors }

type wordVectors interface {
	Width() int
	Vector(word string) []float32 // nil for a word that has none
}

// New returns the space of words, which must stay open while it is in use.
func New(words *glove.Vectors) *Space { return &Space{words} }

func (s *Space) zero() Vector { return make(Vector, s.words.Width()) }

// Term returns the sum of the vectors of the words in t's name, without stop words. It is zero for a
// variable, and for rdf:type, so that a thing lies where its class does.
func (s *Space) Term(t query.Term) Vector {
	sum := s.zero()
	if t != query.IRI(query.Type) {
		for _, word := range words(t) {
			sum.add(1, s.words.Vector(word))
		}
	}
	return sum
}

// Reward is 2 − Similarity of the two queries' vectors: from 1 for the gold query itself to 2 for its
// opposite. It is 2 when nothing was decoded.
func (s *Space) Reward(decoded, gold *query.Query) float64 {
	switch {
	case decoded == nil:
		return 2
	case query.Equal(decoded, gold): // even if none of its words has a vector
		return 1
	}
	return 2 - Similarity(s.Query(decoded), s.Query(gold))
}
