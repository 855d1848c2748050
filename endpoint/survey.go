package endpoint

import (
	"context"
	"errors"
	"maps"
	"reflect"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"karl/graph"
	"karl/query"
)

// fewLabels is the most labels that a server without a text index is asked to read through.
const fewLabels = 20_000

// otherLabelling lists the relations that name an entity without an rdfs:label, the best first.
var otherLabelling = iris(
	"http://www.w3.org/2004/02/skos/core#prefLabel", "http://xmlns.com/foaf/0.1/name", "http://schema.org/name",
	"https://schema.org/name", "http://purl.org/dc/terms/title", "http://purl.org/dc/elements/1.1/title",
)

// survey is what the client has learnt of the server and its graph.
type survey struct {
	virtuoso  bool
	indexed   bool  // labels can be searched with bif:contains
	fewLabels bool  // there are at most fewLabels of them
	untagged  bool  // some have no language
	labelling terms // the relations that give an entity's label, the best first

	schema     *graph.Schema
	namespaces []string            // where the IRIs that spell entities' names start
	ontology   map[string]bool     // the relations and classes, which are not entities
	ancestors  map[string][]string // by class
	// depth is how many rdfs:subClassOf steps a server must take to find an entity's classes: 0 where entities are
	// typed with their superclasses too.
	depth int

	expires time.Time
}

// surveyor holds the latest survey. An expired one stays in use while the next is made.
type surveyor struct {
	transport *transport
	ttl       time.Duration
	turn      chan struct{} // held while a survey is made
	latest    atomic.Pointer[survey]
}

// Schema implements graph.Graph. Counts are capped, and 0 where the server cannot give them cheaply. The same pointer
// is returned until the schema changes.
func (c *Client) Schema(ctx context.Context) (*graph.Schema, error) {
	s, err := c.survey.get(ctx)
	if err != nil {
		return nil, err
	}
	return s.schema, nil
}

func (v *surveyor) get(ctx context.Context) (*survey, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	if s := v.latest.Load(); s != nil {
		if time.Now().After(s.expires) {
			select {
			case v.turn <- struct{}{}:
				go v.renew(context.WithoutCancel(ctx), *s)
			default:
			}
		}
		return s, nil
	}
	select {
	case v.turn <- struct{}{}:
		defer func() { <-v.turn }()
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	if s := v.latest.Load(); s != nil {
		return s, nil
	}
	s, err := v.make(ctx)
	if err != nil {
		return nil, err
	}
	v.latest.Store(s)
	return s, nil
}

func (v *surveyor) renew(ctx context.Context, old survey) {
	defer func() { <-v.turn }()
	s, err := v.make(ctx)
	if err != nil {
		s = &old
		s.expires = time.Now().Add(v.ttl)
	} else if reflect.DeepEqual(s.schema, old.schema) {
		s.schema = old.schema
	}
	v.latest.Store(s)
}

func (v *surveyor) make(ctx context.Context) (*survey, error) {
	t, s := v.transport, &survey{}
	for _, step := range []func(context.Context, *transport) error{s.readServer, s.readLabels, s.readSchema} {
		if err := step(ctx, t); err != nil {
			return nil, err
		}
	}
	s.expires = time.Now().Add(max(v.ttl, time.Minute))
	return s, nil
}

func (s *survey) readServer(ctx context.Context, t *transport) error {
	r, err := t.ask(ctx, "is-virtuoso", args{})
	if err != nil && !errors.Is(err, errRefused) {
		return err
	}
	s.virtuoso = err == nil && len(r.rows) == 1 && r.rows[0].int("n") == 1
	t.virtuoso.Store(s.virtuoso)
	return nil
}

func (s *survey) readLabels(ctx context.Context, t *transport) error {
	r, err := t.ask(ctx, "label-sample", args{"Limit": fewLabels + 1})
	if err != nil {
		return err
	}
	sample := row{}
	for _, part := range r.rows {
		maps.Copy(sample, part)
	}
	s.fewLabels, s.untagged = sample.int("n") <= fewLabels, sample.int("untagged") > 0

	if words := strings.Fields(sample["word"].Value); s.virtuoso && len(words) > 0 {
		r, err := t.ask(ctx, "text-search", args{"Words": text(phrase(words[len(words)-1]))})
		if err != nil && !errors.Is(err, errRefused) {
			return err
		}
		s.indexed = err == nil && len(r.rows) > 0
	}

	s.labelling = iris(query.Label)
	if s.fewLabels {
		if r, err = t.ask(ctx, "used", args{"Relations": otherLabelling}); err != nil {
			return err
		}
		for _, relation := range otherLabelling {
			if slices.ContainsFunc(r.rows, func(r row) bool { return r["p"] == relation }) {
				s.labelling = append(s.labelling, relation)
			}
		}
	}
	return nil
}
