package synth

import (
	"context"
	"slices"
	"strings"

	"karl/dataset"
	"karl/graph"
	"karl/query"
)

// Fill writes up to n questions from DBNQA's templates, with entities for which their queries have answers on the graph.
// A dbp: relation gives way to its dbo: twin where the graph uses that more. Yes/no questions are as in Swap.
func Fill(ctx context.Context, g graph.Graph, templates []dataset.Template, n int, seed uint64) ([]dataset.Question, error) {
	schema, err := g.Schema(ctx)
	if err != nil {
		return nil, err
	}
	uses := map[string]int{}
	for _, r := range schema.Relations {
		uses[r.IRI] = r.Count + 1
	}
	for _, c := range schema.Classes {
		uses[c.IRI] = c.Count + 1
	}
	var skeletons []*skeleton
	for _, t := range templates {
		if s := open(t, uses); s != nil {
			skeletons = append(skeletons, s)
		}
	}
	return fillAll(ctx, g, "fill", skeletons, n, seed)
}

// open turns a template into a skeleton. It returns nil for one that package query cannot read, or that has constants
// of its own, whose words are unknown.
func open(t dataset.Template, uses map[string]int) *skeleton {
	s := &skeleton{text: t.Question, kind: "template"}
	sparql := t.Query
	var classes []query.Pattern
	for i, slot := range []string{"<A>", "<B>", "<C>"} {
		if !strings.Contains(t.Question, slot) {
			continue
		}
		h := hole(len(s.holes))
		s.text = strings.ReplaceAll(s.text, slot, string(firstSlot+rune(len(s.holes))))
		sparql = strings.ReplaceAll(sparql, slot, " ?"+h.Value+" ")
		s.holes = append(s.holes, h)
		if uses[t.Classes[i]] > 0 {
			classes = append(classes, query.Pattern{S: h, P: query.IRI(query.Type), O: query.IRI(t.Classes[i])})
		}
	}
	q, err := query.Parse(sparql)
	if err != nil || len(constants(q)) > 0 || slices.ContainsFunc(s.holes, func(h query.Term) bool { return !slices.Contains(q.Terms(), h) }) {
		return nil
	}
	s.query = q.Map(func(t query.Term) query.Term {
		if name, ok := strings.CutPrefix(t.Value, query.DBP); ok && uses[query.DBO+name] > uses[t.Value] {
			return query.IRI(query.DBO + name)
		}
		return t
	})
	s.where = s.query.Where.Clone()
	s.where.Patterns = append(s.where.Patterns, classes...)
	return s
}
