package answer

import (
	"cmp"
	"context"
	"math"
	"regexp"
	"slices"
	"strings"

	"karl/gfc"
	"karl/graph"
	"karl/linker"
	"karl/nl2sparql"
	"karl/query"
)

// route is a program made of GFC's chains: one, or two that meet.
type route struct {
	chains  []*gfc.Chain
	program []nl2sparql.Action
	chance  float64 // of its chains' roles and lengths
	score   float64 // of its relations
}

// maxRoutes is how many routes are put to the graph and ranked.
const maxRoutes = 10

// asksYesOrNo matches a question that opens as one does, and is not a request.
var (
	asksYesOrNo = regexp.MustCompile(`^(is|are|was|were|do|does|did|has|have|had|can|could|will|would|(is|are|was|were|do|does|did|has|have)nt)\b`)
	requests    = regexp.MustCompile(`^\w+ (you|i) .*\b(who|what|which|where|when|me|list|name)\b`)
	asksToCount = regexp.MustCompile(`\b(how many|count|number of)\b`)
	asksToOrder = regexp.MustCompile(`\b(first|last|second|third|top|best|worst|[a-z]{3,}est)\b`)
)

// walk returns the readings that GFC finds for a question, with their features. A path only ever gives a list, so a
// question that asks yes or no, counts, orders, compares or negates has none.
func (s *Service) walk(ctx context.Context, q *linker.Question) ([]ranked, error) {
	if folded := graph.Fold(q.Raw); s.reasoner == nil || asksYesOrNo.MatchString(folded) && !requests.MatchString(folded) &&
		!slices.ContainsFunc(q.Names, func(name linker.Span) bool { return name.Start == 0 && name.Chance() > 0.5 }) {
		return nil, nil
	}
	chains, err := s.reasoner.Chains(ctx, q)
	if err != nil || len(chains) == 0 {
		return nil, err
	}
	routes, total := routesOf(chains), 0.0
	programs := make([][]nl2sparql.Action, len(routes))
	for i, r := range routes {
		programs[i], total = r.program, total+r.chance*r.score
	}
	readings, err := nl2sparql.Read(ctx, s.guide, s.Catalog, q, programs)
	if err != nil {
		return nil, err
	}
	var all []ranked
	for i, reading := range readings {
		if !answerable(reading) {
			continue
		}
		routes[i].weigh(reading, total)
		r := ranked{Reading: reading, chains: routes[i].chains, features: describe(q, reading, noScore, s.Catalog)}
		if r.features.describeChains(q, r.chains); r.isOnlyAPath(q) {
			all = append(all, r)
		}
	}
	return all, nil
}

// isOnlyAPath reports whether the question asks for no more than the values that the reading leads to.
func (r ranked) isOnlyAPath(q *linker.Question) bool {
	rest, labels := graph.Fold(nl2sparql.Outside(q, r.Actions)), ""
	for _, a := range r.Actions {
		if a.Item != nil {
			labels += " " + graph.Fold(a.Item.Label)
		}
	}
	unsaid := func(words *regexp.Regexp) bool {
		return slices.ContainsFunc(words.FindAllString(rest, -1), func(word string) bool { return !strings.Contains(labels, word) })
	}
	last := r.chains[0].Links[len(r.chains[0].Links)-1]
	if unsaid(asksToCount) && (last.Inverse || last.Values != graph.Numbers) || unsaid(asksToOrder) && r.Set.Size > 1 {
		return false
	}
	return !slices.ContainsFunc(cues, func(c cue) bool { return r.features[c.name] > 0 })
}

// routesOf returns the likeliest routes: each chain alone, and those from two names where they meet.
func routesOf(chains []*gfc.Chain) []route {
	var routes []route
	for _, c := range chains {
		routes = append(routes, route{[]*gfc.Chain{c}, programOf(c, nil), float64(c.Roles[gfc.Whole] * c.Length), float64(c.Score / c.Length)})
		for _, other := range chains {
			if joins(other, c) {
				chance := math.Sqrt(float64(c.Roles[gfc.Branch]*other.Roles[gfc.Branch])) * float64(c.Length*other.Length)
				routes = append(routes, route{[]*gfc.Chain{c, other}, programOf(c, other), chance, float64(c.Score / c.Length * other.Links[0].Score)})
			}
		}
	}
	slices.SortStableFunc(routes, func(a, b route) int { return cmp.Compare(b.chance*b.score, a.chance*a.score) })
	return routes[:min(len(routes), maxRoutes)]
}

// joins reports whether a branch from another name meets a chain after one hop, and then goes on as the chain does.
func joins(branch, c *gfc.Chain) bool {
	skipped := len(c.Links) - len(branch.Links)
	return !branch.Topic.Overlaps(c.Topic.Span) && (skipped > 0 || skipped == 0 && c.Topic.Start < branch.Topic.Start) &&
		slices.EqualFunc(branch.Links[1:], c.Links[skipped+1:], func(a, b gfc.Link) bool { return a.Way == b.Way })
}

// programOf writes a chain, and the branch that joins it if there is one. A path that turns back leaves its topic out.
func programOf(c, branch *gfc.Chain) []nl2sparql.Action {
	program := []nl2sparql.Action{{Op: nl2sparql.Start, Candidate: c.Topic}}
	for i, link := range c.Links {
		program = append(program, nl2sparql.Action{Op: nl2sparql.Hop, Item: link.Item, Inverse: link.Inverse})
		if first := c.Links[0]; i == 1 && link.Item == first.Item && link.Inverse != first.Inverse && c.Topic.Term.Kind == query.KindIRI {
			program = append(program, nl2sparql.Action{Op: nl2sparql.Except, Candidate: c.Topic})
		}
		if branch != nil && i == len(c.Links)-len(branch.Links) {
			program = append(program, nl2sparql.Action{Op: nl2sparql.With, Candidate: branch.Topic},
				nl2sparql.Action{Op: nl2sparql.Via, Item: branch.Links[0].Item, Inverse: !branch.Links[0].Inverse})
		}
	}
	return append(program, nl2sparql.Action{Op: nl2sparql.Select})
}

// weigh gives a route's reading its evidence. Total is the weight of all the routes.
func (r route) weigh(reading *nl2sparql.Reading, total float64) {
	const least = 1e-9
	reading.Ops, reading.Unguided = math.Log(r.chance+least), math.Log(r.score+least)
	reading.Relations = math.Log(r.chance*r.score/(total+least) + least)
	for _, c := range r.chains {
		for _, link := range c.Links {
			if wished := link.Best[0]; !link.Twins(wished.Item) || link.Inverse != wished.Inverse {
				reading.Shortfall += math.Log(float64(wished.Score)+least) - math.Log(float64(link.Score)+least)
				reading.Drift = max(reading.Drift, 1-float64(link.Similarity(wished.Item)))
			}
		}
	}
}

// describeChains adds what KARL's pointer weighs for itself: how the topics stand against their rivals.
func (f features) describeChains(q *linker.Question, chains []*gfc.Chain) {
	f.flag("two_names", len(chains) > 1)
	for _, c := range chains {
		f.flag("inexact_name", c.Topic.Match != graph.Exact)
		f.flag("qualified", slices.ContainsFunc(graph.Stems(c.Topic.Qualifier()), func(stem string) bool {
			return slices.Contains(graph.Stems(q.Raw), stem)
		}))
		ahead := 0.0
		for _, rival := range q.Candidates[:q.Find(c.Topic.Term)] {
			if rival.Overlaps(c.Topic.Span) {
				ahead++
			}
		}
		f["rivals_ahead"] += math.Log1p(ahead)
	}
}

// after returns GFC's readings with what KARL made of the question: all of its readings, and its ranked choices.
func after(paths []ranked, readings []*nl2sparql.Reading, choices []ranked) []ranked {
	_, lost := bestScores(readings)
	var beyond, refusal float64
	for _, r := range readings {
		if r.End() == nl2sparql.OffTopic || r.End() == nl2sparql.Foreign {
			refusal += math.Exp(r.Score())
		} else if r.End() != nl2sparql.Select || r.Query != nil && (r.Query.Order != nil || r.Query.Having != nil || r.Inner != nil) {
			beyond += math.Exp(r.Score())
		}
	}
	paths = slices.Clone(paths)
	for i, path := range paths {
		f := path.features.with(features{"unanswerable_chance": math.Exp(lost), "karl_refuses": refusal, "karl_goes_beyond": beyond})
		for _, choice := range choices {
			if alike(choice.Reading, path.Reading) {
				f["karl_agrees"] = max(f["karl_agrees"], 1+math.Log(max(choice.confidence, 1e-3))/math.Log(1e3))
			} else {
				f["karl_differs"] += choice.confidence
			}
		}
		paths[i].features = f
	}
	return paths
}
