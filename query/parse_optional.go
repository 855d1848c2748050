package query

import "slices"

// optional is an OPTIONAL group that waits for the FILTER(!BOUND(?v)) that makes it a negation.
type optional struct {
	group Group
	own   map[Term]bool // its variables that nothing before it binds
}

const maxOptionals = 16

// optional reads the group after OPTIONAL, given what comes before it. It returns nothing for a
// group that cannot change the answers.
func (p *parser) optional(before Group) []optional {
	if p.optionals++; p.optionals > maxOptionals {
		refuse("more than %d of OPTIONAL", maxOptionals)
	}
	if p.skipIdle(Group{Patterns: before.Patterns}.bound()) {
		return nil
	}
	inner := p.group()
	own := inner.bound()
	for v := range before.bound() {
		delete(own, v)
	}
	return []optional{{inner, own}}
}

// skipIdle consumes the next group if each of its variables is bound already or used nowhere else.
// Published queries fetch labels that way and do not select them.
func (p *parser) skipIdle(bound map[Term]bool) bool {
	if p.star || !p.at("{") {
		return false
	}
	inside, depth := map[Term]int{}, 0
	for i, t := range p.tokens[p.next:] {
		inside[t.term]++
		switch t.word {
		case "{":
			depth++
		case "}":
			depth--
		}
		if depth > 0 {
			continue
		}
		for v, n := range inside {
			if v.IsVar() && !bound[v] && n < p.uses[v] {
				return false
			}
		}
		p.next += i + 1
		return true
	}
	return false
}

// negate turns each optional group into NOT EXISTS. That keeps its meaning if one of its own
// variables must be missing, and nothing else uses any of them.
func (g *Group) negate(optionals []optional, missing []Term) {
	for _, o := range optionals {
		always := Group{Patterns: o.group.Patterns}.bound()
		i := slices.IndexFunc(missing, func(v Term) bool { return o.own[v] && always[v] })
		if i < 0 || slices.ContainsFunc((&Query{Where: *g}).Terms(), func(t Term) bool { return o.own[t] }) {
			refuse("OPTIONAL")
		}
		missing = slices.Delete(missing, i, i+1)
		g.NotExists = append(g.NotExists, o.group)
	}
	if len(missing) > 0 {
		refuse("BOUND")
	}
}
