package gfc

import (
	"cmp"
	"context"
	"fmt"
	"math"

	"karl/endpoint"
	"karl/graph"
	"karl/kb"
	"karl/query"
)

// Limits bound a walk. The zero value has the defaults.
type Limits struct {
	// Frontier is the most entities that a hop starts from, and the most edges that it takes from one of them along
	// one way. The default is 1,000.
	Frontier int
	Edges    int     // the most that a hop takes in all, the heaviest first; by default 20 times Frontier
	Floor    float32 // an edge is not taken when its source's score times its way's is below this
	// NoStepBack keeps the inverse of a hop's best way from leading the next hop back to the entities just left.
	NoStepBack bool
	// TopicAnswers lets a topic be an answer after two hops or more.
	TopicAnswers bool
}

// edges is a reified graph: a local one, or the part of an endpoint's that one walk has fetched.
// kb.Reified states the contracts.
type edges interface {
	Nodes(ctx context.Context, terms []query.Term) ([]kb.Node, error)
	Values(ctx context.Context, nodes []kb.Node) ([]graph.Value, error)
	Fans(ctx context.Context, reach *kb.Reach) ([]kb.Fan, error)
}

// Walker walks one graph. It is safe for concurrent use.
type Walker struct {
	open   func() edges
	ways   int
	limits Limits
}

// NewWalker prepares to walk a *kb.KB or an *endpoint.Client. Way i is relations[i] from subject to object, and way
// len(relations)+i is its inverse. The relations are distinct IRIs, but any may be empty or absent from the graph.
func NewWalker(ctx context.Context, g graph.Graph, relations []string, limits Limits) (*Walker, error) {
	limits.Frontier = cmp.Or(limits.Frontier, 1_000)
	limits.Edges = cmp.Or(limits.Edges, 20*limits.Frontier)
	if limits.Frontier < 0 || limits.Edges < 0 {
		return nil, fmt.Errorf("a walk's limits cannot be negative: %+v", limits)
	}
	w := &Walker{ways: 2 * len(relations), limits: limits}
	switch g := g.(type) {
	case *kb.KB:
		local, err := g.Reify(ctx, relations)
		w.open = func() edges { return local }
		return w, err
	case *endpoint.Client:
		w.open = func() edges { return newFetched(g, relations) }
		return w, nil
	}
	return nil, fmt.Errorf("GFC cannot walk a %T", g)
}

// Walk is the entities that each hop reached, and how. It is for one goroutine at a time.
type Walk struct {
	graph  edges
	limits Limits
	layers []*layer // e⁰, which holds the topics, and then one for each hop
}

// Walk starts from the topics, which may be literals, and follows r: for each hop, a score from 0 to 1 for each way.
// It keeps r. On an endpoint a hop takes one round trip, and only its few best ways.
func (w *Walker) Walk(ctx context.Context, topics []query.Term, r [][]float32) (*Walk, error) {
	walk := &Walk{graph: w.open(), limits: w.limits}
	nodes, err := walk.graph.Nodes(ctx, topics)
	if err != nil {
		return nil, err
	}
	start := &layer{places: newPlaces(len(nodes))}
	for _, n := range nodes {
		if int(start.add(n)) == len(start.sums) {
			start.sums = append(start.sums, 1)
		}
	}
	walk.layers = append(make([]*layer, 0, len(r)+1), start)
	for _, scores := range r {
		if len(scores) != w.ways {
			return nil, fmt.Errorf("a hop has %d scores for %d ways", len(scores), w.ways)
		}
		if err := walk.hop(ctx, scores); err != nil {
			return nil, err
		}
	}
	return walk, nil
}

func (w *Walk) hop(ctx context.Context, r []float32) error {
	before := w.layers[len(w.layers)-1]
	from := before.frontier(w.limits.Frontier, w.limits.Floor)
	sources := make([]kb.Source, len(from))
	for i, place := range from {
		sources[i] = kb.Source{Node: before.nodes[place], Score: before.score(place)}
	}
	fans, err := w.graph.Fans(ctx, &kb.Reach{
		From: sources, Ways: r, Floor: w.limits.Floor, Fanout: w.limits.Frontier, Edges: w.limits.Edges,
	})
	if err != nil {
		return err
	}
	back, barred := w.wayBack()
	w.layers = append(w.layers, follow(before, from, r, fans, back, barred))
	return nil
}

// wayBack returns the inverse of the way of the last hop's heaviest edge, and the entities that the hop left: those
// with at least half the score of that edge's source.
func (w *Walk) wayBack() (way uint32, left []kb.Node) {
	last := w.layers[len(w.layers)-1]
	if !w.limits.NoStepBack || len(last.fans) == 0 {
		return math.MaxUint32, nil
	}
	before := w.layers[len(w.layers)-2]
	var heaviest, score float32
	for _, fan := range last.fans {
		if source := before.score(last.from[fan.From]); source*last.r[fan.Way] > heaviest {
			heaviest, score, way = source*last.r[fan.Way], source, fan.Way
		}
	}
	for _, place := range last.from {
		if before.score(place) >= score/2 {
			left = append(left, before.nodes[place])
		}
	}
	ways := uint32(len(last.r))
	return (way + ways/2) % ways, left
}

// answers reports whether what a hop, counted from 1, has at a place can be an answer.
func (w *Walk) answers(hop int, place uint32) bool {
	l := w.layers[hop]
	if l.sums[place] == 0 {
		return false
	}
	_, topic := w.layers[0].find(l.nodes[place])
	return !topic || hop == 1 || w.limits.TopicAnswers
}
