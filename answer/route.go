package answer

import (
	"cmp"
	"math"
	"slices"

	"karl/gfc"
	"karl/nl2sparql"
	"karl/query"
	"karl/schema"
)

// route is a program made of GFC's chains: one, or two that meet.
type route struct {
	chains   []*gfc.Chain
	program  []nl2sparql.Action
	chance   float64 // of its chains' roles and lengths
	score    float64 // of its relations
	narrowed bool    // by a class
}

// within returns the route with only the answers of a class.
func (r route) within(class *schema.Item) route {
	r.program = slices.Insert(slices.Clone(r.program), len(r.program)-1, nl2sparql.Action{Op: nl2sparql.Class, Item: class})
	r.narrowed = true
	return r
}

// maxRoutes is how many routes are put to the graph and ranked.
const maxRoutes = 10

// routesOf returns the likeliest routes: each chain alone, and those from two names where they meet.
func routesOf(chains []*gfc.Chain) []route {
	var routes []route
	for _, c := range chains {
		routes = append(routes, route{[]*gfc.Chain{c}, programOf(c, nil), float64(c.Roles[gfc.Whole] * c.Length), float64(c.Score / c.Length), false})
		for _, other := range chains {
			if joins(other, c) {
				chance := math.Sqrt(float64(c.Roles[gfc.Branch]*other.Roles[gfc.Branch])) * float64(c.Length*other.Length)
				routes = append(routes, route{[]*gfc.Chain{c, other}, programOf(c, other), chance, float64(c.Score / c.Length * other.Links[0].Score), false})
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
