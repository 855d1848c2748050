package synth

import (
	"strings"

	"karl/graph"
	"karl/query"
)

// Openers that take a noun phrase.
const (
	askForMany = "{{give me|list|show me|name|show|find|tell me|get me|get|return|display|enumerate} $1.|" +
		"{give me|list|show me|name} $1.|{give me|show me|I need|I want|make} a list of $1.|list of $1|" +
		"{can|could|would} you {please||} {list|name|show me|give me|find} $1?|" +
		"{please {list|show|name} $1.|list $1, please.|I'm looking for $1.|I'd like to {see|know} $1.|do you know $1?}}"
	askForOne = "{{name|give me|tell me|show me|find|state|identify|look up|get} $1.|{name|give me|tell me} $1.|" +
		"{can|could} you {please||} {tell me|name|give me|find} $1?|" +
		"{do you know $1?|I {need|want|would like} to know $1.|I'm looking for $1.|$1, please.|please {tell me|give me} $1.}}"
	chatter = "{hey,|hi,|so|ok,|quick question:|please,|hello,|just curious,|remind me,|tell me,|one more thing:|" +
		"I forget,|and|sorry,|question:|by the way,|out of interest,}"
	indirect = "{{do you know|can you tell me|could you tell me|any idea|does anyone know} $1?|" +
		"{tell me|I wonder|I want to know|I'd like to know|find out|show me|let me know} $1.}"
)

// ask makes the set the query's answer and returns a question for it.
func (d *draft) ask(s *set) string {
	if s == nil {
		return ""
	}
	d.query.Target = s.term
	if s.from != nil && len(s.clauses) == 1 && s.clauses[0].inner == nil && s.noun == "" && !s.other && s.except == "" && s.words != nil {
		if text := d.idiom(s); text != "" {
			return text
		}
	}
	if len(s.clauses) == 0 || d.chance(either(s.isRole(), 0.03, either(s.edge.inverse, either(s.person, 0.6, 0.85), 0.45))) {
		d.classify(s)
	}
	if s.isRole() && len(s.clauses) == 1 && s.except == "" && !s.other && !s.person && d.chance(0.08) {
		c := s.clauses[0]
		return d.say("{what|which} $1 $2 $3 have?", inflect(c.role, s.many), either(c.other.plural, "do", "does"), c.other.text)
	}
	if len(s.clauses) == 0 || d.chance(either(s.isRole(), 0.85, either(s.noun == "", 0.04, either(s.many, 0.4, 0.15)))) {
		return d.request(s)
	}
	return d.whQuestion(s, d.whWord(s))
}

// idiom returns a set phrase for the last hop, or nothing.
func (d *draft) idiom(s *set) string {
	given, asked := either(s.edge.inverse, "$O", "$S"), either(s.edge.inverse, "$S", "$O")
	var idioms []string
	for _, idiom := range s.words.idioms {
		if !strings.Contains(idiom, asked) {
			idioms = append(idioms, strings.ReplaceAll(idiom, given, "$1"))
		}
	}
	other := s.clauses[0].other
	if s.edge.Values == graph.Numbers {
		be := either(other.plural, "are", "{is|is|is|was}")
		for _, adjective := range s.words.high {
			idioms = append(idioms, "how "+adjective+" "+be+" $1?")
		}
		for _, things := range s.words.counted {
			idioms = append(idioms, "{how many "+things+" {"+either(other.plural, "do", "does")+" $1 have|are there in $1}?|"+
				"how many "+things+" "+either(other.plural, "do", "does")+" $1 have?|{what is the|} number of "+things+" {of|in} $1?}")
		}
	}
	share := min(0.15*float64(len(idioms)), 0.4) + either(s.edge.Values == graph.Numbers, 0.25, 0)
	if len(idioms) == 0 || other.plural && s.edge.Values != graph.Numbers || !d.chance(share) {
		if s.edge.Values == graph.Numbers && len(s.words.nouns) > 0 {
			s.clauses[0] = clause{role: pick(d.dice, s.words.nouns), other: other}
		}
		return ""
	}
	return d.say(pick(d.dice, idioms), other.text)
}

// request asks for a set by its noun phrase: "What is the capital of Peru?", "List the lakes in Peru."
func (d *draft) request(s *set) string {
	if d.chance(either(s.isRole(), either(s.many, 0.6, 0.78), 0.25)) {
		return d.whatIs(s, d.describe(s, either(s.many, "{the|the|the|the|all the|some}", "the")))
	}
	if d.chance(0.2) {
		return d.say("$1{?|}", d.describe(s, "{the||}"))
	}
	if s.many {
		return d.say(askForMany, d.describe(s, "{all|all|the|the|all the|some|}"))
	}
	return d.say(askForOne, d.describe(s, either(s.edge.inverse, "{a|the}", "the")))
}

func (d *draft) whatIs(s *set, phrase string) string {
	wh := either(s.person, "who", "{what|what|what|what|what|which}")
	if !s.person && s.words != nil && !s.edge.inverse && s.words.wh != "" && s.isRole() && d.chance(0.4) {
		wh = s.words.wh
	}
	be := d.say(either(s.many, "{are|are|are|were}", "{is|is|is|was}"))
	switch roll := d.Float64(); {
	case roll < 0.05:
		return d.say(indirect, d.say(either(s.person, "who", "what")+" $1 $2", phrase, be))
	case roll < 0.08:
		return d.say("$1 $2 "+wh+"?", phrase, be)
	case roll < 0.13 && s.member.Term.Kind == query.KindIRI:
		return d.say(either(s.many, "what are the names of $1?", "{what {is|was} the name of $1|what is $1 called}?"), phrase)
	}
	return d.say(wh+" $1 $2?", be, phrase)
}

// whWord returns the words that ask for a set, before its noun if it has one.
func (d *draft) whWord(s *set) string {
	if s.noun != "" {
		return d.say("{which|which|what}") + either(s.other, " other", "")
	}
	who := s.person || s.words != nil && !s.edge.inverse && s.words.wh == "who"
	return either(who, "who", "what") + either(s.other, " else", "")
}

// whQuestion builds a question around one of a set's clauses. The others go with the noun, or are joined on.
func (d *draft) whQuestion(s *set, wh string) string {
	plural := s.many && s.noun != ""
	main, rest := s.clauses[len(s.clauses)-1], s.clauses[:len(s.clauses)-1]
	closing := s.except
	if len(rest) > 0 && (s.noun == "" || d.chance(0.4)) {
		main = s.clauses[0]
		for _, c := range s.clauses[1:] {
			if main.gap {
				closing = d.relative(c, plural, s.person, false) + " " + closing
			} else {
				closing = d.say(either(c.negated, "{but|but|and}", "{and|and|and also}")+" $1 $2", d.predicate(c, plural), closing)
			}
		}
		rest = nil
	}
	wh = d.say("$1 $2", wh, d.modified(inflect(s.noun, plural), rest, plural, s.person))
	opening := ""
	if closing == s.except && closing != "" && d.chance(0.5) {
		opening, closing = closing+",", ""
	}
	if main.gap {
		return d.say("$1 $2", opening, d.gapQuestion(main, wh, s.noun == "" && !s.other, closing))
	}
	if main.owns && main.inner == nil && s.noun == "" && s.person && !main.negated && !s.other && d.chance(0.5) {
		return d.say("$1 whose $2 {is|was} $3 $4?", opening, main.role, main.other.text, closing)
	}
	question := d.say("$1 $2 $3", wh, d.predicate(main, plural), closing)
	if opening == "" && d.chance(0.06) {
		return d.say(indirect, question)
	}
	return d.say("$1 $2?", opening, question)
}

// gapQuestion asks for a clause's object: "Where was X born?", "In which city was X born?", "X was born in which city?"
func (d *draft) gapQuestion(c clause, wh string, bare bool, closing string) string {
	f := c.frame
	rest, preposition := cutPreposition(f.tail)
	roll := d.Float64()
	switch {
	case bare && c.wh != "" && d.chance(0.92):
		wh, f.tail = c.wh, rest
		if wh == "when" && d.chance(0.25) {
			wh = d.say("{in which year|in what year|what year|which year|on what date}")
		}
	case bare && c.wh == "when":
		wh += " year"
	case preposition != "" && roll > 0.15 && d.chance(either(bare, 0.08, 0.4)):
		wh, f.tail = preposition+" "+either(wh == "who", "whom", wh), rest
	}
	also := either(c.also, "also", "")
	switch {
	case roll < 0.08 || c.also && roll < 0.35:
		return d.say("$1 $2 $3", c.other.text, d.predicate(clause{frame: f, also: c.also, negated: c.negated, other: nounPhrase{text: wh}}, c.other.plural), closing) + "?"
	case roll < 0.14:
		return d.say(indirect, d.say("$1 $2 $3 $4", wh, c.other.text, d.finite(f, c.other.plural, c.negated), closing))
	}
	aux, verb := f.auxiliary(c.other.plural)
	if roll < 0.19 && !c.negated && (c.other.named == nil || roll < 0.15) {
		pronoun := either(c.other.plural, "they", either(c.other.person, "{he|she|that person}", "it"))
		return d.say("{{for|take|regarding|as for|about} $1,|$1 -|$1:} $2 $3 "+pronoun+" $4 $5", c.other.text, wh, aux, verb, closing) + "?"
	}
	return d.say("$1 $2 $3 $4 $5 $6", wh, aux, c.other.text, either(c.negated, "not", also), verb, closing) + "?"
}

// askCount makes the query count the set and returns a question for that.
func (d *draft) askCount(s *set) string {
	if s == nil {
		return ""
	}
	d.query.Form, d.query.Target, s.many = query.Count, s.term, true
	if !s.isRole() && !d.classify(s) {
		s.noun = either(s.person, "person", "thing")
	}
	switch {
	case s.isRole() && len(s.clauses) == 1 && !s.other && d.chance(0.65):
		c := s.clauses[0]
		return d.say("how many {|||different} $1 {$3 $2 have|$3 $2 have|did $2 have|are there {for|in|of} $2} {||||in total}",
			inflect(c.role, true), c.other.text, either(c.other.plural, "do", "does")) + "?"
	case len(s.clauses) == 0 || s.isRole() || d.chance(0.35):
		if !s.isRole() && d.chance(0.35) {
			return d.say("how many $1 {are there|are there|exist|do you know of|are there in total|are listed|do we have}?", d.describe(s, ""))
		}
		return d.say("{count {the|all|the number of} $1.|what is the {|total} number of $1?|{give me|tell me|find} the {number|count|total number} of $1.|"+
			"{|total} number of $1}", strings.TrimPrefix(d.describe(s, ""), "the "))
	}
	return d.whQuestion(s, d.say("how many {|||||different}")+either(s.other, " other", ""))
}
