package synth

import (
	"context"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"karl/dataset"
	"karl/graph"
	"karl/query"
)

// skeleton is a sentence and its query, with variables where the entities go.
type skeleton struct {
	text      string // with the slot firstSlot+i for each of holes
	kind      string
	query     *query.Query
	holes     []query.Term
	originals []query.Term // what the holes held, where they held anything
	where     query.Group  // what the holes' values must satisfy
	pool      []graph.Value
}

func hole(i int) query.Term { return query.Var("hole" + strconv.Itoa(i)) }

// Swap writes up to n questions by putting other entities into real ones. It uses the questions whose every entity
// is named in the text as its IRI spells it, and replaces those with entities for which the query has answers.
// Half of the yes/no questions get an entity that need not fit, which makes most of those false.
func Swap(ctx context.Context, g graph.Graph, questions []dataset.Question, n int, seed uint64) ([]dataset.Question, error) {
	var skeletons []*skeleton
	for _, q := range questions {
		if s := strip(q); s != nil {
			skeletons = append(skeletons, s)
		}
	}
	return fillAll(ctx, g, "swap", skeletons, n, seed)
}

// otherName finds a name or a year that the query leaves out, and that would be untrue of other entities.
var otherName = regexp.MustCompile(`\s\p{Lu}\p{Ll}|\d{4}`)

// strip takes the entities out of a question. It returns nil when the text does not name one of them, names
// something else too, or the query has a literal, whose words are unknown.
func strip(q dataset.Question) *skeleton {
	if q.Query == nil || strings.ContainsFunc(q.Text, isSlot) {
		return nil
	}
	s := &skeleton{text: q.Text, kind: q.Kind}
	entities := constants(q.Query)
	slices.SortStableFunc(entities, func(a, b query.Term) int { return len(b.Value) - len(a.Value) })
	for i, entity := range entities {
		name := graph.LocalName(entity.Value)
		var at []int
		for _, form := range append([]string{name}, graph.Shorten(name)...) {
			if at == nil && form != "" {
				at = regexp.MustCompile(`(?i)(?:^|[^\pL\pN])(` + regexp.QuoteMeta(strings.ToValidUTF8(form, "")) + `)(?:$|[^\pL\pN])`).FindStringSubmatchIndex(s.text)
			}
		}
		if at == nil || entity.Kind != query.KindIRI {
			return nil
		}
		s.text = s.text[:at[2]] + string(firstSlot+rune(i)) + s.text[at[3]:]
		s.holes = append(s.holes, hole(i))
	}
	if otherName.MatchString(s.text) {
		return nil
	}
	s.query, s.originals = substitute(q.Query, entities, s.holes), entities
	s.where = s.query.Where
	return s
}

// constants returns the entities and literals of a query: its terms other than variables, relations and classes.
func constants(q *query.Query) []query.Term {
	schema := map[query.Term]bool{}
	for p := range q.Where.AllPatterns() {
		schema[p.P] = true
		schema[p.O] = schema[p.O] || p.P.Value == query.Type
	}
	return slices.DeleteFunc(q.Terms(), func(t query.Term) bool { return t.IsVar() || schema[t] })
}

// substitute returns a query with each of the old terms replaced by the term at the same place in replacements.
func substitute(q *query.Query, old, replacements []query.Term) *query.Query {
	return q.Map(func(t query.Term) query.Term {
		if i := slices.Index(old, t); i >= 0 {
			return replacements[i]
		}
		return t
	})
}

// fillAll writes up to n questions from skeletons, taking each in turn, and drops those that the graph cannot fill.
func fillAll(ctx context.Context, g graph.Graph, source string, skeletons []*skeleton, n int, seed uint64) ([]dataset.Question, error) {
	s, err := newSampler(ctx, g, Options{Lexicon: DBpedia(), Seed: seed})
	if err != nil {
		return nil, err
	}
	s.Shuffle(len(skeletons), func(i, j int) { skeletons[i], skeletons[j] = skeletons[j], skeletons[i] })
	pools := map[string][]graph.Value{}
	return s.collect(source, n, func() (dataset.Question, bool) {
		for len(skeletons) > 0 && s.err == nil {
			next := skeletons[0]
			skeletons = skeletons[1:]
			if next.pool == nil {
				next.pool = s.poolFor(next, pools)
			}
			if len(next.pool) > 0 {
				skeletons = append(skeletons, next)
				return s.fill(next)
			}
		}
		return dataset.Question{}, false
	})
}

// poolFor returns entities that fit a skeleton's first hole. Many skeletons share a query, and so a pool.
func (s *sampler) poolFor(k *skeleton, pools map[string][]graph.Value) []graph.Value {
	if len(k.holes) == 0 || len(k.where.Values) > 0 {
		return nil
	}
	key := (&query.Query{Target: k.holes[0], Where: k.where}).String()
	if pools[key] == nil {
		pools[key] = s.sample(k.holes[0], k.where, 0)
	}
	return pools[key]
}

// fill puts entities into a skeleton's holes, each fitting those before it.
func (s *sampler) fill(k *skeleton) (dataset.Question, bool) {
	d := &draft{sampler: s, truth: k.query.Form != query.Ask || s.chance(0.5)}
	var chosen []query.Term
	for i, h := range k.holes {
		pool := k.pool
		if i > 0 {
			fitting := substitute(&query.Query{Target: h, Where: k.where}, k.holes[:i], chosen)
			if !d.truth && i == len(k.holes)-1 {
				fitting = substitute(&query.Query{Target: h, Where: k.where}, k.holes[:1], []query.Term{pick(s.dice, k.pool).Term})
			}
			fitting.Limit = maxFan
			pool = s.run(fitting)
		}
		if len(pool) == 0 {
			return dataset.Question{}, false
		}
		n := s.load(s.node(pick(s.dice, pool)))
		for try := 0; try < 8 && i < len(k.originals) && !s.alike(n, k.originals[i]); try++ {
			n = s.load(s.node(pick(s.dice, pool)))
		}
		d.failed = d.failed || n.Term.Kind != query.KindIRI || !nameable(n)
		d.mention(n.Term, s.spelling(n))
		chosen = append(chosen, n.Term)
	}
	d.query = *substitute(k.query, k.holes, chosen)
	if d.failed || d.query.Form != query.Ask && len(s.run(&query.Query{Target: d.query.Target, Where: d.query.Where, Having: d.query.Having, Limit: 1, Offset: d.query.Offset})) == 0 {
		return dataset.Question{}, false
	}
	q := d.finish(k.kind, k.text)
	return q, !d.failed
}

// alike reports whether a node has the rarest class of an entity, or that has none.
func (s *sampler) alike(n *node, entity query.Term) bool {
	classes := s.load(s.node(graph.Value{Term: entity, Label: graph.LocalName(entity.Value)})).classes
	return len(classes) == 0 || slices.Contains(n.classes, slices.MinFunc(classes, func(a, b *class) int { return a.Count - b.Count }))
}
