package query

import (
	"slices"
	"unicode/utf8"
)

// Parse reads the SPARQL that a Query can hold, and the Virtuoso forms of published benchmarks.
// Results and counts are taken as distinct whether or not the text says so. The error is a
// *SyntaxError or an *UnsupportedError.
func Parse(text string) (q *Query, err error) {
	defer func() {
		switch r := recover().(type) {
		case nil:
		case refusal:
			q, err = nil, r.error
		default:
			panic(r)
		}
	}()
	if len(text) > MaxLength {
		refuse("a query longer than %d bytes", MaxLength)
	}
	if !utf8.ValidString(text) {
		failAt(0, "the text is not UTF-8")
	}
	p := parser{tokens: lex(text), uses: map[Term]int{}, blanks: map[Term]Term{}}
	for _, t := range p.tokens {
		if t.term.IsVar() {
			p.uses[t.term]++
		}
	}
	q = p.query()
	if p.next < len(p.tokens)-1 {
		p.fail("the end of the query")
	}
	return q, nil
}

func (p *parser) query() *Query {
	q := &Query{Form: Ask}
	if !p.accept("ASK") {
		p.expect("SELECT")
		q.Form, q.Target = p.projection()
		p.star = q.Target.IsZero()
	}
	for p.accept("FROM") { // published queries name DBpedia's default graph
		if p.at("NAMED") || p.term("a graph", KindIRI) != IRI("http://dbpedia.org") {
			refuse("FROM")
		}
	}
	p.accept("WHERE")
	if q.Form == Count && p.countedSelect(q) {
		return q
	}
	q.Where = p.group()
	if q.Form != Ask {
		p.settleTarget(q)
	}
	p.modifiers(q)
	return q
}

var (
	counts = phrases(`COUNT(DISTINCT ?_)`, `COUNT(?_)`, `COUNT(DISTINCT(?_))`, `COUNT(*)`, `COUNT(DISTINCT *)`)
	// projected holds the ways to select a variable. Published queries cast dates to tidy their spelling.
	projected = phrases(`xsd:date(?_)`, `?_`)
)

// projection reads what follows SELECT. The target is absent for a star.
func (p *parser) projection() (form Form, target Term) {
	_ = p.accept("DISTINCT") || p.accept("REDUCED")
	if p.accept("*") {
		return Select, Term{}
	}
	bracketed := p.accept("(")
	start := p.next
	target, counted := p.match(counts)
	if counted {
		form = Count
	} else {
		target, _ = p.match(projected)
	}
	if star := counted && target.IsZero(); !star && !target.IsVar() {
		if p.next = start; p.at("(") {
			refuse("an expression as the result")
		}
		p.fail("a variable")
	}
	p.refuseArithmetic()
	if p.accept("AS") {
		p.variable()
	}
	if bracketed {
		p.expect(")")
	}
	for p.peek().term.IsVar() && p.uses[p.peek().term] == 1 { // a column that is always empty
		p.next++
	}
	if p.peek().term.IsVar() || p.at("(", ",", "COUNT") {
		refuse("more than one result column")
	}
	return form, target
}

// settleTarget finds the variable that a star stands for, and checks that the patterns bind the target.
func (p *parser) settleTarget(q *Query) {
	bound := q.Where.bound()
	if q.Target.IsZero() {
		for _, v := range p.fresh {
			delete(bound, v)
		}
		if len(bound) != 1 {
			refuse("* for other than one variable")
		}
		for v := range bound {
			q.Target = v
		}
	}
	if !bound[q.Target] {
		refuse("a result, %s, that no pattern binds", q.Target)
	}
}

// countedSelect reads the sub-select of a count with HAVING into q, if one comes next.
func (p *parser) countedSelect(q *Query) bool {
	start, braces := p.next, 0
	for p.accept("{") {
		braces++
	}
	if braces == 0 || !p.at("SELECT") {
		p.next = start
		return false
	}
	inner := p.query()
	if inner.Form != Select || inner.Order != nil || inner.Limit+inner.Offset != 0 ||
		!q.Target.IsZero() && q.Target != inner.Target {
		refuse(subSelect)
	}
	for range braces {
		if !p.accept("}") {
			refuse(subSelect)
		}
	}
	q.Target, q.Where, q.Having = inner.Target, inner.Where, inner.Having
	return true
}

const subSelect = "a sub-select"

func (p *parser) modifiers(q *Query) {
	if q.Form != Select && p.at("GROUP", "HAVING", "ORDER", "OFFSET") {
		refuse("%s after ASK or COUNT", p.peek().word)
	}
	if p.accept("GROUP", "BY") && (p.variable() != q.Target || p.peek().term.IsVar()) {
		refuse("GROUP BY other than the result")
	}
	if p.accept("HAVING") {
		q.Having = p.having()
	}
	if p.accept("ORDER", "BY") {
		q.Order = p.order(q.Having != nil)
	}
	for p.at("LIMIT", "OFFSET") {
		if p.accept("OFFSET") {
			q.Offset = p.natural()
			continue
		}
		p.expect("LIMIT")
		if q.Limit = p.natural(); q.Limit == 0 {
			refuse("LIMIT 0")
		}
	}
	if q.Form != Select {
		if q.Offset > 0 {
			refuse("OFFSET after ASK or COUNT")
		}
		q.Limit = 0 // there is one row
	}
}

// count reads COUNT of a variable, if that comes next.
func (p *parser) count() (Term, bool) {
	counted, ok := p.match(counts)
	if ok && !counted.IsVar() {
		refuse("COUNT of other than a variable")
	}
	return counted, ok
}

func (p *parser) having() *Having {
	p.expect("(")
	counted, ok := p.count()
	if !ok {
		refuse("HAVING without COUNT")
	}
	h := &Having{Counted: counted, Op: p.operator()}
	if p.peek().term.Datatype != XSD+"integer" {
		refuse("HAVING with other than a whole number")
	}
	h.N = p.natural()
	if p.at("&&", "||") {
		refuse("HAVING with more than one condition")
	}
	p.expect(")")
	return h
}

// order reads the one key of ORDER BY. Groups sort by the value of theirs that comes first.
func (p *parser) order(grouped bool) *Order {
	o := &Order{Descending: p.accept("DESC", "(")}
	open := 0
	if o.Descending || p.accept("ASC", "(") || p.accept("(") {
		open++
	}
	if _, first := o.keywords(); grouped && p.accept(first, "(") {
		open++
	}
	if o.By.Term, o.Count = p.count(); !o.Count {
		o.By = p.operand()
	}
	p.refuseArithmetic()
	if !o.By.Term.IsVar() {
		refuse("ORDER BY a constant")
	}
	for range open {
		p.expect(")")
	}
	if p.peek().term.IsVar() || p.at("ASC", "DESC", "(") {
		refuse("ORDER BY more than one key")
	}
	return o
}

// bound returns the variables to which a solution of g may give a value.
func (g Group) bound() map[Term]bool {
	vars := map[Term]bool{}
	for groups := []Group{g}; len(groups) > 0; {
		g, groups = groups[0], append(groups[1:], slices.Concat(groups[0].Unions...)...)
		for _, v := range g.Values {
			vars[v.Var] = true
		}
		for _, p := range g.Patterns {
			for _, t := range [...]Term{p.S, p.P, p.O} {
				if t.IsVar() {
					vars[t] = true
				}
			}
		}
	}
	return vars
}
