package nl2sparql

import (
	"context"

	"karl/graph"
	"karl/linker"
	"karl/schema"
)

// Read returns the readings of whole programs that the decoder did not write, in one call to the graph.
// Of their Evidence, only Empty is known.
func Read(ctx context.Context, g graph.Graph, catalog *schema.Catalog, q *linker.Question, programs [][]Action) ([]*Reading, error) {
	guide, drafts := newGuide(g, catalog), make([]*draft, len(programs))
	for i, program := range programs {
		drafts[i] = &draft{}
		for _, a := range program[:len(program)-1] {
			drafts[i] = drafts[i].then(a)
		}
	}
	sights, err := guide.look(ctx, drafts)
	readings := make([]*Reading, len(sights))
	for i, s := range sights {
		h := hypothesis{draft: drafts[i].then(programs[i][len(programs[i])-1]), sight: s, view: guide.view(q, drafts[i], s)}
		h.Empty = s.set.Size == 0 && !s.set.Sampled
		readings[i] = h.reading()
	}
	return readings, err
}
