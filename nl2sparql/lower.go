package nl2sparql

import (
	"cmp"
	"math"
	"slices"

	"karl/graph"
	"karl/linker"
	"karl/query"
	"karl/schema"
)

// flatten keeps one branch of each UNION, since a gold query's branches are ways to say the same thing, and turns
// "?x = a || ?x = b" into VALUES.
func flatten(g query.Group) query.Group {
	flat := g.Clone()
	flat.Unions, flat.Filters = nil, nil
	filters := slices.Clone(g.Filters)
	for _, branches := range g.Unions {
		i := slices.IndexFunc(branches, func(b query.Group) bool {
			return !slices.ContainsFunc(b.Patterns, func(p query.Pattern) bool { return !graph.Answerable(p.O.Value) })
		})
		branch := flatten(branches[max(i, 0)])
		flat.Patterns, filters = append(flat.Patterns, branch.Patterns...), append(filters, branch.Filters...)
	}
	for i := 0; i < len(filters); i++ {
		switch f := filters[i].(type) {
		case query.And:
			filters = append(filters, f...)
		case query.Or:
			var values query.Values
			for _, option := range f {
				if c, ok := option.(query.Compare); ok && c.Op == query.Eq && c.Right.Term.Kind == query.KindIRI {
					values.Var, values.Terms = c.Left.Term, append(values.Terms, c.Right.Term)
				}
			}
			if len(values.Terms) == len(f) {
				flat.Values = append(flat.Values, values)
			} else {
				flat.Filters = append(flat.Filters, f)
			}
		default:
			flat.Filters = append(flat.Filters, f)
		}
	}
	return flat
}

// Named returns the entities and texts of a query that its question has to name.
func Named(q *query.Query) []query.Term {
	var terms []query.Term
	add := func(t query.Term) {
		if (t.Kind == query.KindIRI || t.Kind == query.KindLiteral && t.Datatype == "") && !slices.Contains(terms, t) {
			terms = append(terms, t)
		}
	}
	where := flatten(q.Where)
	for _, values := range where.Values {
		for _, t := range values.Terms {
			add(t)
		}
	}
	for p := range where.AllPatterns() {
		if add(p.S); p.P.Value != query.Type {
			add(p.O)
		}
	}
	for _, f := range where.Filters {
		if c, ok := f.(query.Compare); ok && c.Op == query.Ne {
			add(c.Right.Term)
		}
	}
	return terms
}

// lowering turns a gold query into the program that writes it. It takes the query's parts away as it says them.
type lowering struct {
	question  *linker.Question
	catalog   *schema.Catalog
	relations map[string]*schema.Item
	gold      *query.Query

	rest    query.Group
	program []Action
	ordered bool
}

// lower returns the program of a gold query, or nil where there is none. A program follows one path, from an entity
// or a class to the answer, and says at each node what else holds there. The earliest start in the question wins.
func (l lowering) lower() []Action {
	where := flatten(l.gold.Where)
	var starts, variables []query.Term
	for _, t := range Named(l.gold) {
		if l.entity(t) == nil {
			return nil
		}
		starts = append(starts, t)
	}
	slices.SortStableFunc(starts, func(a, b query.Term) int { return cmp.Compare(l.entity(a).Start, l.entity(b).Start) })
	for _, values := range where.Values {
		starts = []query.Term{values.Var}
	}
	for _, t := range l.gold.Terms() {
		if t.IsVar() {
			variables = append(variables, t)
		}
	}
	for _, start := range slices.Concat(starts, variables) {
		ends := []query.Term{l.gold.Target}
		if l.gold.Form == query.Ask {
			ends = append([]query.Term{start}, variables...)
		}
		for _, end := range ends {
			l.rest, l.program, l.ordered = where.Clone(), nil, false
			if l.walk(start, end) && l.grammatical() {
				return l.program
			}
		}
	}
	return nil
}

func (l *lowering) walk(node, end query.Term) bool {
	path, ok := query.PathBetween(l.rest.Patterns, node, end)
	if !ok {
		return false
	}
	for _, p := range path {
		take(&l.rest.Patterns, func(other query.Pattern) bool { return other == p })
	}
	if !node.IsVar() {
		l.say(Action{Op: Start, Candidate: l.entity(node)})
	}
	for _, values := range take(&l.rest.Values, func(v query.Values) bool { return v.Var == node }) {
		var options []*linker.Candidate
		for _, t := range values.Terms {
			options = append(options, l.entity(t))
		}
		if slices.Contains(options, nil) {
			return false
		}
		slices.SortFunc(options, func(a, b *linker.Candidate) int { return cmp.Compare(a.Start, b.Start) })
		for i, option := range options {
			l.say(Action{Op: []Op{Start, Or}[min(i, 1)], Candidate: option})
		}
	}
	for _, p := range path {
		if node.IsVar() {
			l.constrain(node)
		}
		node = l.follow(Hop, p, node)
	}
	l.constrain(node)
	if last := len(path) - 1; last >= 0 && l.counted() == path[last].Across(node) {
		l.order(path[last], node)
	}
	l.say(Action{Op: map[query.Form]Op{query.Select: Select, query.Count: Count, query.Ask: Ask}[l.gold.Form]})
	return len(l.rest.Values)+len(l.rest.Patterns)+len(l.rest.Filters)+len(l.rest.NotExists) == 0 &&
		l.ordered == (l.gold.Order != nil || l.gold.Having != nil)
}

// take removes and returns the elements that match.
func take[T any](from *[]T, matches func(T) bool) (taken []T) {
	*from = slices.DeleteFunc(*from, func(x T) bool {
		if matches(x) {
			taken = append(taken, x)
		}
		return matches(x)
	})
	return taken
}

func (l *lowering) say(a Action) { l.program = append(l.program, a) }

// follow says an operator with a pattern's relation as seen from node, and returns the pattern's other end.
func (l *lowering) follow(op Op, p query.Pattern, node query.Term) query.Term {
	l.say(Action{Op: op, Item: l.relations[p.P.Value], Inverse: p.S != node})
	return p.Across(node)
}

func (l *lowering) entity(t query.Term) *linker.Candidate {
	if i := l.question.Find(t); i >= 0 {
		return &l.question.Candidates[i]
	}
	return nil
}

// quantity returns the unused quantity that is x, in the given unit or as typed.
func (l *lowering) quantity(x float64, unit graph.Unit) *linker.Candidate {
	for i := range l.question.Candidates {
		c := &l.question.Candidates[i]
		if c.Quantity != nil && !slices.ContainsFunc(l.program, func(a Action) bool { return a.Candidate == c }) {
			if converted, _ := c.Quantity.In(unit); math.Abs(converted-x) <= 0.02*math.Abs(x) && c.Quantity.Unit.Symbol != "" ||
				c.Quantity.Value == x {
				return c
			}
		}
	}
	return nil
}

// grammatical reports whether every argument was found, and the decoder may write the program.
func (l *lowering) grammatical() bool {
	d := &draft{}
	for _, a := range l.program {
		points := a.Op.takesEntity() || a.Op.takesQuantity()
		if points && (a.Candidate == nil || !d.admits(a.Op, a.Candidate)) ||
			(a.Op.takesRelation() || a.Op == Class) && a.Item == nil || !d.allows(a.Op, l.question) {
			return false
		}
		d = d.then(a)
	}
	return len(l.program) <= maxActions
}
