package query

import (
	"math"
	"strconv"
	"strings"
)

// filter reads a condition in parentheses.
func (p *parser) filter() Expr {
	p.expect("(")
	e := junction[Or](p, "||", func() Expr { return junction[And](p, "&&", p.condition) })
	p.expect(")")
	return e
}

// junction reads conditions joined by operator. A single one stands for itself.
func junction[J And | Or](p *parser, operator string, read func() Expr) Expr {
	exprs := []Expr{read()}
	for p.accept(operator) {
		exprs = append(exprs, read())
	}
	if len(exprs) == 1 {
		return exprs[0]
	}
	return Expr(J(exprs))
}

func (p *parser) condition() Expr {
	if p.at("(") {
		return p.filter()
	}
	if p.accept("!") {
		if safeName.MatchString(p.peek().word) {
			p.fail("a condition")
		}
		refuse("the operator !")
	}
	if p.at("NOT") {
		refuse("NOT EXISTS inside a condition")
	}
	left := p.operand()
	switch {
	case p.accept("IN", "("):
		return junction[Or](p, ",", p.member(left, Eq))
	case p.accept("NOT", "IN", "("):
		return junction[And](p, ",", p.member(left, Ne))
	}
	return Compare{left, p.operator(), p.operand()}
}

// member returns a reader of one item of an IN list and, after the last, of its parenthesis.
func (p *parser) member(left Operand, op Op) func() Expr {
	return func() Expr {
		c := Compare{left, op, p.operand()}
		if !p.at(",") {
			p.expect(")")
		}
		return c
	}
}

func (p *parser) operator() Op {
	for _, op := range [...]Op{Eq, Ne, Lt, Le, Gt, Ge} {
		if p.accept(string(op)) {
			return op
		}
	}
	if p.at(")", "&&", "||") {
		refuse("a condition that is not a comparison")
	}
	p.fail("a comparison")
	return ""
}

// readings holds the spellings that are read as each Func.
var readings = [...][]phrase{
	Text: phrases(spellings[Text]),
	Number: phrases(spellings[Number], `xsd:double(STR(?_))`,
		`xsd:double(?_)`, `xsd:float(?_)`, `xsd:decimal(?_)`, `xsd:integer(?_)`),
	Year: phrases(spellings[Year], `YEAR(?_)`, `YEAR(xsd:date(?_))`, `YEAR(xsd:dateTime(?_))`),
}

var dateCasts = phrases(`xsd:date(?_)`, `xsd:dateTime(?_)`)

func (p *parser) operand() Operand {
	o := p.call()
	if o.Term.IsZero() {
		if !p.peek().term.IsZero() && p.tokens[p.next+1].word == "(" {
			p.fail("a value")
		}
		o.Term = p.term("a value", KindVariable, KindIRI, KindLiteral)
	}
	if o.Term.Kind == KindBlank {
		failAt(p.peek().offset, "a blank node cannot be compared")
	}
	for o.As == Itself && p.accept("*") {
		o.Term = product(o.Term, p.term("a number", KindLiteral, KindVariable))
	}
	p.refuseArithmetic()
	return o
}

// product multiplies two numbers, as templates do to convert a unit: 2 * 3600.
func product(a, b Term) Term {
	x, okA := a.Number()
	y, okB := b.Number()
	if !okA || !okB || math.Abs(x*y) > 1<<53 {
		refuse("arithmetic")
	}
	return Numeral(strconv.FormatFloat(x*y, 'f', -1, 64))
}

// call reads a function of a term. The term is absent if none comes next.
func (p *parser) call() Operand {
	function := p.peek().term
	for as, spelled := range readings {
		if t, ok := p.match(spelled); ok {
			return Operand{t, Func(as)}
		}
	}
	t, _ := p.match(dateCasts)
	if t.Kind == KindLiteral {
		t = Literal(t.Value, function.Value)
	}
	return Operand{Term: t}
}

func (p *parser) refuseArithmetic() {
	t := p.peek().term
	if p.at("+", "-", "*", "/") || t.Kind == KindLiteral && strings.IndexAny(t.Value, "+-") == 0 {
		refuse("arithmetic")
	}
}
