package calibrate

import (
	"context"
	"errors"
	"slices"

	"github.com/zeebo/xxh3"
	"golang.org/x/sync/errgroup"

	"karl/graph"
	"karl/query"
)

const (
	snapshotFormat = 1

	maxSampled     = 1500 // relations, and as many classes: the most used
	sampleSubjects = 12
	sampleObjects  = 200
	queriesAtOnce  = 4
)

// Snapshot describes a graph's schema well enough to find renames once that graph is gone. Store it as JSON.
type Snapshot struct {
	Format    int      `json:"format"`
	Relations []Sample `json:"relations"`
	Classes   []Sample `json:"classes"`
	// Learned is a digest of the feedback that the model was calibrated with, or empty where it never was.
	Learned string `json:"learned,omitzero"`
}

// Sample is a relation or a class that is in use, with a few of its facts.
type Sample struct {
	Entry
	Subjects []string `json:"subjects,omitzero"` // IRIs that have the relation, or are in the class
	Objects  []uint32 `json:"objects,omitzero"`  // hashes of the relation's values for those, sorted
}

// TakeSnapshot describes a graph. It runs up to two small queries for each relation, and one for each class.
func TakeSnapshot(ctx context.Context, g graph.Graph) (*Snapshot, error) {
	described, err := g.Schema(ctx)
	if err != nil {
		return nil, err
	}
	s := &Snapshot{Format: snapshotFormat}
	for _, r := range described.Relations {
		s.Relations = append(s.Relations, Sample{Entry: Entry{r.IRI, r.Label, r.Count}})
	}
	for _, c := range described.Classes {
		s.Classes = append(s.Classes, Sample{Entry: Entry{c.IRI, c.Label, c.Count}})
	}
	if s.Relations, err = sampleAll(ctx, g, s.Relations, relationFacts); err != nil {
		return nil, err
	}
	s.Classes, err = sampleAll(ctx, g, s.Classes, classFacts)
	return s, err
}

var subject, object = query.Var("s"), query.Var("o")

// facts gives the pattern of all the facts of a relation or a class.
type facts func(iri string) query.Pattern

func relationFacts(iri string) query.Pattern {
	return query.Pattern{S: subject, P: query.IRI(iri), O: object}
}

func classFacts(iri string) query.Pattern {
	return query.Pattern{S: subject, P: query.IRI(query.Type), O: query.IRI(iri)}
}

// sampleAll returns those of the samples that are in use, with their facts.
func sampleAll(ctx context.Context, g graph.Graph, samples []Sample, of facts) ([]Sample, error) {
	uncounted := func(s Sample) bool { return s.Count == 0 }
	if slices.ContainsFunc(samples, func(s Sample) bool { return !uncounted(s) }) {
		samples = slices.DeleteFunc(samples, uncounted)
	}
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(queriesAtOnce)
	n := min(len(samples), maxSampled)
	for i := range n {
		group.Go(func() error { return samples[i].fill(ctx, g, of(samples[i].IRI)) })
	}
	err := group.Wait()
	unused := func(s Sample) bool { return uncounted(s) && s.Subjects == nil }
	return slices.Concat(slices.DeleteFunc(samples[:n], unused), samples[n:]), err
}

func (s *Sample) fill(ctx context.Context, g graph.Graph, pattern query.Pattern) error {
	found, err := values(ctx, g, &query.Query{Target: subject, Limit: sampleSubjects, Where: query.Group{Patterns: []query.Pattern{pattern}}})
	for _, t := range found {
		if t.Kind == query.KindIRI {
			s.Subjects = append(s.Subjects, t.Value)
		}
	}
	if err == nil && pattern.O.IsVar() && s.Subjects != nil {
		s.Objects, err = s.objectsOf(ctx, g, pattern)
	}
	return err
}

// among returns a pattern for the sample's subjects alone.
func (s *Sample) among(patterns ...query.Pattern) query.Group {
	terms := make([]query.Term, len(s.Subjects))
	for i, iri := range s.Subjects {
		terms[i] = query.IRI(iri)
	}
	return query.Group{Values: []query.Values{{Var: subject, Terms: terms}}, Patterns: patterns}
}

// objectsOf returns the hashes of the values that the sample's subjects have in a pattern. Of many it keeps the lowest,
// so that two samples of the same values agree in whatever order those come.
func (s *Sample) objectsOf(ctx context.Context, g graph.Graph, pattern query.Pattern) ([]uint32, error) {
	found, err := values(ctx, g, &query.Query{Target: object, Where: s.among(pattern)})
	var hashes []uint32
	for _, t := range found {
		if t.Kind == query.KindBlank {
			t.Value = "" // its name differs from one load to the next
		}
		hashes = append(hashes, uint32(xxh3.HashString(t.Value)))
	}
	hashes = slices.Compact(slices.Sorted(slices.Values(hashes)))
	return hashes[:min(len(hashes), sampleObjects)], err
}

// values returns what a query finds: nothing, where it is too costly.
func values(ctx context.Context, g graph.Graph, q *query.Query) ([]query.Term, error) {
	result, err := g.Run(ctx, q)
	if errors.Is(err, graph.ErrTooCostly) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	terms := make([]query.Term, len(result.Values))
	for i, v := range result.Values {
		terms[i] = v.Term
	}
	return terms, nil
}
