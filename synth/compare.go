package synth

import (
	"slices"
	"strconv"
	"strings"

	"karl/graph"
	"karl/query"
)

// bounds are the words before a number, for each comparison.
var bounds = map[query.Op]string{
	query.Gt: "{more than|more than|more than|over|over|above|greater than|in excess of}",
	query.Lt: "{less than|less than|less than|under|under|below}",
	query.Ge: "{at least|at least|at least|no less than|a minimum of}",
	query.Le: "{at most|at most|no more than|up to|a maximum of}",
	query.Eq: "{exactly|exactly|}",
}

// candidates returns a set to compare or rank, an edge that its member has, and the member's value. The set may be nil.
func (d *draft) candidates(suits test) (*set, edge, *node) {
	n, e, value := d.fact(0.3, suits)
	if n == nil {
		n, e, value = d.fact(0, suits)
	}
	if n == nil || n.Term.Kind != query.KindIRI {
		return nil, e, nil
	}
	if d.chance(0.42) {
		return d.ofClass(n, e), e, value
	}
	back, anchor := d.step(&set{member: n, edge: e.back()}, 0.3, func(e edge) bool { return toEntity(e.back()) })
	if anchor == nil || len(d.neighbours(anchor, back.back())) < 3 {
		return nil, e, nil
	}
	s := d.hop(d.named(anchor), back.back(), n)
	s.many = true
	if !s.isRole() && !d.classify(s) && !s.person {
		return nil, e, nil
	}
	return s, e, value
}

// compared returns a set narrowed by the value of a number or a date, or nil.
func (d *draft) compared(suits test) *set {
	s, e, value := d.candidates(suits)
	if s == nil {
		return nil
	}
	if d.chance(0.14) {
		other := d.rival(s.member, e)
		if other == nil {
			return nil
		}
		c, holds := d.thanEntity(s.term, e, value, other, true)
		d.failed = d.failed || !holds
		s.clauses = append(s.clauses, c)
		return s
	}
	s.clauses = append(s.clauses, d.thanConstant(s.term, e, value, true))
	return s
}

func (d *draft) comparison() string {
	return d.askOrGoOn(d.compared(func(e edge) bool { return toNumber(e) && e.unit.Symbol == "" }))
}

func (d *draft) withUnits() string {
	return d.askOrGoOn(d.compared(func(e edge) bool { return toNumber(e) && e.unit.Symbol != "" }))
}

func (d *draft) years() string { return d.askOrGoOn(d.compared(toDate)) }

func (d *draft) askOrGoOn(s *set) string {
	if d.chance(0.1) {
		s = d.advance(s, 0.5, direct)
	}
	return d.ask(s)
}

// thanConstant compares an edge's value with a constant, so that the comparison holds of the given value or fails.
func (d *draft) thanConstant(t query.Term, e edge, value *node, holds bool) clause {
	v := d.variable()
	d.connect(t, e, v)
	bound := func(op query.Op, constant query.Term) { d.filter(operand(e, v), op, query.Operand{Term: constant}) }
	if e.Values == graph.Dates {
		y, ok := year(value)
		d.failed = d.failed || !ok
		return d.dated(d.wordsFor(e), d.period(y, holds, bound))
	}
	n, ok := number(value)
	if !ok {
		d.failed = true
		return stated("be", "")
	}
	w, s := d.wordsFor(e), d.scaleFor(e, n)
	n /= s.factor
	if holds && d.chance(0.1) {
		low, lowText := d.amount(d.rounded(n, false), s, s.factor != 1 || strings.HasPrefix(s.spoken, "$$") || d.chance(0.3))
		high, highText := d.amount(d.rounded(n*(1+d.Float64()), true), s, true)
		bound(query.Ge, low)
		bound(query.Le, high)
		return d.measured(w, d.say("between $1 and $2", lowText, highText))
	}
	op := pick(d.dice, []query.Op{query.Gt, query.Gt, query.Gt, query.Gt, query.Gt, query.Lt, query.Lt, query.Lt, query.Ge, query.Le})
	above := op == query.Gt || op == query.Ge
	limit := d.rounded(n, above != holds)
	if holds && s.factor == 1 && n == float64(int(n)) && n < 1000 && d.chance(0.1) {
		op, limit = query.Eq, n
	}
	constant, text := d.amount(limit, s, true)
	bound(op, constant)
	adjective := pick(d.dice, either(above, w.high, w.low))
	switch {
	case adjective != "" && (op == query.Gt || op == query.Lt) && (len(w.counted) == 0 || s.spoken != "$1") && d.chance(0.55):
		return clause{frame: frame{verb: "be", tail: graded(adjective, "er") + " than"}, other: nounPhrase{text: text}}
	case (op == query.Ge || op == query.Le) && d.chance(0.25):
		return d.measured(w, text+either(above, " or more", " or less"))
	case op == query.Lt && len(w.counted) > 0 && d.chance(0.4):
		return stated("have", d.say("fewer than $1 $2", text, pick(d.dice, w.counted)))
	}
	return d.measured(w, d.say(bounds[op]+" $1", text))
}

// measured says that a number is within some bounds, such as "more than 300".
func (d *draft) measured(w *wording, amount string) clause {
	adjective := pick(d.dice, w.high)
	switch f := pick(d.dice, w.frames); {
	case len(w.counted) > 0 && d.chance(0.75):
		return stated("have", amount+" "+pick(d.dice, w.counted))
	case f.verb != "" && (len(w.nouns) == 0 || d.chance(0.55)):
		return clause{frame: f, other: nounPhrase{text: amount}}
	case slices.Contains([]string{"long", "tall", "high", "wide", "deep"}, adjective) && d.chance(0.5):
		return stated("be", amount+" "+adjective)
	}
	d.failed = d.failed || len(w.nouns) == 0
	first, _, _ := strings.Cut(amount, " ")
	bare := slices.Contains([]string{"over", "above", "greater", "in", "under", "below", "between"}, first)
	return stated("have", d.say(either(bare, "a $1 $2", "a $1 of $2"), pick(d.dice, w.nouns), amount))
}

// period bounds a year, so that the given one is inside or outside, and returns words such as "before 1990".
func (d *draft) period(y int, holds bool, bound func(query.Op, query.Term)) string {
	at := func(op query.Op, y int) string {
		bound(op, query.Integer(y))
		return d.mention(query.Integer(y), strconv.Itoa(y))
	}
	away := func(later bool) int {
		shifted := y + either(later, 1, -1)*(1+d.IntN(12))
		if d.chance(0.55) {
			shifted = (shifted + either(later, 9, 0)) / 10 * 10
		}
		return shifted
	}
	switch roll := d.Float64(); {
	case roll < 0.07 && holds:
		first := y / 10 * 10
		bound(query.Ge, query.Integer(first))
		bound(query.Le, query.Integer(first+9))
		slot := d.mention(query.Integer(first), strconv.Itoa(either(first/100 == 19 && first >= 1950 && d.chance(0.3), first-1900, first))+"s")
		d.mentions[len(d.mentions)-1].also = query.Integer(first + 9)
		return d.say("{in|in|during} the $1", slot)
	case roll < 0.34:
		return d.say("in {|||the year} $1", at(query.Eq, either(holds, y, y+(1+d.IntN(6))*either(d.chance(0.5), 1, -1))))
	case roll < 0.57:
		return d.say("{after|after|after|later than} $1", at(query.Gt, away(!holds)))
	case roll < 0.8:
		return d.say("{before|before|before|prior to|earlier than} $1", at(query.Lt, away(holds)))
	case roll < 0.87:
		return d.say("{since $1|since $1|in $1 or later|in or after $1|from $1 onwards}", at(query.Ge, away(!holds)))
	case roll < 0.9 || !holds:
		return d.say("{in $1 or earlier|in or before $1|no later than $1|up to $1}", at(query.Le, away(holds)))
	}
	return d.say("{between $1 and $2|between $1 and $2|from $1 to $2}", at(query.Ge, away(false)), at(query.Le, away(true)))
}

// dated says when something happened, given words such as "before 1990".
func (d *draft) dated(w *wording, when string) clause {
	if f := pick(d.dice, w.frames); f.verb != "" && (len(w.nouns) == 0 || d.chance(0.92)) {
		rest, _ := cutPreposition(f.tail)
		first, others, _ := strings.Cut(when, " ")
		if f.tail = strings.TrimSpace(rest + " " + first); others == "" {
			f.tail, others = rest, first
		}
		return clause{frame: f, other: nounPhrase{text: others}}
	}
	d.failed = d.failed || len(w.nouns) == 0
	return stated("have", d.say("a $1 $2", pick(d.dice, w.nouns), when))
}

// magnitude reads a number or a year.
func magnitude(e edge, value *node) (float64, bool) {
	if value == nil {
		return 0, false
	}
	if e.Values == graph.Dates {
		y, ok := year(value)
		return float64(y), ok
	}
	return number(value)
}

// thanEntity compares an edge's value with another node's, so that the comparison holds of the given value or fails.
// It reports whether the two values can be told apart.
func (d *draft) thanEntity(t query.Term, e edge, value, other *node, holds bool) (clause, bool) {
	own, ok := magnitude(e, value)
	theirs, known := magnitude(e, pick(d.dice, d.neighbours(other, e)))
	above := own > theirs == holds
	v, limit := d.variable(), d.variable()
	d.connect(t, e, v)
	d.connect(other.Term, e, limit)
	as := either(e.Values == graph.Dates, query.Text, query.Number) // whole dates, not only their years
	d.filter(query.Operand{Term: v, As: as}, either(above, query.Gt, query.Lt), query.Operand{Term: limit, As: as})
	return d.exceeding(e, above, d.name(other).text), ok && known && own != theirs
}

// exceeding says "is taller than X" or, without X, "is taller".
func (d *draft) exceeding(e edge, above bool, other string) clause {
	w := d.wordsFor(e)
	than := either(other == "", "", "than "+other)
	adjective := pick(d.dice, either(above, w.high, w.low))
	f := pick(d.dice, w.frames)
	switch {
	case adjective != "" && d.chance(either(e.Values == graph.Dates || len(w.counted) > 0, 0.5, 0.8)):
		return clause{frame: frame{verb: "be", tail: graded(adjective, "er")}, other: nounPhrase{text: than}}
	case e.Values == graph.Dates && other == "":
		return d.dated(w, d.say(either(above, "{later|last|more recently}", "{first|first|earlier}")))
	case e.Values == graph.Dates:
		return d.dated(w, d.say(either(above, "{after|after|later than}", "{before|before|earlier than}")+" $1", other))
	case len(w.counted) > 0 && d.chance(0.8):
		return stated("have", d.say(either(above, "more", "{fewer|less}")+" $1 $2", pick(d.dice, w.counted), than))
	case f.verb != "" && f.verb != "be" && d.chance(0.5):
		return clause{frame: f, other: nounPhrase{text: either(above, "more ", "less ") + than}}
	}
	d.failed = d.failed || len(w.nouns) == 0
	return stated("have", d.say(either(other == "", "{the|a} ", "a ")+either(above, "{higher|larger|greater|bigger}", "{lower|smaller}")+" $1 $2", pick(d.dice, w.nouns), than))
}

// eitherOr asks which of two named things has more or less of something.
func (d *draft) eitherOr() string {
	byCount := d.chance(0.12)
	a, e, value := d.fact(either(byCount, 0.5, 0), either(byCount, direct, toMeasure))
	if a == nil {
		return ""
	}
	b := d.peer(a, e)
	if _, ok := magnitude(e, value); b == nil || !ok && !byCount {
		return ""
	}
	s := d.pair(a, b, "or")
	above := byCount || d.chance(0.62)
	d.orderBy(s, e, above, byCount)
	d.query.Target, d.query.Limit = s.term, 1
	var c clause
	if byCount {
		c = d.counting(e, "more")
	} else {
		c = d.exceeding(e, above, "")
	}
	wh := either(s.person, "who", "{which|which|which one|what}")
	if kind := d.classOf(a); kind != nil && d.chance(0.2) {
		wh = "which " + pick(d.dice, kind.nouns)
	}
	aux, rest := c.auxiliary(false)
	switch roll := d.Float64(); {
	case roll < 0.12:
		return d.say("$1 $2 $3 $4", aux, s.name.text, rest, c.other.text) + "?"
	case roll < 0.22:
		return d.say("$1{,|:| -} "+wh+" $2?", s.name.text, d.predicate(c, false))
	case roll < 0.32:
		return d.say("{{of|between|out of} $1, "+wh+" $2|which of $1 $2}?", strings.Replace(s.name.text, " or ", " and ", 1), d.predicate(c, false))
	}
	return d.say(wh+" $1{,|,|,|:|} $2?", d.predicate(c, false), s.name.text)
}
