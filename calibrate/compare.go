package calibrate

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"karl/graph"
	"karl/query"
)

// minOverlap is how alike the facts of two relations, or the members of two classes, must be to count as a rename.
const minOverlap = 0.5

// Compare says how a graph, which now describes, differs from the one before.
func Compare(ctx context.Context, g graph.Graph, before, now *Snapshot) (c Changes, err error) {
	if before.Format != snapshotFormat {
		return c, fmt.Errorf("the stored schema has format %d, and this karl reads format %d", before.Format, snapshotFormat)
	}
	if c.Relations, err = diff(ctx, g, before.Relations, now.Relations, relationFacts); err != nil {
		return c, err
	}
	c.Classes, err = diff(ctx, g, before.Classes, now.Classes, classFacts)
	return c, err
}

func diff(ctx context.Context, g graph.Graph, before, now []Sample, of facts) (d Diff, err error) {
	removed, added := missingFrom(now, before), missingFrom(before, now)
	var pairs []Rename
	for _, old := range removed {
		heirs, err := heirsOf(ctx, g, old, added, of)
		if err != nil {
			return d, err
		}
		pairs = append(pairs, heirs...)
	}
	// A superclass has its subclass's members too, so the sizes settle what the facts leave open.
	fit := func(r Rename) float64 {
		return r.Overlap + float64(1+min(r.From.Count, r.To.Count))/float64(1+max(r.From.Count, r.To.Count))/2
	}
	slices.SortStableFunc(pairs, func(a, b Rename) int { return cmp.Compare(fit(b), fit(a)) })
	taken := map[string]bool{}
	for _, pair := range pairs {
		if !taken[pair.From.IRI] && !taken[pair.To.IRI] {
			d.Renamed, taken[pair.From.IRI], taken[pair.To.IRI] = append(d.Renamed, pair), true, true
		}
	}
	slices.SortStableFunc(d.Renamed, func(a, b Rename) int { return b.To.Count - a.To.Count })
	rest := func(samples []Sample) (entries []Entry) {
		for _, s := range samples {
			if !taken[s.IRI] {
				entries = append(entries, s.Entry)
			}
		}
		return entries
	}
	d.Added, d.Removed = rest(added), rest(removed)
	return d, nil
}

// missingFrom returns the samples whose IRIs a list lacks.
func missingFrom(list, samples []Sample) []Sample {
	listed := map[string]bool{}
	for _, s := range list {
		listed[s.IRI] = true
	}
	return slices.DeleteFunc(slices.Clone(samples), func(s Sample) bool { return listed[s.IRI] })
}

// heirsOf returns those of the added relations or classes that have the sampled facts of one that is gone.
func heirsOf(ctx context.Context, g graph.Graph, old Sample, added []Sample, of facts) (heirs []Rename, err error) {
	if len(old.Subjects) == 0 || len(added) == 0 {
		return nil, nil
	}
	probes := make([]graph.Probe, len(old.Subjects))
	for i, iri := range old.Subjects {
		probes[i].Focus = query.IRI(iri)
	}
	profiles, err := g.Relations(ctx, probes)
	if err != nil {
		return nil, err
	}
	shares := map[string]float64{} // of the subjects that have each relation or class
	for _, p := range profiles {
		for _, e := range p.Edges {
			if !e.Inverse {
				shares[e.Relation] += 1 / float64(len(profiles))
			}
		}
		for _, m := range p.Classes {
			shares[m.Class] += 1 / float64(len(profiles))
		}
	}
	for _, heir := range added {
		overlap := shares[heir.IRI]
		if overlap >= minOverlap && old.Objects != nil {
			objects, err := old.objectsOf(ctx, g, of(heir.IRI))
			if err != nil {
				return nil, err
			}
			overlap = min(overlap, dice(old.Objects, objects))
		}
		if overlap >= minOverlap {
			heirs = append(heirs, Rename{old.Entry, heir.Entry, math.Round(overlap*100) / 100})
		}
	}
	return heirs, nil
}

// dice is the share of the elements of two sets that are in both.
func dice(a, b []uint32) float64 {
	both := 0
	for _, x := range a {
		if slices.Contains(b, x) {
			both += 2
		}
	}
	return float64(both) / float64(len(a)+len(b))
}
