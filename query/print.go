package query

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
)

// hole stands for the term in the spelling of a function.
const hole = "?_"

// spellings holds how each Func is printed. Virtuoso aborts a query at the first cast or YEAR() that
// fails in a filter, so IF guards the casts; ?noValue is unbound, which makes any comparison false.
// The year is cut from the text because standard YEAR() takes only an xsd:dateTime.
var spellings = [...]string{
	Itself: hole,
	Text:   `STR(?_)`,
	Number: `IF(REGEX(STR(?_), "^[-+]?[0-9]*[.]?[0-9]+([eE][-+]?[0-9]+)?$"), xsd:double(STR(?_)), ?noValue)`,
	Year: `IF(DATATYPE(?_) IN (xsd:date, xsd:dateTime, xsd:gYear, xsd:gYearMonth) && REGEX(STR(?_), "^-?[0-9]"), ` +
		`xsd:integer(REPLACE(STR(?_), "^(-?[0-9]+).*", "$1")), ?noValue)`,
}

// String prints q as standard SPARQL 1.1, on indented lines, with the prefixes that it uses.
func (q *Query) String() string {
	p := printer{used: map[string]bool{}}
	p.query(q)
	var head strings.Builder
	for _, prefix := range slices.Sorted(maps.Keys(p.used)) {
		fmt.Fprintf(&head, "PREFIX %s: <%s>\n", prefix, wellKnown[prefix])
	}
	return head.String() + strings.Join(p.lines, "\n")
}

// String prints what goes between g's braces. It needs no prefixes.
func (g Group) String() string {
	var p printer
	p.group(g)
	return strings.Join(p.lines, "\n")
}

type printer struct {
	lines []string
	depth int
	used  map[string]bool // the prefixes printed so far; nil to print full IRIs
}

func (p *printer) linef(format string, args ...any) {
	p.lines = append(p.lines, strings.Repeat("  ", p.depth)+fmt.Sprintf(format, args...))
}

// block prints head, then body between braces.
func (p *printer) block(head string, body func()) {
	p.linef("%s{", head)
	p.depth++
	body()
	p.depth--
	p.linef("}")
}

func (p *printer) query(q *Query) {
	where := func() { p.group(q.Where) }
	switch q.Form {
	case Ask:
		p.block("ASK WHERE ", where)
	case Count:
		if q.Having != nil {
			where = func() { p.selection(&Query{Target: q.Target, Where: q.Where, Having: q.Having}) }
		}
		alias := Var("count")
		for taken := q.variables(); slices.Contains(taken, alias); {
			alias.Value += "_"
		}
		p.block(fmt.Sprintf("SELECT (%s AS %s) WHERE ", countOf(q.Target), alias), where)
	default:
		p.selection(q)
	}
}

func countOf(t Term) string { return "COUNT(DISTINCT " + t.String() + ")" }

func (p *printer) selection(q *Query) {
	p.block("SELECT DISTINCT "+q.Target.String()+" WHERE ", func() { p.group(q.Where) })
	if q.grouped() {
		p.linef("GROUP BY %s", q.Target)
	}
	if h := q.Having; h != nil {
		p.linef("HAVING (%s %s %d)", countOf(h.Counted), h.Op, h.N)
	}
	if q.Order != nil {
		p.order(q)
	}
	if q.Limit > 0 {
		p.linef("LIMIT %d", q.Limit)
	}
	if q.Offset > 0 {
		p.linef("OFFSET %d", q.Offset)
	}
}

// grouped reports whether q groups its solutions by Target.
func (q *Query) grouped() bool { return q.Having != nil || q.Order != nil && q.Order.Count }

// keywords returns the direction of o, and the aggregate that picks the value of a group that sorts first.
func (o *Order) keywords() (direction, first string) {
	if o.Descending {
		return "DESC", "MAX"
	}
	return "ASC", "MIN"
}

func (p *printer) order(q *Query) {
	direction, first := q.Order.keywords()
	switch by := q.Order.By; {
	case q.Order.Count:
		p.linef("ORDER BY %s(%s)", direction, countOf(by.Term))
	case q.grouped() && by.Term != q.Target:
		p.linef("ORDER BY %s(%s(%s))", direction, first, p.operand(by))
	default:
		p.linef("ORDER BY %s(%s)", direction, p.operand(by))
	}
}

func (p *printer) group(g Group) {
	for _, v := range g.Values {
		p.linef("VALUES %s { %s }", v.Var, strings.Join(each(v.Terms, p.term), " "))
	}
	for _, pattern := range g.Patterns {
		p.linef("%s %s %s .", p.term(pattern.S), p.predicate(pattern), p.term(pattern.O))
	}
	for _, branches := range g.Unions {
		head := ""
		for _, branch := range branches {
			p.block(head, func() { p.group(branch) })
			head = "UNION "
		}
	}
	for _, filter := range g.Filters {
		p.linef("FILTER(%s)", p.expr(filter))
	}
	for _, absent := range g.NotExists {
		p.block("FILTER NOT EXISTS ", func() { p.group(absent) })
	}
}

func (p *printer) predicate(pattern Pattern) string {
	switch {
	case pattern.P != IRI(Type):
		return p.term(pattern.P)
	case pattern.Subclasses:
		return "a/" + p.iri(SubClassOf) + "*"
	}
	return "a"
}

func (p *printer) expr(expr Expr) string {
	switch e := expr.(type) {
	case And:
		return p.join(e, " && ", "1 = 1")
	case Or:
		return p.join(e, " || ", "1 = 0")
	}
	c := expr.(Compare)
	return p.operand(c.Left) + " " + string(c.Op) + " " + p.operand(c.Right)
}

func (p *printer) join(exprs []Expr, operator, ifNone string) string {
	if len(exprs) == 0 {
		return ifNone
	}
	return strings.Join(each(exprs, func(e Expr) string {
		if _, plain := e.(Compare); plain {
			return p.expr(e)
		}
		return "(" + p.expr(e) + ")"
	}), operator)
}

var xsdName = regexp.MustCompile(`xsd:\w+`)

func (p *printer) operand(o Operand) string {
	spelling := xsdName.ReplaceAllStringFunc(spellings[o.As], func(name string) string {
		return p.iri(XSD + name[len("xsd:"):])
	})
	return strings.ReplaceAll(spelling, hole, p.term(o.Term))
}

var bareNumber = regexp.MustCompile(`^-?[0-9]{1,15}(\.[0-9]+)?$`)

func (p *printer) term(t Term) string {
	switch {
	case t.Kind == KindIRI:
		return p.iri(t.Value)
	case t.Kind != KindLiteral:
		return t.String()
	case bareNumber.MatchString(t.Value) && t == Numeral(t.Value):
		return t.Value
	}
	return t.literal(p.iri)
}

// safeName matches the local names that every server reads alike.
var safeName = regexp.MustCompile(`^[A-Za-z]\w*$`)

func (p *printer) iri(iri string) string {
	if p.used != nil {
		for prefix, namespace := range wellKnown {
			if name, ok := strings.CutPrefix(iri, namespace); ok && safeName.MatchString(name) {
				p.used[prefix] = true
				return prefix + ":" + name
			}
		}
	}
	return bracket(iri)
}
