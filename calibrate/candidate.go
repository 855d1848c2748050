package calibrate

import (
	"context"

	"karl/answer"
	"karl/query"
)

// candidate is a model of the run's own, on the graph as it is now.
type candidate struct {
	*answer.Service
	file   []byte
	grades grades
}

// carry returns a copy of a model that has been told of renames, and is otherwise the same.
func (r *run) carry(ctx context.Context, c *candidate, renames []Rename, now *Snapshot) (*candidate, error) {
	told, err := r.copyOf(ctx, c.Service, renames...)
	if err != nil {
		return nil, err
	}
	p := newReplayer(told.Service, now)
	for key, sparql := range told.Model.Approved {
		q, err := query.Parse(sparql)
		if err != nil {
			return nil, err
		}
		told.Model.Approved[key] = p.renamed(q).String()
	}
	return r.copyOf(ctx, told.Service)
}

// copyOf reads a service's model back from its file, and then tells it of some renames.
func (r *run) copyOf(ctx context.Context, s *answer.Service, renames ...Rename) (*candidate, error) {
	file, err := s.Model.Encode(s.Catalog)
	if err != nil {
		return nil, err
	}
	model, err := s.Model.Reload(file)
	if err != nil {
		return nil, err
	}
	for _, rename := range renames {
		model.Labels.Rename(rename.From.IRI, rename.From.Label, rename.To.IRI)
	}
	if s, err = answer.NewService(ctx, model, r.Graphs); err != nil {
		model.Free()
		return nil, err
	}
	c := &candidate{s, file, grades{}}
	r.candidates = append(r.candidates, c)
	return c, nil
}
