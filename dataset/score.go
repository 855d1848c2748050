package dataset

import (
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"karl/query"
)

// Reply is what a system made of a question. The zero Reply is "no answer".
type Reply struct {
	Answers []query.Term          // best first; a yes or no is one query.Boolean
	Labels  map[query.Term]string // the answers' labels; may be nil
	Query   *query.Query          // may be nil
}

// Result holds the scores of one reply. A Match is nil where the question has nothing to compare with.
type Result struct {
	Answered bool   `json:"answered"`
	Answers  *Match `json:"answers,omitempty"`
	// Hit says that the first answer is right, or that there rightly is none.
	Hit   bool   `json:"hit"`
	C2KB  *Match `json:"c2kb,omitempty"`  // the IRIs of the triple patterns
	P2KB  *Match `json:"p2kb,omitempty"`  // their predicates
	RE2KB *Match `json:"re2kb,omitempty"` // the whole patterns, all variables alike
}

// Match compares a set of items with the gold set.
type Match struct {
	Gold  int `json:"gold"`
	Given int `json:"given"`
	Right int `json:"right"` // given items that are gold
	Found int `json:"found"` // gold items that were given; two close numbers can make it differ from Right
}

// Precision is the share of the given items that are right. It is 1 when both sets are empty.
func (m Match) Precision() float64 { return m.share(m.Right, m.Given) }

// Recall is the share of the gold items that were found. It is 1 when both sets are empty.
func (m Match) Recall() float64 { return m.share(m.Found, m.Gold) }

// F1 is the harmonic mean of Precision and Recall.
func (m Match) F1() float64 { return harmonic(m.Precision(), m.Recall()) }

// qaldPrecision does not count a missing answer against precision.
func (m Match) qaldPrecision() float64 {
	if m.Given == 0 {
		return 1
	}
	return m.Precision()
}

func (m Match) share(part, all int) float64 {
	if m.Gold == 0 && m.Given == 0 {
		return 1
	}
	return mean(float64(part), all)
}

func mean(sum float64, n int) float64 { return sum / float64(max(n, 1)) }

func harmonic(p, r float64) float64 {
	if p+r == 0 {
		return 0
	}
	return 2 * p * r / (p + r)
}

// Score compares a reply with a question's gold answers and gold query as GERBIL does, but numbers
// by value. Where the question has no gold query, as in MetaQA, a gold answer that is a plain
// literal also matches an answer with that label.
func Score(q Question, reply Reply) Result {
	r := Result{Answered: len(reply.Answers) > 0}
	if q.HasAnswers {
		gold, given := newValueSet(q.Answers), newValueSet(named(q, reply))
		r.Answers = &Match{len(gold.values), len(given.values), given.within(gold), gold.within(given)}
		r.Hit = r.Answered && gold.has(given.values[0]) || !r.Answered && len(q.Answers) == 0
	}
	if q.Query != nil {
		gold, given := itemsOf(q.Query), itemsOf(reply.Query)
		r.C2KB = matchSets(gold.iris, given.iris)
		r.P2KB = matchSets(gold.predicates, given.predicates)
		r.RE2KB = matchSets(gold.patterns, given.patterns)
	}
	return r
}

// named returns the reply's answers, with their labels in their place where the gold answers are those names.
func named(q Question, reply Reply) []query.Term {
	if q.SPARQL != "" || q.Query != nil {
		return reply.Answers
	}
	gold, byName := map[query.Term]bool{}, map[string]query.Term{}
	for _, t := range q.Answers {
		if gold[t] = true; t == query.Literal(t.Value, "") {
			byName[plainName(t.Value)] = t
		}
	}
	answers := slices.Clone(reply.Answers)
	for i, t := range answers {
		if name, ok := byName[plainName(reply.Labels[t])]; ok && name.Value != "" && !gold[t] {
			answers[i] = name
		}
	}
	return answers
}

// plainName gives a name one spelling of its accents and its spaces.
func plainName(name string) string { return norm.NFC.String(strings.Join(strings.Fields(name), " ")) }

// items holds what the query scores compare.
type items struct {
	iris, predicates map[query.Term]bool
	patterns         map[[3]query.Term]bool
}

func itemsOf(q *query.Query) items {
	it := items{map[query.Term]bool{}, map[query.Term]bool{}, map[[3]query.Term]bool{}}
	if q == nil {
		return it
	}
	for p := range q.Where.AllPatterns() {
		pattern := [3]query.Term{p.S, p.P, p.O}
		for i, t := range pattern {
			if t.IsVar() {
				pattern[i] = query.Var("")
			} else if t.Kind == query.KindIRI {
				it.iris[t] = true
			}
		}
		if !p.P.IsVar() {
			it.predicates[p.P] = true
		}
		it.patterns[pattern] = true
	}
	return it
}

func matchSets[T comparable](gold, given map[T]bool) *Match {
	both := 0
	for item := range given {
		if gold[item] {
			both++
		}
	}
	return &Match{len(gold), len(given), both, both}
}
