package kb

import (
	"fmt"
	"maps"
	"slices"

	"karl/graph"
	"karl/query"
)

// maxDepth is how deeply groups may nest.
const maxDepth = 64

var errTooLarge = fmt.Errorf("%w: a group has over %d parts or nests over %d deep", graph.ErrTooCostly, maxParts, maxDepth)

// variables is a set of variables, each with its slot.
type variables map[query.Term]slot

// scope is where a group is compiled.
type scope struct {
	*search
	slots variables
	// Under NOT EXISTS, given holds the variables of the solution that is being tested, which every test inside sees,
	// and imports collects the slots to copy them to.
	given   variables
	imports *[]link
}

// compile turns a query's group into a join, and returns the scope of its variables.
func (s *search) compile(g query.Group) (*join, scope, error) {
	top := scope{search: s, slots: variables{}}
	if tooLarge(g, maxDepth) {
		return nil, top, errTooLarge
	}
	return top.group(g), top, nil
}

func tooLarge(g query.Group, depth int) bool {
	inner := func(g query.Group) bool { return tooLarge(g, depth-1) }
	return depth == 0 || len(g.Values)+len(g.Patterns)+len(g.Unions)+len(g.Filters)+len(g.NotExists) > maxParts ||
		slices.ContainsFunc(slices.Concat(g.Unions...), inner) || slices.ContainsFunc(g.NotExists, inner)
}

func (c scope) slot(t query.Term) slot {
	if !t.IsVar() {
		return c.newSlot(c.constant(t))
	}
	if _, ok := c.slots[t]; !ok {
		c.slots[t] = c.fresh(t)
	}
	return c.slots[t]
}

// fresh returns a new slot for a variable.
func (c scope) fresh(v query.Term) slot {
	at := c.newSlot(none)
	if outer, ok := c.given[v]; ok {
		*c.imports = append(*c.imports, link{at, outer})
	}
	return at
}

func (c scope) group(g query.Group) *join {
	var parts []part
	for _, filter := range g.Filters { // filters go first, to win ties
		t := &test{search: c.search}
		t.holds = c.condition(filter, t)
		parts = append(parts, t)
	}
	for _, v := range g.Values {
		edges := make([]edge, len(v.Terms))
		for i, t := range v.Terms {
			edges[i] = newEdge(0, c.constant(t))
		}
		slices.Sort(edges)
		parts = append(parts, &valueList{c.search, c.slot(v.Var), edges})
	}
	for _, p := range g.Patterns {
		parts = append(parts, c.pattern(p))
	}
	for _, absent := range g.NotExists {
		parts = append(parts, c.notExists(absent, g))
	}
	for _, sides := range g.Unions {
		var u anyOf
		for _, side := range sides {
			u = append(u, c.branch(side))
		}
		parts = append(parts, u)
	}
	j := c.newJoin(parts)
	j.negated = c.imports != nil
	return j
}

// pattern compiles a triple pattern. With a number that has several spellings, that is a union of one for each.
func (c scope) pattern(p query.Pattern) part {
	if p.Subclasses && p.P == query.IRI(query.Type) {
		return &memberPattern{c.search, c.slot(p.S), c.slot(p.O)}
	}
	withObject := func(o slot) part { return &triplePattern{c.search, c.slot(p.S), c.slot(p.P), o, none, none} }
	if p.O.IsVar() {
		return withObject(c.slot(p.O))
	}
	var u anyOf
	for _, n := range c.spellings(p.O) {
		u = append(u, withObject(c.newSlot(n)))
	}
	if len(u) == 1 {
		return u[0]
	}
	return u
}

// mentioned returns the distinct variables of a group, in a fixed order.
func mentioned(g query.Group) []query.Term {
	return slices.DeleteFunc((&query.Query{Form: query.Ask, Where: g}).Terms(), func(t query.Term) bool { return !t.IsVar() })
}

// binds reports whether every solution of a group binds a variable.
func binds(g query.Group, v query.Term) bool {
	return slices.ContainsFunc(g.Patterns, func(p query.Pattern) bool { return p.S == v || p.P == v || p.O == v }) ||
		slices.ContainsFunc(g.Values, func(values query.Values) bool { return values.Var == v }) ||
		slices.ContainsFunc(g.Unions, func(sides []query.Group) bool {
			return !slices.ContainsFunc(sides, func(side query.Group) bool { return !binds(side, v) })
		})
}

func (c scope) branch(g query.Group) *branch {
	for _, v := range mentioned(g) {
		c.slot(v)
	}
	inner := c
	inner.slots = maps.Clone(c.slots)
	b := &branch{}
	for _, v := range mentioned(query.Group{Filters: g.Filters, NotExists: g.NotExists}) {
		if !binds(g, v) {
			inner.slots[v] = c.fresh(v)
			b.exports = append(b.exports, link{inner.slots[v], c.slots[v]})
		}
	}
	b.join, b.leave = inner.group(g), func() bool { return b.export(0) }
	return b
}

// notExists compiles the test that g has no solution, as a part of the group around.
func (c scope) notExists(g, around query.Group) *test {
	bindable := mentioned(query.Group{Values: around.Values, Patterns: around.Patterns, Unions: around.Unions})
	t := &test{search: c.search}
	inner := scope{search: c.search, slots: variables{}, given: variables{}, imports: new([]link)}
	for _, v := range mentioned(g) {
		inner.given[v] = c.slot(v)
		if slices.Contains(bindable, v) {
			t.needs = append(t.needs, inner.given[v])
		}
	}
	j := inner.group(g)
	t.holds = func() bool { return c.lacks(j, *inner.imports) }
	return t
}

// condition compiles a filter, and adds its variables to what the test needs.
func (c scope) condition(e query.Expr, t *test) func() bool {
	switch e := e.(type) {
	case query.Compare:
		left, right := c.operand(e.Left, t), c.operand(e.Right, t)
		return func() bool { return left().holds(e.Op, right()) }
	case query.And:
		return c.junction(e, false, t)
	case query.Or:
		return c.junction(e, true, t)
	}
	return stop
}

// junction compiles conditions of which the first that comes out as decisive decides.
func (c scope) junction(exprs []query.Expr, decisive bool, t *test) func() bool {
	conditions := make([]func() bool, len(exprs))
	for i, e := range exprs {
		conditions[i] = c.condition(e, t)
	}
	return func() bool {
		for _, holds := range conditions {
			if c.step() && holds() == decisive {
				return decisive
			}
		}
		return !decisive
	}
}

func (c scope) operand(o query.Operand, t *test) func() value {
	if !o.Term.IsVar() {
		v := readValue(o.Term, o.As)
		return func() value { return v }
	}
	at := c.slot(o.Term)
	t.needs = append(t.needs, at)
	return func() value { return c.read(at, o.As) }
}
