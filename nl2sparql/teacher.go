package nl2sparql

import (
	"context"
	"math/rand/v2"
	"slices"
	"sync"

	"karl/graph"
	"karl/linker"
	"karl/query"
	"karl/schema"
)

// Teacher makes training examples on one graph. It is safe for concurrent use.
type Teacher struct {
	Graph   graph.Graph
	Catalog *schema.Catalog

	standIns sync.Map // by graph.Edge, the profiles of some entities that have it
}

// Example is a question with its program, and what the graph says at each step.
type Example struct {
	Question *linker.Question
	Teacher  *Teacher

	views   []view
	choices []choice
	program []Action
}

// Lesson is a question to learn from.
type Lesson struct {
	Question *linker.Question // has every entity of Gold among its candidates
	Gold     *query.Query
	Refusal  Op // OffTopic or Foreign, where Gold is nil
	// Patch says that the graph may lack the facts that Gold asks for, though they are true.
	Patch bool
}

const (
	takeAwayRate = 0.08 // how often an example's graph is made to lack the fact
	hideRate     = 0.05 // and how often, where its schema is small, the very relation

	redHerringRate = 0.6 // how often the two things of a false yes/no question are linked in another way
)

// Teach returns a lesson's example, or nil where no program writes its query.
func (t *Teacher) Teach(ctx context.Context, l Lesson, random *rand.Rand) (*Example, error) {
	g, program := newGuide(t.Graph, t.Catalog), []Action{{Op: l.Refusal}}
	if l.Gold != nil {
		var iris []string
		for p := range l.Gold.Where.AllPatterns() {
			if p.P.Kind == query.KindIRI && graph.Answerable(p.P.Value) {
				iris = append(iris, p.P.Value)
			}
		}
		if err := t.Catalog.Resolve(ctx, iris, g.relations); err != nil {
			return nil, err
		}
		if program = (lowering{question: l.Question, catalog: t.Catalog, relations: g.relations, gold: l.Gold}).lower(); program == nil {
			return nil, nil
		}
	}

	x := &Example{Question: l.Question, Teacher: t}
	d, emptied := &draft{}, false
	for i, a := range program {
		var s sight
		if !emptied || !d.focus.IsVar() {
			sights, err := g.look(ctx, []*draft{d})
			if err != nil {
				return nil, err
			}
			if s = sights[0]; l.Patch {
				if s, err = t.patch(ctx, g, d, s, program[i:], random); err != nil {
					return nil, err
				}
				a = program[i]
			}
		}
		if a.Op == Via && l.Gold.Form == query.Ask && len(s.links) == 0 && random.Float64() < redHerringRate {
			s = s.withRedHerring(g, a, random)
		}
		c := choice{draft: d, op: a.Op}
		if a.Op.takesRelation() && !emptied {
			hide := t.Catalog.Relations.Len() <= schema.SmallSchema && random.Float64() < hideRate
			if emptied = hide || random.Float64() < takeAwayRate; emptied {
				s = s.without(g, a.Item)
			}
			if hide {
				c.hidden, a.Item, a.Inverse = a.Item, t.Catalog.Relations.Items[0], false
			}
		}
		v := g.view(l.Question, d, s)
		if a.Item != nil {
			c.hints = g.hints(a.Op, s, v)
		}
		x.views, x.choices, x.program = append(x.views, v), append(x.choices, c), append(x.program, a)
		if emptied = emptied && a.Op != Lacks && d.last().Op != Without; c.hidden != nil && i < len(program)-2 {
			break // what follows a relation with no name cannot be learned
		}
		d = d.then(a)
	}
	return x, nil
}

// without returns the sight as it would be if the graph had no such relation there.
func (s sight) without(g *guide, relation *schema.Item) sight {
	drop := func(edges []graph.Edge) []graph.Edge {
		return slices.DeleteFunc(slices.Clone(edges), func(e graph.Edge) bool { return g.relations[e.Relation].Twins(relation) })
	}
	s.set.Edges, s.other.Edges, s.links = drop(s.set.Edges), drop(s.other.Edges), drop(s.links)
	return s
}

// withRedHerring returns the sight with a link that is not the one asked for, as Toronto has with Canada though it is
// not the capital. It prefers an edge that both ends could have.
func (s sight) withRedHerring(g *guide, asked Action, random *rand.Rand) sight {
	others := slices.DeleteFunc(slices.Clone(s.set.Edges), func(e graph.Edge) bool {
		return g.relations[e.Relation].Twins(asked.Item) || g.relations[e.Relation].Values != graph.Entities
	})
	fitting := slices.DeleteFunc(slices.Clone(others), func(e graph.Edge) bool { return count(s.other.Edges, e.Relation, !e.Inverse) == 0 })
	if len(fitting) > 0 {
		others = fitting
	}
	if len(others) > 0 {
		s.links = []graph.Edge{others[random.IntN(len(others))]}
	}
	return s
}
