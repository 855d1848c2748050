package endpoint

import (
	"context"
	"errors"
	"slices"
	"strings"

	"karl/graph"
	"karl/query"
)

const (
	namesAtOnce  = 200
	maxAliases   = 30 // entities with one name that are described
	maxDescribed = 400
)

// naming matches the IRIs of the relations that give their subject a name.
var naming = text(`[/#](label|name|(pref|alt|hidden)Label|alias|nick|nickname|pseudonym|abbreviation|acronym|synonym|` +
	`(population)?demonym|(full|birth|other|former|long|short|common|official|legal|native|alternat(iv)?e|scientific)_?Names?)$` +
	`|purl.org/dc/.*/title$`)

// candidate is a term with a name that the graph gives it.
type candidate struct {
	term    query.Term
	name    string
	wording wording
	alias   bool // the name is not its rdfs:label
	uses    int  // of a literal
}

// Lookup implements graph.Graph. It takes two round trips: one finds candidates and one describes them.
func (c *Client) Lookup(ctx context.Context, names []graph.Name) ([][]graph.Entity, error) {
	s, err := c.survey.get(ctx)
	if err != nil {
		return nil, err
	}
	key := func(name graph.Name) graph.Name { return name }
	return fill(c.names, names, key, namesAtOnce, func(batch []graph.Name) ([][]graph.Entity, bool, error) {
		return c.lookup(ctx, s, batch)
	})
}

func (c *Client) lookup(ctx context.Context, s *survey, names []graph.Name) ([][]graph.Entity, bool, error) {
	unusable := func(n graph.Name) bool { return len(n.Text) > graph.MaxNameBytes || graph.Fold(n.Text) == "" }
	candidates, complete, err := c.candidates(ctx, s, slices.DeleteFunc(slices.Clone(names), unusable))
	if err != nil {
		return nil, false, err
	}
	matches := make([][]graph.Entity, len(names))
	for i, name := range names {
		if !unusable(name) {
			matches[i] = matching(name, candidates)
		}
	}
	descriptions, whole, err := c.describe(ctx, s, matches)
	if err != nil {
		return nil, false, err
	}
	for i, own := range matches {
		var entities []graph.Entity
		for _, m := range own {
			e, ok := descriptions[m.Term]
			if m.Term.Kind == query.KindLiteral {
				entities = append(entities, m)
			} else if ok {
				e.Name, e.Match = m.Name, m.Match
				switch isLabel := graph.Fold(e.Label) == graph.Fold(m.Name); {
				case isLabel && m.Match == graph.Alias:
					e.Name, e.Match = e.Label, graph.Exact
				case isLabel:
					e.Name = e.Label
				case m.Match == graph.Exact: // a redirect's name
					e.Match = graph.Alias
				}
				entities = append(entities, e)
			}
		}
		matches[i] = best(entities)
	}
	return matches, complete && whole, nil
}

// candidates returns what the guesses and the searches for some names find, and whether that is all of it.
func (c *Client) candidates(ctx context.Context, s *survey, names []graph.Name) ([]candidate, bool, error) {
	if len(names) == 0 {
		return nil, true, nil
	}
	g, searches := s.guess(names), s.searches(names)
	a := args{
		"IRIs": g.iris, "Labels": g.labels, "Values": g.values, "Naming": naming,
		"Searches": searches, "Indexed": s.indexed, "FewLabels": fewLabels,
	}
	r, err := c.transport.ask(ctx, "candidates", a)
	complete := err == nil && !r.cut
	if searches != nil && (errors.Is(err, errRefused) || errors.Is(err, graph.ErrTooCostly)) {
		// A text index refuses a wildcard that matches too much. The guesses still find the exact names.
		a["Searches"] = nil
		r, err = c.transport.ask(ctx, "candidates", a)
	}
	if err != nil {
		return nil, false, err
	}

	var found []candidate
	for _, row := range r.rows {
		e, name := row["e"], row["name"]
		next := candidate{term: query.IRI(e.Value), name: name.Value, alias: row["by"].Value != ""}
		switch {
		case e.Kind == query.KindBlank, s.ontology[e.Value], next.alias && e.Value == "":
			continue
		case e.Value == "":
			next.term, next.uses = name, row.int("n")
		case name.IsZero():
			next.name = graph.LocalName(e.Value)
		}
		next.wording = newWording(next.name)
		found = append(found, next)
	}
	return found, complete, nil
}

// matching returns the candidates that match a name, not yet described.
func matching(name graph.Name, candidates []candidate) []graph.Entity {
	var entities []graph.Entity
	var taken [graph.Misspelt + 1]int
	wanted := newWording(name.Text)
	for _, c := range candidates {
		match, ok := c.wording.match(wanted, name.Loose)
		if !ok || match != graph.Exact && (c.alias || c.term.Kind == query.KindLiteral) {
			continue
		}
		if c.alias {
			match = graph.Alias
		}
		if taken[match]++; taken[match] <= maxAliases || match != graph.Alias {
			entities = append(entities, graph.Entity{Term: c.term, Label: c.name, Name: c.name, Match: match, Degree: c.uses})
		}
	}
	return entities
}

// describe returns, by the IRI of each match, the entity that it is or redirects to. It says whether none was left out.
func (c *Client) describe(ctx context.Context, s *survey, matches [][]graph.Entity) (map[query.Term]graph.Entity, bool, error) {
	all := slices.Concat(matches...)
	slices.SortStableFunc(all, func(a, b graph.Entity) int { return int(a.Match) - int(b.Match) })
	var pages terms
	for _, m := range all {
		if m.Term.Kind == query.KindIRI {
			pages = append(pages, m.Term)
		}
	}
	if pages = distinct(pages); len(pages) == 0 {
		return nil, true, nil
	}
	r, err := c.transport.ask(ctx, "describe", args{
		"Pages": pages[:min(len(pages), maxDescribed)], "Labelling": s.labelling, "Virtuoso": s.virtuoso, "Cap": countCap,
	})
	if err != nil {
		return nil, false, err
	}
	entities := map[query.Term]graph.Entity{}
	for _, row := range r.rows {
		classes := s.withAncestors(strings.Fields(row["classes"].Value))
		row["x"] = query.IRI(row["iri"].Value)
		e := graph.Entity{
			Term: row["x"], Label: label(row, len(s.labelling)), Degree: row.int("degree"),
			Classes: classes[:min(len(classes), graph.MaxClasses)],
		}
		if page := row["from"].Value; page != "" {
			entities[query.IRI(page)] = e
		} else if _, redirected := entities[e.Term]; !redirected {
			entities[e.Term] = e
		}
	}
	return entities, !r.cut && len(pages) <= maxDescribed, nil
}
