package synth

import (
	"regexp"
	"strings"
)

var opensWithPronoun = regexp.MustCompile(`^(that|which|who) `)

// clause says one thing of a set: that it "was born in Ulm", that "Kubrick directed" it, that it is "the capital of Peru".
// It has a frame or a role.
type clause struct {
	frame
	other    nounPhrase
	gap      bool   // the set is the frame's object, and other its subject
	role     string // a noun: the set is other's role or, with owns, other is the set's
	owns     bool
	inner    *clause // with owns, what is said of the role in place of other: "whose director was born in Ulm"
	negated  bool
	also     bool
	compound bool   // other may stand before the set's noun
	wh       string // "where" or "when" where that can ask for the set; "who" where inner is said of a person
}

// stated returns a clause whose words are all given, but for the verb's form.
func stated(verb, rest string) clause {
	return clause{frame: frame{verb: verb}, other: nounPhrase{text: rest}}
}

// isRole reports whether the clause can be a noun phrase on its own, as "the capital of Peru" can.
func (c clause) isRole() bool { return c.role != "" && !c.owns }

// clauseFor words an edge as said of the end that it is seen from. With subject set, the clause has no gap.
func (d *draft) clauseFor(e edge, w *wording, other nounPhrase, subject bool) clause {
	own, others := w.inverseNouns, w.nouns
	if e.inverse {
		own, others = others, own
	}
	f := weighted(d.dice, w.frames, func(f frame) float64 {
		switch {
		case f.reversed == e.inverse:
			return 1
		case subject:
			return 0
		case f.verb == "be" && strings.HasSuffix(f.tail, "by"):
			return 0.2
		}
		return 1
	})
	c := clause{other: other, compound: w.compound && !e.inverse && other.named != nil}
	roleShare := either(len(own) > 0, either(subject || !e.inverse, 0.22, 0.55), either(len(others) > 0, either(e.inverse, 0.02, 0.1), 0))
	switch {
	case f.verb != "" && !d.chance(roleShare):
		c.frame, c.gap = f, f.reversed != e.inverse
		if _, p := cutPreposition(f.tail); e.inverse && c.gap && w.wh != "who" && (p == "in" || p == "at" || p == "on") {
			c.wh = w.wh
		}
	case len(own) > 0:
		c.role = pick(d.dice, own)
	case len(others) > 0:
		c.role, c.owns = pick(d.dice, others), true
	default:
		d.failed = true
		c.role = "thing"
	}
	return c
}

// auxiliary splits a frame for a question: "was" and "born in", or "did" and "direct".
func (f frame) auxiliary(plural bool) (aux, rest string) {
	if f.verb == "be" {
		return either(f.past, either(plural, "were", "was"), either(plural, "are", "is")), f.tail
	}
	return either(f.past, "did", either(plural, "do", "does")), strings.TrimSpace(f.verb + " " + f.tail)
}

// finite returns a frame as it follows its subject.
func (d *draft) finite(f frame, plural, negated bool) string {
	aux, rest := f.auxiliary(plural)
	switch {
	case negated && f.past && f.verb != "be" && d.chance(0.25):
		return d.say("never $1 $2", pastTense(f.verb), f.tail)
	case negated:
		return d.say("$1{ not| not|n't} $2", aux, rest)
	case f.verb == "be":
		return d.say("$1 $2", aux, rest)
	case f.past && d.chance(0.08) && f.verb != "die":
		return d.say("$1 $2 $3", either(plural, "have", "has"), participle(f.verb), f.tail)
	case f.past:
		return d.say("$1 $2", pastTense(f.verb), f.tail)
	}
	return d.say("$1 $2", either(plural, f.verb, thirdPerson(f.verb)), f.tail)
}

// framed rewords a role with "be" or "have".
func (d *draft) framed(c clause, plural bool) clause {
	switch {
	case c.role == "":
		return c
	case c.inner != nil:
		c.frame, c.other = frame{verb: "have"}, nounPhrase{text: d.say("a $1 $2", c.role, d.relative(*c.inner, false, c.wh == "who", true))}
	case c.owns:
		c.frame = frame{verb: "have"}
		bare := c.other.text == c.other.slot
		c.other.text = d.say("{$1 as $2|$1 as {a|the|$3|$3} $2"+either(bare, "|the $2 $1|$2 $1}", "}"), c.other.text, c.role, either(plural, "their", "its"))
	default:
		c.frame = frame{verb: "be", past: d.chance(0.2)}
		c.other.text = d.role(c, plural, either(plural, "{the|}", "{the|the|the|the|a}"))
	}
	c.role, c.owns, c.inner = "", false, nil
	return c
}

// role returns "the capital of Peru" or "Peru's capital".
func (d *draft) role(c clause, plural bool, determiner string) string {
	noun := inflect(c.role, plural)
	short := len(strings.Fields(c.other.text)) <= 2 && !strings.Contains(c.other.text, `"`)
	if short && !strings.Contains(noun, " of ") && d.chance(either(c.other.named != nil, 0.3, 0.45)) {
		return c.other.text + either(c.other.plural && strings.HasSuffix(c.other.text, "s"), "' ", "'s ") + noun
	}
	if c.other.named != nil && !strings.Contains(noun, " ") && d.chance(0.05) {
		return d.say("{the|} $1 $2", c.other.slot, noun)
	}
	return d.say(determiner+" $1 $2 $3", noun, either(d.chance(0.05), "for", "of"), c.other.text)
}

// predicate returns a clause without a gap as it follows its subject: "were born in Ulm".
func (d *draft) predicate(c clause, plural bool) string {
	c = d.framed(c, plural)
	if aux, rest := c.auxiliary(plural); c.also && c.verb == "be" {
		return d.say("$1 also $2 $3", aux, rest, c.other.text)
	}
	return either(c.also, "also ", "") + d.finite(c.frame, plural, c.negated) + " " + c.other.text
}

// relative returns a clause as it follows its noun: "born in Ulm", "that Kubrick directed", "whose capital is Lima".
func (d *draft) relative(c clause, plural, person, reduce bool) string {
	that := d.say(either(person, "{who|who|that}", "{that|that|which}"))
	not := either(c.negated, "not", "")
	if c.inner != nil && d.chance(0.75) {
		many := d.chance(0.25)
		return d.say("whose $1 $2", inflect(c.role, many), d.predicate(*c.inner, many))
	}
	if c.owns && c.inner == nil && d.chance(0.45) {
		return d.say("whose $1 {is|is|was} $2 $3", c.role, not, c.other.text)
	}
	c = d.framed(c, plural)
	if c.gap {
		rest, preposition := cutPreposition(c.tail)
		bare := c.frame
		bare.tail = rest
		switch {
		case c.wh != "" && (c.verb != "be" || rest != "" || c.other.named != nil) && d.chance(0.6):
			return d.say("$1 $2 $3", c.wh, c.other.text, d.finite(bare, c.other.plural, c.negated))
		case preposition != "" && d.chance(0.2):
			return d.say("$1 $2 $3 $4", preposition, either(person, "whom", "which"), c.other.text, d.finite(bare, c.other.plural, c.negated))
		}
		return d.say(either(reduce, "{$1|}", "$1")+" $2 $3", that, c.other.text, d.finite(c.frame, c.other.plural, c.negated))
	}
	switch {
	case !reduce || c.also:
	case c.verb == "be" && c.tail != "" && !strings.HasPrefix(c.tail, "a ") && !strings.HasPrefix(c.tail, "the ") && d.chance(0.8):
		return d.say("$1 $2 $3", not, c.tail, c.other.text)
	case c.verb == "have" && c.tail == "" && d.chance(0.7):
		return either(c.negated, "without ", "with ") + c.other.text
	case c.verb != "be" && !c.past && d.chance(0.4):
		return d.say("$1 $2 $3 $4", not, gerund(c.verb), c.tail, c.other.text)
	}
	return that + " " + d.predicate(c, plural)
}

// modified returns a noun with clauses around it, and without a determiner: "Swedish bands founded after 1990".
func (d *draft) modified(noun string, clauses []clause, plural, person bool) string {
	var after []string
	before := ""
	for _, c := range clauses {
		if c.compound && !c.negated && before == "" && noun != "" {
			if d.chance(0.5) && d.demonym(c.other) || countries()[c.other.named.Label] == nil && d.chance(0.3) {
				before = c.other.slot
				continue
			}
		}
		joiner := either(c.negated, "{but|but|and}", "and")
		switch {
		case len(after) == 0:
			after = append(after, d.relative(c, plural, person, true))
		case opensWithPronoun.MatchString(after[0]) && !clauses[0].gap && !c.gap:
			after = append(after, d.say(joiner+" $1", d.predicate(c, plural)))
		default:
			next := d.relative(c, plural, person, d.chance(0.5))
			parallel := opensWithPronoun.MatchString(after[0]) == opensWithPronoun.MatchString(next) && !strings.HasPrefix(next, "with")
			after = append(after, d.say(either(parallel && d.chance(0.7), joiner, "")+" $1", next))
		}
	}
	return d.say("$1 $2 $3", before, noun, strings.Join(after, " "))
}
