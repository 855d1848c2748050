package gfc

import (
	"cmp"
	"context"
	"slices"

	"golang.org/x/sync/errgroup"

	"karl/graph"
	"karl/internal/torch"
	"karl/linker"
	"karl/query"
	"karl/schema"
)

const (
	maxTopics, maxSpans = 8, 3 // the entities of a question that are walked from, and the names that they may have
	topicPaths          = 4    // the paths kept from each
	shownRivals         = 3

	unlikely   = 0.02  // the chance below which a name is given up
	weightless = 0.002 // and the weight below which the remaining hops are
)

var servedLimits = Limits{Frontier: graph.MaxSample, Floor: 0.002}

// Reasoner is a model on one graph. It is safe for concurrent use.
type Reasoner struct {
	model   *Model
	table   *schema.Table
	columns map[string]int // by IRI
	walker  *Walker
}

// On prepares a model to walk the relations of a graph's catalog.
func (m *Model) On(ctx context.Context, g graph.Graph, catalog *schema.Catalog) (*Reasoner, error) {
	table := catalog.Relations
	iris, columns := make([]string, table.Len()), map[string]int{}
	for i := range iris {
		iris[i], columns[table.At(i).IRI] = table.At(i).IRI, i
	}
	walker, err := NewWalker(ctx, g, iris, servedLimits)
	return &Reasoner{m, table, columns, walker}, err
}

// Chain is a path that leads somewhere from an entity of the question.
type Chain struct {
	Topic  *linker.Candidate
	Links  []Link
	Score  float32        // Length times the scores of its relations
	Length float32        // a, at its last hop
	Roles  [roles]float32 // the chance of each Role
}

// Link is one hop of a chain.
type Link struct {
	Choice
	Step
	Best      []Choice  // the highest scores of the hop, whether or not the graph has those relations there
	Attention []float32 // by token
}

// Choice is a relation in one direction, with its score.
type Choice struct {
	*schema.Item
	Inverse bool
	Score   float32
}

// plan is what the model makes of a question from one name, before it sees the graph.
type plan struct {
	roles     [roles]float32
	a         []float32
	r         [][]float32 // by hop and way, for the hops that carry weight
	best      [][]Choice
	attention [][]float32
}

// Chains walks from the likeliest entities of a question, and returns their best paths in the entities' order.
func (r *Reasoner) Chains(ctx context.Context, q *linker.Question) ([]*Chain, error) {
	starts, topics := topicsOf(q)
	if len(starts) == 0 {
		return nil, nil
	}
	plans, err := r.plan(topics)
	if err != nil {
		return nil, err
	}
	found := make([][]*Chain, len(starts))
	group, ctx := errgroup.WithContext(ctx) // on an endpoint, the walks wait together
	for i, c := range starts {
		p := plans[slices.IndexFunc(topics, func(t Topic) bool { return t.Span == c.Span })]
		if p.roles[Other] < 1-unlikely {
			group.Go(func() (err error) {
				found[i], err = r.walk(ctx, c, p)
				return err
			})
		}
	}
	err = group.Wait()
	return slices.Concat(found...), err
}

// topicsOf returns the candidates to walk from, and a topic for each name that they have.
func topicsOf(q *linker.Question) (starts []*linker.Candidate, topics []Topic) {
	for i := range q.Candidates {
		c := &q.Candidates[i]
		met := slices.ContainsFunc(topics, func(t Topic) bool { return t.Span == c.Span })
		if c.Quantity != nil || c.Degree == 0 || len(starts) == maxTopics ||
			!met && len(topics) > 0 && (len(topics) == maxSpans || c.Chance() < unlikely) {
			continue
		}
		if starts = append(starts, c); !met {
			topics = append(topics, Topic{q.Text, q.Names, c.Span})
		}
	}
	return starts, topics
}

func (r *Reasoner) plan(topics []Topic) ([]plan, error) {
	plans := make([]plan, len(topics))
	return plans, torch.Run(torch.Mode{Device: r.model.bert.Device}, func(s *torch.Scope) {
		p := r.model.forward(s, topics, nil)
		chances, weights := p.roles.Softmax().Floats(), p.Weights.Softmax().Floats()
		var rows []int
		for i := range plans {
			plans[i].a = weights[i*MaxHops:][:MaxHops]
			copy(plans[i].roles[:], chances[i*int(roles):])
			for hop, left := 0, float32(1); hop < MaxHops && left > weightless; hop++ {
				rows, left = append(rows, i*MaxHops+hop), left-plans[i].a[hop]
			}
		}
		q, words := r.model.intend(p, rows, nil)
		scores, attention := r.model.score(q, words, r.table, nil).Sigmoid().Floats(), r.model.relations.Attention(q, words).Floats()
		ways, length := 2*r.table.Len(), len(topics[0].Tokens)
		for i, row := range rows {
			to, hop := &plans[row/MaxHops], scores[i*ways:][:ways]
			to.r, to.best, to.attention = append(to.r, hop), append(to.best, r.best(hop)), append(to.attention, attention[i*length:][:length])
		}
	})
}

// best returns the few ways with the highest scores.
func (r *Reasoner) best(scores []float32) []Choice {
	var best []Choice
	for way, score := range scores {
		if len(best) <= shownRivals || score > best[shownRivals].Score {
			best = append(best[:min(len(best), shownRivals)], r.choice(way, score))
			slices.SortStableFunc(best, func(a, b Choice) int { return cmp.Compare(b.Score, a.Score) })
		}
	}
	return best
}

func (r *Reasoner) choice(way int, score float32) Choice {
	return Choice{r.table.At(way % r.table.Len()), way >= r.table.Len(), score}
}

func (r *Reasoner) walk(ctx context.Context, topic *linker.Candidate, p plan) ([]*Chain, error) {
	walk, err := r.walker.Walk(ctx, []query.Term{topic.Term}, p.r)
	if err != nil {
		return nil, err
	}
	paths, err := walk.Paths(ctx, p.a, topicPaths)
	chains := make([]*Chain, len(paths))
	for i, path := range paths {
		chains[i] = &Chain{Topic: topic, Score: path.Score, Length: p.a[len(path.Steps)-1], Roles: p.roles}
		for hop, step := range path.Steps {
			chains[i].Links = append(chains[i].Links, Link{r.choice(step.Way, p.r[hop][step.Way]), step, p.best[hop], p.attention[hop]})
		}
	}
	return chains, err
}
