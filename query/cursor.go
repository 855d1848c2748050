package query

import (
	"slices"
	"strconv"
	"strings"
)

// parser reads tokens from left to right. Its methods panic with a refusal.
type parser struct {
	tokens    []token
	next      int
	uses      map[Term]int  // how often the text has each variable
	optionals int           // how many OPTIONAL groups were read
	star      bool          // whether every variable is selected
	blanks    map[Term]Term // the variable that stands for each blank node
	fresh     []Term        // the variables invented for blank nodes and paths
}

func (p *parser) peek() token { return p.tokens[p.next] }

// at reports whether the next token is one of words.
func (p *parser) at(words ...string) bool { return slices.Contains(words, p.peek().word) }

// accept consumes a run of words, if all of them come next.
func (p *parser) accept(words ...string) bool {
	for i, word := range words {
		if p.tokens[p.next+i].word != word { // the last token is no word, so this stays in range
			return false
		}
	}
	p.next += len(words)
	return true
}

func (p *parser) expect(word string) {
	if !p.accept(word) {
		p.fail(word)
	}
}

// phrase is a run of tokens in which each hole stands for one and the same term.
type phrase []token

func phrases(spellings ...string) []phrase {
	return each(spellings, func(spelling string) phrase {
		tokens := lex(spelling)
		return tokens[:len(tokens)-1]
	})
}

// match consumes the first of the phrases that comes next, and returns the term in its holes.
func (p *parser) match(phrases []phrase) (Term, bool) {
	for _, want := range phrases {
		var filler Term
		got := p.tokens[p.next:min(p.next+len(want), len(p.tokens))]
		if slices.EqualFunc(want, got, func(w, g token) bool {
			if w.term != Var(hole[1:]) {
				return w.term == g.term && w.word == g.word
			}
			if filler.IsZero() {
				filler = g.term
			}
			return !filler.IsZero() && filler == g.term
		}) {
			p.next += len(want)
			return filler, true
		}
	}
	return Term{}, false
}

// term consumes a term of one of the given kinds.
func (p *parser) term(what string, kinds ...Kind) Term {
	t := p.peek().term
	if !slices.Contains(kinds, t.Kind) {
		p.fail(what)
	}
	p.next++
	return t
}

func (p *parser) variable() Term { return p.term("a variable", KindVariable) }

func (p *parser) natural() int {
	t := p.peek().term
	n, err := strconv.Atoi(t.Value)
	if t.Kind != KindLiteral || err != nil || n < 0 {
		p.fail("a whole number")
	}
	p.next++
	return n
}

// invent returns a variable that the text does not use.
func (p *parser) invent() Term {
	v := Var("v" + strconv.Itoa(len(p.fresh)+1))
	for p.uses[v] > 0 {
		v.Value += "_"
	}
	p.fresh = append(p.fresh, v)
	return v
}

// otherKeywords are the parts of SPARQL that are refused by name and are not called like functions.
var otherKeywords = strings.Fields(`BASE CONSTRUCT DESCRIBE FROM GRAPH SERVICE MINUS EXISTS UNDEF VALUES
	INSERT DELETE LOAD CLEAR CREATE DROP COPY MOVE ADD WITH DEFINE`)

// fail refuses what comes next: by name if it is SPARQL, or else as not what was expected.
func (p *parser) fail(expected string) {
	t := p.peek()
	if p.next == len(p.tokens)-1 {
		failAt(t.offset, "expected %s, found the end", expected)
	}
	called := p.tokens[p.next+1].word == "("
	switch {
	case called && t.term.Kind == KindIRI:
		refuse("the function %s", t.term)
	case called && safeName.MatchString(t.word), slices.Contains(otherKeywords, t.word):
		refuse("%s", t.word)
	case t.word == "":
		failAt(t.offset, "expected %s, found %.60s", expected, t.term)
	}
	failAt(t.offset, "expected %s, found %.60s", expected, t.word)
}
