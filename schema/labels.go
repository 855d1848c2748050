// Package schema turns a graph's relations and classes into vectors by their labels, and scores them for a question.
package schema

import (
	"context"
	"fmt"
	"math"
	"slices"

	lru "github.com/hashicorp/golang-lru/v2"

	"karl/internal/bert"
	"karl/internal/nn"
	"karl/internal/torch"
)

// Labels embeds labels, and remembers the most recent, and those from before a rename. It is safe for concurrent use.
type Labels struct {
	encoder  *bert.Model
	meanings *lru.Cache[string, []float32]
	aliases  map[string]Alias // by the present IRI
}

const rememberedLabels = 30_000

// NewLabels returns an embedder that knows no label yet.
func NewLabels(encoder *bert.Model) *Labels {
	meanings, _ := lru.New[string, []float32](rememberedLabels) // fails only for a size below 1
	return &Labels{encoder, meanings, map[string]Alias{}}
}

// embed returns two unit vectors for each label, end to end: its meaning, which is the mean of BERT's last states,
// and its wording, which is the mean of its word embeddings.
func (l *Labels) embed(ctx context.Context, labels []string) ([][]float32, error) {
	width := l.encoder.Width
	meanings := map[string][]float32{}
	var unseen []string
	for _, label := range labels {
		if _, listed := meanings[label]; !listed {
			if meanings[label], _ = l.meanings.Get(label); meanings[label] == nil {
				unseen = append(unseen, label)
			}
		}
	}
	texts, err := l.encoder.Read(ctx, unseen, nil)
	if err != nil {
		return nil, err
	}
	vectors := make([][]float32, len(labels))
	return vectors, torch.Run(torch.Mode{Device: l.encoder.Device}, func(s *torch.Scope) {
		for _, text := range texts {
			last := s.Halves(text.States, len(text.Tokens), 2*width).Narrow(1, width, width)
			meanings[text.Raw] = last.Sum(0).Unit().Floats()
			l.meanings.Add(text.Raw, meanings[text.Raw])
		}
		ids, owners := []int{0}, []int{len(labels)} // a spare row, so that there is one even if no label has a word
		for i, label := range labels {
			tokens := l.encoder.Tokenize(label)
			for _, token := range tokens[1 : len(tokens)-1] {
				ids, owners = append(ids, token.ID), append(owners, i)
			}
		}
		wordings := s.Zeros(len(labels)+1, width).AddRows(owners, l.encoder.Words(s, ids)).Unit().Floats()
		for i, label := range labels {
			vectors[i] = slices.Concat(meanings[label], wordings[i*width:][:width])
		}
	})
}

const labelsEntry, aliasesEntry = "labels", "aliases"

// Save stores with a model the aliases, and the meanings of a catalog's labels, so that a start on a like graph need
// not compute those.
func (l *Labels) Save(f *nn.File, c *Catalog) error {
	var labels []string
	for _, item := range slices.Concat(c.Relations.Items, c.Classes.Items) {
		labels = append(labels, item.words)
	}
	slices.Sort(labels)
	labels = slices.Compact(labels)
	vectors, err := l.embed(context.Background(), labels)
	if err != nil {
		return err
	}
	var meanings []float32
	for _, vector := range vectors {
		meanings = append(meanings, vector[:l.encoder.Width]...)
	}
	f.Put(labelsEntry, labels)
	if len(l.aliases) > 0 {
		f.Put(aliasesEntry, l.aliases)
	}
	return torch.Run(torch.Mode{}, func(s *torch.Scope) {
		f.Arrays[labelsEntry] = nn.ArrayOf(s.Floats(meanings, len(labels), l.encoder.Width), true)
	})
}

// Load remembers what Save stored.
func (l *Labels) Load(f *nn.File) error {
	var labels []string
	if err := f.Get(labelsEntry, &labels); err != nil {
		return err
	}
	if _, renamed := f.Meta[aliasesEntry]; renamed {
		if err := f.Get(aliasesEntry, &l.aliases); err != nil {
			return err
		}
	}
	width := l.encoder.Width
	if shape := f.Arrays[labelsEntry].Shape; !slices.Equal(shape, []int{len(labels), width}) {
		return fmt.Errorf("its label vectors have the shape %v, and the encoder's width is %d", shape, width)
	}
	return torch.Run(torch.Mode{}, func(s *torch.Scope) {
		meanings := f.Arrays[labelsEntry].Tensor(s).Floats()
		for i, label := range labels {
			l.meanings.Add(label, meanings[i*width:][:width])
		}
	})
}

// Blend returns the unit mean of the items' meanings, or zeros for none.
func Blend(items []*Item, width int) []float32 {
	meanings := make([][]float32, len(items))
	for i, item := range items {
		meanings[i] = item.Meaning()
	}
	return unitSum(width, meanings...)
}

// unitSum adds the first width elements of some vectors, and scales the sum to length 1.
func unitSum(width int, vectors ...[]float32) []float32 {
	sum := make([]float32, width)
	for _, vector := range vectors {
		for i, x := range vector[:width] {
			sum[i] += x
		}
	}
	length := float32(math.Sqrt(float64(dot(sum, sum)) + 1e-8))
	for i := range sum {
		sum[i] /= length
	}
	return sum
}

func dot(a, b []float32) (sum float32) {
	for i, x := range a {
		sum += x * b[i]
	}
	return sum
}
