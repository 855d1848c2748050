package query

var unbound = phrases(`(!BOUND(?_))`, `!BOUND(?_)`)

// group reads a group with its braces.
func (p *parser) group() Group {
	var (
		g         Group
		optionals []optional
		missing   []Term
	)
	p.expect("{")
	for !p.accept("}") {
		switch {
		case p.accept("."):
		case p.at("SELECT"):
			refuse(subSelect)
		case p.at("{"):
			p.union(&g)
		case p.accept("VALUES"):
			g.Values = append(g.Values, p.values())
		case p.accept("OPTIONAL"):
			optionals = append(optionals, p.optional(g)...)
		case p.accept("FILTER", "NOT", "EXISTS"):
			g.NotExists = append(g.NotExists, p.group())
		case p.accept("FILTER", "(", "NOT", "EXISTS"):
			g.NotExists = append(g.NotExists, p.group())
			p.expect(")")
		case p.accept("FILTER"):
			if v, ok := p.match(unbound); ok {
				missing = append(missing, v)
			} else {
				g.Filters = append(g.Filters, p.filter())
			}
		default:
			p.triples(&g)
		}
	}
	g.negate(optionals, missing)
	return g
}

// union reads groups joined by UNION. A lone group of patterns joins g.
func (p *parser) union(g *Group) {
	branches := []Group{p.group()}
	for p.accept("UNION") {
		branches = append(branches, p.group())
	}
	lone := branches[0]
	if len(branches) > 1 || len(lone.Filters)+len(lone.NotExists) > 0 {
		g.Unions = append(g.Unions, branches)
		return
	}
	g.Values = append(g.Values, lone.Values...)
	g.Patterns = append(g.Patterns, lone.Patterns...)
	g.Unions = append(g.Unions, lone.Unions...)
}

func (p *parser) values() Values {
	rows := p.accept("(")
	v := Values{Var: p.variable()}
	if rows && !p.accept(")") {
		refuse("VALUES with more than one variable")
	}
	p.expect("{")
	for !p.accept("}") {
		if rows {
			p.expect("(")
		}
		v.Terms = append(v.Terms, p.term("a value", KindIRI, KindLiteral))
		if rows {
			p.expect(")")
		}
	}
	return v
}

// triples reads a subject with its predicates and objects.
func (p *parser) triples(g *Group) {
	subject := p.node()
	for {
		steps := p.path()
		for more := true; more; more = p.accept(",") {
			p.follow(g, subject, steps, p.node())
		}
		if !p.accept(";") || p.peek().term.IsZero() && !p.at("^") {
			break
		}
	}
	if !p.peek().term.IsZero() {
		p.fail("a full stop")
	}
}

// node reads a subject or an object. A blank node becomes a variable.
func (p *parser) node() Term {
	switch {
	case p.accept("[", "]"):
		return p.invent()
	case p.at("["):
		refuse("a blank node with properties")
	case p.at("("):
		refuse("a collection")
	}
	t := p.term("a term", KindVariable, KindIRI, KindLiteral, KindBlank)
	if t.Kind != KindBlank {
		return t
	}
	if p.blanks[t].IsZero() {
		p.blanks[t] = p.invent()
	}
	return p.blanks[t]
}

// step is one predicate of a path.
type step struct {
	predicate           Term
	inverse, subclasses bool
}

const maxSteps = 8

var typeOrSubclass = phrases(`a/rdfs:subClassOf*`, `a/(rdfs:subClassOf)*`, `(a/rdfs:subClassOf*)`)

func (p *parser) path() []step {
	if p.peek().term.IsVar() {
		return []step{{predicate: p.variable()}}
	}
	var steps []step
	for more := true; more; more = p.accept("/") {
		s := step{predicate: IRI(Type), inverse: p.accept("^")}
		if !s.inverse {
			_, s.subclasses = p.match(typeOrSubclass)
		}
		if !s.subclasses && !p.at("(", "!") {
			s.predicate = p.term("a predicate", KindIRI)
		}
		if p.at("(", "!", "*", "+", "?", "|") {
			refuse("a property path with %s", p.peek().word)
		}
		if steps = append(steps, s); len(steps) > maxSteps {
			refuse("a property path of more than %d steps", maxSteps)
		}
	}
	return steps
}

// follow adds the patterns that lead along steps from subject to object.
func (p *parser) follow(g *Group, subject Term, steps []step, object Term) {
	for i, s := range steps {
		next := object
		if i < len(steps)-1 {
			next = p.invent()
		}
		pattern := Pattern{S: subject, P: s.predicate, O: next, Subclasses: s.subclasses}
		if s.inverse {
			pattern.S, pattern.O = next, subject
		}
		g.Patterns = append(g.Patterns, pattern)
		subject = next
	}
}
