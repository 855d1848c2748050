package synth

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"
	"strings"

	"karl/graph"
	"karl/query"
)

const (
	poolWindow = 500 // subjects fetched at a time
	maxFan     = 30  // neighbours fetched for one node and edge
	maxDepth   = 8   // superclasses followed
)

type class struct {
	graph.Class
	nouns  []string
	listed bool // the lexicon has it
}

// node is an entity or a literal. Its other fields are filled by sampler.load.
type node struct {
	graph.Value
	loaded  bool
	person  bool
	edges   []edge
	classes []*class
	fans    map[edge][]*node
}

// sampler draws facts from a graph and remembers them. After a failure it finds nothing, and err says why.
type sampler struct {
	dice
	ctx        context.Context
	graph      graph.Graph
	lexicon    *Lexicon
	unlisted   bool // relations that the lexicon lacks are asked about as freely as others
	err        error
	links      []*link
	totals     map[[2]bool][]float64 // running sums of the links' weights, for draft.drawLink
	edges      map[graph.Edge][]edge // keyed without the count
	classes    map[string]*class
	classNouns map[string]bool
	nodes      map[query.Term]*node
}

func newSampler(ctx context.Context, g graph.Graph, o Options) (*sampler, error) {
	schema, err := g.Schema(ctx)
	if err != nil {
		return nil, err
	}
	lex := cmp.Or(o.Lexicon, newLexicon())
	known := func(iri string) string { return cmp.Or(o.Renamed[iri].IRI, iri) }
	s := &sampler{
		dice: newDice(o.Seed), ctx: ctx, graph: g, lexicon: lex, edges: map[graph.Edge][]edge{},
		totals:  map[[2]bool][]float64{},
		classes: map[string]*class{}, classNouns: map[string]bool{}, nodes: map[query.Term]*node{},
	}
	unspoken := map[string]bool{}
	for _, e := range lex.relations {
		unspoken[e.via] = true
	}
	for _, r := range schema.Relations {
		// DBpedia repeats some measures in other units, as in dbo:Person/height.
		name, inOntology := strings.CutPrefix(r.IRI, query.DBO)
		if repeat := inOntology && strings.Contains(name, "/"); !repeat && !unspoken[r.IRI] && (o.Only == nil || slices.Contains(o.Only, r.IRI)) {
			r.Label = cmp.Or(o.Renamed[r.IRI].Label, r.Label)
			s.addLink(r, lex.relations[known(r.IRI)])
		}
	}
	s.unlisted = o.Only != nil || !slices.ContainsFunc(s.links, func(l *link) bool { return l.wording != nil })
	for _, c := range schema.Classes {
		nouns, listed := lex.classes[known(c.IRI)]
		if words := labelWords(cmp.Or(o.Renamed[c.IRI].Label, c.Label)); !listed && len(words) > 0 {
			nouns = []string{strings.Join(words, " ")}
		}
		s.classes[c.IRI] = &class{c, nouns, listed}
		for _, noun := range nouns {
			s.classNouns[noun] = true
		}
	}
	return s, nil
}

func (s *sampler) addLink(r graph.Relation, e entry) {
	l := &link{Relation: r, entry: e, plain: phrase(r)}
	if l.wording != nil && (l.flipped || l.via != "") {
		l.plain = l.wording
	}
	if l.plain == nil || l.wording == nil && strings.HasPrefix(r.IRI, query.DBP) && strings.ContainsAny(r.Label, "0123456789/") {
		return
	}
	if l.wording != nil && l.plain != l.wording {
		l.plain.wh, l.plain.subjects, l.plain.objects = l.wh, l.subjects, l.objects
	}
	_, l.unit = graph.SplitUnit(r.Label)
	l.code = codeLabel.MatchString(r.Label)
	l.share = math.Pow(float64(max(r.Count, 1)), 0.25)
	if r.Count > 0 && r.Count < 20 {
		l.share *= float64(r.Count) / 20
	}
	if strings.HasPrefix(r.IRI, query.DBP) {
		l.share /= 4
	}
	s.links = append(s.links, l)
	out := graph.Edge{Relation: either(l.via == "", r.IRI, l.via), Inverse: l.flipped}
	in := graph.Edge{Relation: r.IRI, Inverse: !l.flipped}
	s.edges[out] = append(s.edges[out], edge{l, false})
	s.edges[in] = append(s.edges[in], edge{l, true})
}

// run returns a query's values: none when it is too costly.
func (s *sampler) run(q *query.Query) []graph.Value {
	if s.err != nil {
		return nil
	}
	result, err := s.graph.Run(s.ctx, q)
	if err != nil {
		if !errors.Is(err, graph.ErrTooCostly) {
			s.err = err
		}
		return nil
	}
	return result.Values
}

func (s *sampler) node(v graph.Value) *node {
	n := s.nodes[v.Term]
	if n == nil {
		n = &node{Value: v}
		s.nodes[v.Term] = n
	}
	return n
}

// load fetches a node's edges and classes, once.
func (s *sampler) load(n *node) *node {
	if n.loaded || n.Term.Kind != query.KindIRI || s.err != nil {
		return n
	}
	n.loaded = true
	profiles, err := s.graph.Relations(s.ctx, []graph.Probe{{Focus: n.Term}})
	if err != nil {
		s.err = err
		return n
	}
	referrers := 0
	for _, e := range profiles[0].Edges {
		name, raw := strings.CutPrefix(e.Relation, query.DBP)
		if raw && slices.ContainsFunc(profiles[0].Edges, func(twin graph.Edge) bool {
			return twin.Inverse == e.Inverse && twin.Relation == query.DBO+name
		}) {
			continue
		}
		n.edges = append(n.edges, s.edges[graph.Edge{Relation: e.Relation, Inverse: e.Inverse}]...)
		referrers += either(e.Inverse, 1, 0)
	}
	for _, e := range n.edges {
		if !e.inverse && referrers >= 3 {
			e.known = append(e.known, n)
		}
	}
	for _, m := range profiles[0].Classes {
		if c := s.classes[m.Class]; c != nil && len(c.nouns) > 0 {
			n.classes = append(n.classes, c)
		}
		n.person = n.person || s.lexicon.people[m.Class]
	}
	if n.person { // nobody calls a person an animal, whatever the ontology says
		n.classes = slices.DeleteFunc(n.classes, func(c *class) bool { return !s.isPeople(c.IRI, maxDepth) })
	}
	return n
}

func (s *sampler) isPeople(iri string, depth int) bool {
	c := s.classes[iri]
	return s.lexicon.people[iri] || c != nil && depth > 0 &&
		slices.ContainsFunc(c.Parents, func(parent string) bool { return s.isPeople(parent, depth-1) })
}

// doubtful reports whether a fact goes against its relation's declared domain or range, as extraction errors do.
func (s *sampler) doubtful(from *node, e edge, to *node) bool {
	outside := func(n *node, iri string) bool {
		return s.classes[iri] != nil && len(s.load(n).classes) > 0 && !slices.Contains(n.classes, s.classes[iri])
	}
	if e.inverse {
		from, to = to, from
	}
	return e.via == "" && !e.flipped && (outside(from, e.Domain) || outside(to, e.Range)) ||
		e.wording != nil && e.wh == "where" && s.load(to).person
}

// neighbours returns up to maxFan of the nodes that an edge leads to.
func (s *sampler) neighbours(n *node, e edge) []*node {
	fan, ok := n.fans[e]
	if ok || n.Term.Kind == query.KindBlank {
		return fan
	}
	to := query.Var("to")
	for _, v := range s.run(&query.Query{Target: to, Where: query.Group{Patterns: e.patterns(n.Term, to)}, Limit: maxFan}) {
		if v.Term.Kind != query.KindBlank {
			fan = append(fan, s.node(v))
		}
	}
	if n.fans == nil {
		n.fans = map[edge][]*node{}
	}
	n.fans[e] = fan
	return fan
}

// subject returns a node that has the link, favouring prominent ones, or nil.
func (s *sampler) subject(l *link) *node {
	if known := float64(len(l.known)); s.chance(0.6 * known / (known + 40)) {
		return pick(s.dice, l.known)
	}
	if l.pool == nil {
		l.pool = s.sample(query.Var("s"), query.Group{Patterns: edge{link: l}.patterns(query.Var("s"), query.Var("o"))}, l.Count)
	}
	if len(l.pool) == 0 {
		return nil
	}
	a, b := s.load(s.node(pick(s.dice, l.pool))), s.load(s.node(pick(s.dice, l.pool)))
	return either(len(a.edges) >= len(b.edges) || s.chance(0.3), a, b)
}

// sample returns entities from a few stretches of a variable's values, of which there are at most about size.
// The result is never nil.
func (s *sampler) sample(v query.Term, where query.Group, size int) []graph.Value {
	values := []graph.Value{}
	windows := min(size/poolWindow+1, 4)
	for i := range windows {
		found := s.run(&query.Query{Target: v, Where: where, Limit: poolWindow, Offset: i * max(size/(windows+1), poolWindow)})
		values = append(values, found...)
		if len(found) < poolWindow {
			break
		}
	}
	return slices.DeleteFunc(values, func(v graph.Value) bool { return v.Term.Kind != query.KindIRI })
}
