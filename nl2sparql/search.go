package nl2sparql

import (
	"cmp"
	"context"
	"slices"

	"karl/graph"
	"karl/internal/nn"
	"karl/internal/torch"
	"karl/linker"
	"karl/schema"
)

// Search says how to look for a question's readings.
type Search struct {
	Graph   graph.Graph
	Catalog *schema.Catalog
	Beam    int // the programs that are kept at each step; 1 is greedy
}

// DefaultBeam is the width of search for answering.
const DefaultBeam = 8

// In log-probability: how far behind the best a program is given up, and what it costs to find nothing in the graph.
const margin, emptyCost = 6.0, 2.5

// hypothesis is a program in the beam.
type hypothesis struct {
	draft *draft
	sight sight
	view  view
	row   int // of its last state in the decoder's cache
	Evidence
}

// rank orders the beam.
func (h *hypothesis) rank() float64 {
	return h.Score() - emptyCost*float64(nn.Flag(h.Unknown || h.Empty))
}

type searcher struct {
	*Model
	Search
	guide    *guide
	question *linker.Question
	encoded  *encoded
	finished []*hypothesis
}

// Translate returns the readings of a question, the likeliest first. There is always one, if only a refusal.
func (m *Model) Translate(ctx context.Context, q *linker.Question, search Search) ([]*Reading, error) {
	sr := &searcher{Model: m, Search: search, guide: newGuide(search.Graph, search.Catalog), question: q}
	var err error
	failure := torch.Run(torch.Mode{Device: m.bert.Device}, func(s *torch.Scope) { err = sr.run(ctx, s) })
	if err = cmp.Or(failure, err); err != nil {
		return nil, err
	}
	if len(sr.finished) == 0 {
		sr.finished = []*hypothesis{{draft: (&draft{}).then(Action{Op: OffTopic})}}
	}
	sortByRank(sr.finished)
	var readings []*Reading
	for _, h := range sr.finished {
		readings = append(readings, h.reading())
	}
	return readings, nil
}

func (sr *searcher) run(ctx context.Context, s *torch.Scope) error {
	sr.encoded = sr.encode(s, []*linker.Question{sr.question}, sr.Catalog, nil)
	beam, past := []*hypothesis{{draft: &draft{}}}, make([]nn.Memory, len(sr.decoder))
	for step := 0; step < maxActions && len(beam) > 0; step++ {
		if err := cmp.Or(ctx.Err(), sr.look(ctx, beam)); err != nil {
			return err
		}
		programs, rows := make([][]view, len(beam)), make([]int, len(beam))
		for i, h := range beam {
			h.view = sr.guide.view(sr.question, h.draft, h.sight)
			programs[i], rows[i], h.row = []view{h.view}, h.row, i
		}
		for i := range past {
			if step > 0 {
				past[i] = nn.Memory{Keys: past[i].Keys.Rows(rows), Values: past[i].Values.Rows(rows)}
			}
		}
		beam = sr.prune(sr.expand(sr.decode(sr.encoded, programs, past, nil), beam), sr.Beam)
	}
	return nil
}

// look gives each hypothesis its sight. A set that is known to be empty needs no call to the graph.
func (sr *searcher) look(ctx context.Context, beam []*hypothesis) error {
	var asking []*hypothesis
	var drafts []*draft
	for _, h := range beam {
		if h.sight = (sight{}); !h.Empty || !h.draft.focus.IsVar() {
			asking, drafts = append(asking, h), append(drafts, h.draft)
		}
	}
	sights, err := sr.guide.look(ctx, drafts)
	for i, s := range sights {
		h := asking[i]
		h.sight, h.Empty = s, h.Empty || h.draft.focus.IsVar() && s.set.Size == 0 && !s.set.Sampled
	}
	return err
}

// prune keeps the n best that are within the margin, also of the finished ones. Programs that find nothing may be
// what was asked, but get only a third of the places.
func (sr *searcher) prune(all []*hypothesis, n int) []*hypothesis {
	sortByRank(all)
	sortByRank(sr.finished)
	var kept []*hypothesis
	empty := 0
	for _, h := range all {
		if len(kept) == n || h.rank() < all[0].rank()-margin || len(sr.finished) > 0 && h.rank() < sr.finished[0].rank()-margin {
			break
		}
		if h.Unknown || h.Empty {
			if empty++; empty > (n+2)/3 {
				continue
			}
		}
		kept = append(kept, h)
	}
	return kept
}

func sortByRank(all []*hypothesis) {
	slices.SortStableFunc(all, func(a, b *hypothesis) int { return cmp.Compare(b.rank(), a.rank()) })
}
