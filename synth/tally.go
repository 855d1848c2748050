package synth

import (
	"slices"
	"strings"

	"karl/query"
)

// counting says how many values of an edge a set has, given words such as "the most" or "more than two".
func (d *draft) counting(e edge, amount string) clause {
	w := d.wordsFor(e)
	role := pick(d.dice, either(e.inverse, w.inverseNouns, w.nouns))
	kind := pick(d.dice, either(e.inverse, w.subjects, w.objects))
	if kind == "" && !e.inverse && w.wh == "who" {
		kind = "person"
	}
	if c := d.clauseFor(e, w, nounPhrase{}, true); c.role == "" && kind != "" && (role == "" || d.chance(0.5)) {
		c.other.text = amount + " " + inflect(kind, true)
		return c
	}
	if role != "" {
		return stated("have", amount+" "+inflect(role, true))
	}
	d.failed = d.failed || kind == ""
	f := pick(d.dice, slices.DeleteFunc(slices.Clone(w.frames), func(f frame) bool { return f.reversed == e.inverse || f.verb != "be" }))
	if rest, _ := cutPreposition(f.tail); rest != "" && (!w.compound || d.chance(0.4)) {
		return stated("have", d.say("$1 $2 $3 it", amount, inflect(kind, true), f.tail))
	}
	return stated("have", amount+" "+inflect(kind, true))
}

// grouped returns a set whose member has several values of an edge, and how many. The set may be nil.
func (d *draft) grouped() (*set, edge, int) {
	s, e, _ := d.candidates(direct)
	if s == nil || len(d.neighbours(s.member, e)) < 2 || !e.inverse && len(d.neighbours(s.member, e)) == 2 && d.chance(0.6) {
		return nil, e, 0
	}
	return s, e, len(d.neighbours(s.member, e))
}

func (d *draft) most() string {
	if d.chance(0.45) {
		return d.mostOfAll()
	}
	s, e, _ := d.grouped()
	if s == nil {
		return ""
	}
	top := d.chance(0.88)
	d.orderBy(s, e, top, true)
	c := d.counting(e, d.say(either(top, "{the most|the most|the most|most|the {largest|highest|greatest} number of}", "the {fewest|fewest|least|smallest number of}")))
	if d.chance(0.15) {
		return d.askFirstFew(s, d.size(s), "", c)
	}
	d.query.Target, d.query.Limit = s.term, 1
	return d.askFirst(s, "", c)
}

// mostOfAll names the class of the things that are counted: "Who directed the most films?", "Who scored the most
// films by Lean?"
func (d *draft) mostOfAll() string {
	n, e, value := d.fact(0, direct)
	var things *set
	if d.chance(0.4) {
		things = d.ofClass(n, e)
	} else if things = d.start(1, direct); things != nil && !things.isRole() && d.classify(things) {
		things.many = true
		e, value = d.step(things, 0, direct)
	} else {
		return ""
	}
	if things == nil || value == nil {
		return ""
	}
	s := d.reach(things, e, value)
	noun, role := strings.TrimSpace(d.describe(things, "")), pick(d.dice, s.words.nouns)
	byRole := role != "" && d.chance(0.4)
	if !byRole && (!s.person || d.chance(0.4)) {
		d.classify(s)
	}
	d.query.Order = &query.Order{By: query.Operand{Term: things.term}, Count: true, Descending: true}
	d.query.Target, d.query.Limit, s.many = s.term, 1, false
	if byRole {
		return d.say("{{which|what} $1 has the most $2|$3 is the most {common|frequent} $1 {of|among|for} $2}?", role, noun, either(s.person, "who", "what"))
	}
	s.clauses = []clause{d.clauseFor(e.back(), s.words, nounPhrase{text: "the most " + noun, plural: true}, false)}
	return d.whQuestion(s, d.whWord(s))
}

// byCount asks for the things that have more or fewer values of a relation than some number.
func (d *draft) byCount() string {
	s, e, n := d.grouped()
	if s == nil {
		return ""
	}
	having := &query.Having{Counted: d.variable(), Op: pick(d.dice, []query.Op{query.Gt, query.Gt, query.Gt, query.Ge, query.Ge, query.Eq, query.Lt})}
	switch {
	case having.Op == query.Gt:
		having.N = 1 + d.IntN(n-1)
	case having.Op == query.Ge:
		having.N = 2 + d.IntN(n-1)
	case n == maxFan:
		return ""
	default:
		having.N = n + either(having.Op == query.Lt, 1, 0)
	}
	d.connect(s.term, e, having.Counted)
	d.query.Having = having
	words := map[query.Op]string{query.Gt: "{more than|more than|over} $1", query.Ge: "{at least $1|at least $1|$1 or more}", query.Eq: "exactly $1", query.Lt: "{fewer|less} than $1"}
	c := d.counting(e, d.say(words[having.Op], d.mention(query.Integer(having.N), d.spelt(float64(having.N), true))))
	if having.N == 1 {
		c.other.text = pluraliser.Singular(c.other.text)
	}
	s.clauses = append(s.clauses, c)
	return either(d.chance(0.85), d.ask, d.askCount)(s)
}
