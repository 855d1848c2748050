package answer

import (
	"context"
	"math"
	"regexp"
	"slices"

	"karl/gfc"
	"karl/graph"
	"karl/linker"
	"karl/nl2sparql"
	"karl/schema"
)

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
	for _, r := range routes {
		total += r.chance * r.score
	}
	var all []ranked
	for len(routes) > 0 { // the routes as they are, and then those that a class narrows
		programs := make([][]nl2sparql.Action, len(routes))
		for i, r := range routes {
			programs[i] = r.program
		}
		readings, err := nl2sparql.Read(ctx, s.guide, s.Catalog, q, programs)
		if err != nil {
			return nil, err
		}
		var narrowed []route
		for i, reading := range readings {
			routes[i].weigh(reading, total)
			r := ranked{Reading: reading, chains: routes[i].chains, features: describe(q, reading, noScore, s.Catalog)}
			if r.features.describeChains(q, r.chains); !answerable(reading) || !r.isOnlyAPath(q) {
				continue
			}
			if class := s.classLeftOut(q, reading); class != nil && !routes[i].narrowed {
				narrowed, r.features["class_left_out"] = append(narrowed, routes[i].within(class)), 1
			}
			all = append(all, r)
		}
		routes = narrowed
	}
	return all, nil
}

// classLeftOut returns the class with the longest name that the question says, the reading does not, and only some of the
// reading's values have; or nil.
func (s *Service) classLeftOut(q *linker.Question, r *nl2sparql.Reading) (found *schema.Item) {
	unsaid := nl2sparql.Unsaid(graph.Stems(nl2sparql.Outside(q, r.Actions)), r.Actions)
	for _, m := range r.Set.Classes {
		class := s.Catalog.Class(m.Class)
		if class != nil && m.Count < r.Set.Size && class.Covered(unsaid) == 1 && (found == nil || len(class.Stems) > len(found.Stems)) {
			found = class
		}
	}
	return found
}

// isOnlyAPath reports whether the question asks for no more than the values that the reading leads to.
func (r ranked) isOnlyAPath(q *linker.Question) bool {
	rest, last := graph.Fold(nl2sparql.Outside(q, r.Actions)), r.chains[0].Links[len(r.chains[0].Links)-1]
	if leavesUnsaid(r.Reading, asksToCount, rest) && (last.Inverse || last.Values != graph.Numbers) ||
		leavesUnsaid(r.Reading, asksToOrder, rest) && r.Set.Size > 1 {
		return false
	}
	return !slices.ContainsFunc(cues, func(c cue) bool { return r.features[c.name] > 0 })
}

// describeChains adds what KARL's pointer weighs for itself: how the topics stand against their rivals.
func (f features) describeChains(q *linker.Question, chains []*gfc.Chain) {
	f.flag("two_names", len(chains) > 1)
	for _, c := range chains {
		f.flag("inexact_name", c.Topic.Match != graph.Exact)
		f.flag("qualified", c.Topic.QualifiedBy(q.Raw))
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
		if refuses(r) {
			refusal += math.Exp(r.Score())
		} else if r.End() != nl2sparql.Select || r.Query != nil && (r.Query.Order != nil || r.Query.Having != nil || r.Inner != nil) {
			beyond += math.Exp(r.Score())
		}
	}
	paths = slices.Clone(paths)
	for i, path := range paths {
		f := path.features.with(features{"unanswerable_chance": math.Exp(lost), "karl_refuses": refusal, "karl_goes_beyond": beyond})
		same := 1e-4
		for _, r := range readings {
			if sameRelations(r, path.Reading) {
				same += math.Exp(r.Score())
			}
		}
		// Where KARL finds that the graph lacks the fact, a path along other relations answers another question.
		f["karl_reads_alike"], f["dropped_fact"] = math.Log(same)/4, max(math.Exp(lost)-same, 0)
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

// sameRelations reports whether two readings follow the same relations, or their twins, in any order.
func sameRelations(a, b *nl2sparql.Reading) bool {
	within := func(a, b *nl2sparql.Reading) bool {
		return !slices.ContainsFunc(a.Actions, func(x nl2sparql.Action) bool {
			return x.Item != nil && x.Op != nl2sparql.Class && !slices.ContainsFunc(b.Actions, func(y nl2sparql.Action) bool {
				return y.Item != nil && x.Item.Twins(y.Item)
			})
		})
	}
	return within(a, b) && within(b, a)
}
