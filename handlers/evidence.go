package handlers

import (
	"cmp"
	"context"
	"slices"

	"karl/answer"
	"karl/graph"
	"karl/query"
)

// evidence is one match of a query in the graph: the triples that support one value of its answer.
type evidence struct {
	For     shown
	Triples []triple
}

type triple struct {
	Subject  shown
	Relation string
	Object   shown
}

// maxBranches bounds the ways through a query's unions that are tried for evidence.
const maxBranches = 4

// evidence returns the triples that make item a value of the query's target, or that make an Ask true. It returns nil
// where it finds none.
func (h *Handlers) evidence(ctx context.Context, a *answer.Answer, n names, item graph.Value) (*evidence, error) {
	q := a.Query
	if item.Term.Kind == query.KindBlank {
		return nil, nil // no query can name it
	}
	for _, branch := range branches(q.Where) {
		m := match{where: branch, bound: map[query.Term]graph.Value{}}
		if q.Form != query.Ask {
			m.bind(q.Target, item)
		}
		found, err := m.complete(ctx, h.backend, len(q.Where.Unions) > 0)
		if err != nil {
			return nil, err
		}
		if found && len(branch.Patterns) > 0 {
			return &evidence{For: show(item, a.Unit), Triples: m.triples(a, n)}, nil
		}
	}
	return nil, nil
}

// branches returns the first few groups without unions whose matches are matches of g.
func branches(g query.Group) []query.Group {
	if len(g.Unions) == 0 {
		return []query.Group{g}
	}
	var all []query.Group
	for _, side := range g.Unions[0] {
		all = append(all, branches(query.Group{
			Values: slices.Concat(g.Values, side.Values), Patterns: slices.Concat(g.Patterns, side.Patterns),
			Unions: slices.Concat(g.Unions[1:], side.Unions), Filters: slices.Concat(g.Filters, side.Filters),
			NotExists: slices.Concat(g.NotExists, side.NotExists),
		})...)
		if len(all) >= maxBranches {
			return all[:maxBranches]
		}
	}
	return all
}

// match is a group with values for some of its variables.
type match struct {
	where query.Group
	bound map[query.Term]graph.Value
}

func (m *match) bind(variable query.Term, v graph.Value) {
	m.bound[variable] = v
	if v.Term.Kind != query.KindBlank {
		m.where.Values = append(slices.Clip(m.where.Values), query.Values{Var: variable, Terms: []query.Term{v.Term}})
	}
}

// complete binds the other variables, one query each, and reports whether all have a value. Where the group is in
// doubt, it first asks whether there is a match at all.
func (m *match) complete(ctx context.Context, backend Backend, inDoubt bool) (bool, error) {
	if inDoubt {
		result, err := backend.Run(ctx, &query.Query{Form: query.Ask, Where: m.where})
		if err != nil || len(result.Values) == 0 || result.Values[0].Term != query.Boolean(true) {
			return false, err
		}
	}
	for _, p := range m.where.Patterns {
		for _, t := range []query.Term{p.S, p.P, p.O} {
			if _, ok := m.bound[t]; ok || !t.IsVar() {
				continue
			}
			result, err := backend.Run(ctx, &query.Query{Target: t, Where: m.where, Limit: 1})
			if err != nil || len(result.Values) == 0 {
				return false, err
			}
			m.bind(t, result.Values[0])
		}
	}
	return true, nil
}

func (m *match) triples(a *answer.Answer, n names) []triple {
	units := map[query.Term]string{a.Query.Target: a.Unit}
	resolve := func(t query.Term) graph.Value {
		if t.IsVar() {
			return m.bound[t]
		}
		return n.value(t)
	}
	return each(m.where.Patterns, func(p query.Pattern) triple {
		relation := resolve(p.P).Term
		object := show(resolve(p.O), cmp.Or(units[p.O], n[relation].Unit))
		return triple{Subject: show(resolve(p.S), ""), Relation: n.relation(relation), Object: object}
	})
}
