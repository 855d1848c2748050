package vectorspace

import (
	"math/rand/v2"

	"github.com/zeebo/xxh3"
)

// Plain returns a space that needs no GloVe file. Each word has a direction of its own, nearly at right angles to all
// others, so two queries are as alike as the words that they share, and synonyms count as different.
func Plain() *Space { return &Space{hashedWords{}} }

type hashedWords struct{}

func (hashedWords) Width() int { return 1024 }

func (h hashedWords) Vector(word string) []float32 {
	signs := rand.NewPCG(xxh3.HashString(word), 0)
	vector := make([]float32, h.Width())
	for i := range vector {
		vector[i] = float32(signs.Uint64()&2) - 1
	}
	return vector
}
