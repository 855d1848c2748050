package kb

import (
	"context"
	"fmt"
	"math"
	"strconv"

	"golang.org/x/sync/errgroup"

	"karl/internal/rdfio"
	"karl/query"
)

const (
	maxTriples = math.MaxUint32 / 4 // keeps every count and every term's number within 32 bits
	parcelSize = 1 << 11
	parcels    = 8 // on their way at once
)

// triples holds what has been read, with terms numbered in order of appearance.
type triples struct {
	terms   dictionary
	chunks  [][][3]id // so that growing never copies
	count   int
	skipped int
}

// parcel is some triples on their way from the parser to the dictionary.
type parcel [][3]query.Term

// readAll parses the sources on one goroutine, and numbers their terms on another.
func readAll(ctx context.Context, sources []source, o Options) (*triples, error) {
	t := &triples{}
	full, empty := make(chan parcel, parcels), make(chan parcel, parcels)
	for range parcels {
		empty <- make(parcel, 0, parcelSize)
	}
	var parser errgroup.Group
	parser.Go(func() error {
		defer close(full)
		current := <-empty
		err := t.parse(ctx, sources, o, func(triple [3]query.Term) {
			if current = append(current, triple); len(current) == parcelSize {
				full <- current
				current = <-empty
			}
		})
		full <- current
		return err
	})
	for p := range full {
		t.number(p)
		empty <- p[:0]
	}
	return t, parser.Wait()
}

func (t *triples) parse(ctx context.Context, sources []source, o Options, emit func([3]query.Term)) error {
	var total, done int64
	for _, s := range sources {
		total += s.size
	}
	bar := o.bar(total)
	defer o.report("\n")
	for i, source := range sources {
		scope := "b" + strconv.Itoa(i) + "_" // each document's blank nodes are its own
		progress := func(n int64) { _ = bar.Set64(done + n) }
		skipped, err := source.read(ctx, rdfio.Options{Skip: o.Skip, Progress: progress}, func(s, p, o query.Term) error {
			if t.count++; t.count > maxTriples {
				return fmt.Errorf("an index holds at most %d triples", maxTriples)
			}
			emit([3]query.Term{scoped(s, scope), p, scoped(o, scope)})
			return nil
		})
		if err != nil {
			return err
		}
		t.skipped += skipped
		progress(source.size)
		done += source.size
	}
	return nil
}

func scoped(t query.Term, scope string) query.Term {
	if t.Kind == query.KindBlank {
		t.Value = scope + t.Value
	}
	return t
}

func (t *triples) number(p parcel) {
	chunk := make([][3]id, len(p))
	for i := range p {
		for place, term := range p[i] {
			if i > 0 && term == p[i-1][place] { // neighbours often share terms
				chunk[i][place] = chunk[i-1][place]
			} else {
				chunk[i][place] = t.terms.number(term, (*table).intern)
			}
		}
	}
	t.chunks = append(t.chunks, chunk)
}
