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
	parcels    = 8   // on their way at once
	collection = 256 // the parcels after which the text that was parsed is reclaimed
)

// triples holds what has been read, with terms numbered in order of appearance.
type triples struct {
	terms   dictionary
	chunks  [][][3]id // so that growing never copies
	skipped int
}

// parcel is some triples on their way from the parser to the dictionary.
type parcel struct {
	keys    []key
	triples [][3]uint32 // places in keys
}

// packer puts triples into parcels.
type packer struct {
	parcel
	full, empty chan parcel
	forms       table
	last        [3]uint32 // the places of the triple before
	count       int
}

// readAll parses the sources on one goroutine, and numbers their terms on another.
func readAll(ctx context.Context, sources []source, o Options) (*triples, error) {
	t := &triples{}
	full, empty := make(chan parcel, parcels), make(chan parcel, parcels+1)
	for range parcels {
		empty <- parcel{}
	}
	var parser errgroup.Group
	parser.Go(func() (err error) {
		defer close(full)
		p := packer{full: full, empty: empty}
		t.skipped, err = p.parse(ctx, sources, o)
		t.terms.forms = p.forms
		full <- p.parcel
		return err
	})
	var numbers []id
	for p := range full {
		numbers = t.terms.internAll(numbers[:0], p.keys)
		for i, triple := range p.triples {
			p.triples[i] = [3]id{numbers[triple[0]], numbers[triple[1]], numbers[triple[2]]}
		}
		if t.chunks = append(t.chunks, p.triples); len(t.chunks)%collection == 0 {
			reclaim(t.terms.count())
		}
		empty <- parcel{p.keys[:0], make([][3]uint32, 0, parcelSize)}
	}
	return t, parser.Wait()
}

func (p *packer) parse(ctx context.Context, sources []source, o Options) (skipped int, err error) {
	var total, done int64
	for _, s := range sources {
		total += s.size
	}
	bar := o.bar(total)
	defer o.report("\n")
	for i, source := range sources {
		scope := "b" + strconv.Itoa(i) + "_" // each document's blank nodes are its own
		progress := func(n int64) { _ = bar.Set64(done + n) }
		broken, err := source.read(ctx, rdfio.Options{Skip: o.Skip, Progress: progress}, func(subject, predicate, object query.Term) error {
			p.put(0, &subject, scope)
			p.put(1, &predicate, scope)
			p.put(2, &object, scope)
			return p.endTriple()
		})
		if err != nil {
			return 0, err
		}
		skipped += broken
		progress(source.size)
		done += source.size
	}
	return skipped, nil
}

// put sets one term of the next triple.
func (p *packer) put(place int, t *query.Term, scope string) {
	k := key{t.Value, tagOf(t, &p.forms, (*table).intern)}
	if k.tag == tagBlank {
		k.text = scope + k.text
	}
	if len(p.triples) == 0 || p.keys[p.last[place]] != k { // neighbours often share terms
		p.last[place], p.keys = uint32(len(p.keys)), append(p.keys, k)
	}
}

func (p *packer) endTriple() error {
	if p.count++; p.count > maxTriples {
		return fmt.Errorf("an index holds at most %d triples", maxTriples)
	}
	if p.triples = append(p.triples, p.last); len(p.triples) == parcelSize {
		p.full <- p.parcel
		p.parcel = <-p.empty
	}
	return nil
}
