package synth

import (
	"regexp"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"karl/dataset"
	"karl/query"
)

// firstSlot is the first of the private-use characters that stand for mentions until a text is finished,
// which keeps a graph's own text out of the patterns and out of the noise.
const firstSlot = '\uE000'

// draft is one question being written: its query and its mentions grow together.
type draft struct {
	*sampler
	query    query.Query
	mentions []mention
	vars     int
	general  bool // word the relations from their labels alone
	truth    bool // the answer that a yes/no question is to have
	failed   bool // the graph lacks what this question needs
}

type mention struct {
	term query.Term
	text string
	also query.Term // a second constant that the words stand for, as a decade does for its last year
}

// mention records the words for a constant and returns their slot.
func (d *draft) mention(t query.Term, text string) string {
	for _, m := range d.mentions {
		d.failed = d.failed || m.term == t
	}
	d.mentions = append(d.mentions, mention{term: t, text: text})
	return string(firstSlot + rune(len(d.mentions)-1))
}

func (d *draft) variable() query.Term {
	d.vars++
	return query.Var("x" + strconv.Itoa(d.vars))
}

func (d *draft) connect(from query.Term, e edge, to query.Term) {
	d.query.Where.Patterns = append(d.query.Where.Patterns, e.patterns(from, to)...)
}

func (d *draft) filter(left query.Operand, op query.Op, right query.Operand) {
	d.query.Where.Filters = append(d.query.Where.Filters, query.Compare{Left: left, Op: op, Right: right})
}

func (d *draft) exclude(from query.Term, e edge, to query.Term) {
	d.query.Where.NotExists = append(d.query.Where.NotExists, query.Group{Patterns: e.patterns(from, to)})
}

var (
	articleBeforeVowel = regexp.MustCompile(`\b([Aa]) ([aeioAEIO]|um|un[^i]|up|ur|hour|hono)`)
	contractions       = strings.NewReplacer("what is ", "what's ", "who is ", "who's ", "where is ", "where's ", "when is ", "when's ")
)

// finish turns a sentence, written in lower case with slots, into a question as somebody might type it.
func (d *draft) finish(kind, sentence string) dataset.Question {
	text := articleBeforeVowel.ReplaceAllString(sentence, "${1}n $2")
	text = strings.ReplaceAll(strings.Join(strings.Fields(text), " "), " an other ", " another ")
	if d.chance(0.15) {
		text = contractions.Replace(text)
	}
	if d.chance(0.03) {
		text = strings.ReplaceAll(text, "'", pick(d.dice, []string{"", "’"}))
	}
	if d.chance(0.04) {
		words := strings.Fields(text)
		if i := d.IntN(len(words)); !strings.ContainsFunc(words[i], isSlot) {
			words[i] = d.typo(words[i])
		}
		text = strings.Join(words, " ")
	}
	text, lower := d.casual(text)
	q := dataset.Question{Kind: kind, Query: &d.query, Mentions: map[query.Term]string{}}
	var slots []string
	for i, m := range d.mentions {
		words := either(lower, strings.ToLower(m.text), m.text)
		q.Mentions[m.term] = words
		if !m.also.IsZero() {
			q.Mentions[m.also] = words
		}
		slot := string(firstSlot + rune(i))
		d.failed = d.failed || !strings.Contains(text, slot)
		if strings.IndexAny(words, "aeioAEIO") == 0 {
			text = strings.Replace(text, " a "+slot, " an "+slot, 1)
		}
		slots = append(slots, slot, words)
	}
	q.Text = strings.NewReplacer(slots...).Replace(text)
	return q
}

func isSlot(r rune) bool { return unicode.Is(unicode.Co, r) }

// casual may drop a sentence's closing mark, and either capitalises it or puts it in lower case, which it reports.
func (d dice) casual(text string) (string, bool) {
	lower := d.chance(0.35)
	if d.chance(either(lower, 0.65, 0.15)) {
		text = strings.TrimRight(text, "?.")
	} else if rest, ok := strings.CutSuffix(text, "?"); ok && d.chance(0.03) {
		text = rest + " ?"
	}
	if lower {
		return strings.ToLower(text), true
	}
	return capitalised(text), false
}

func capitalised(text string) string {
	first, size := utf8.DecodeRuneInString(text)
	return string(unicode.ToUpper(first)) + text[size:]
}

// typo drops, doubles, swaps or changes a letter inside a word of five letters or more.
func (d dice) typo(word string) string {
	r := []rune(word)
	if len(r) < 5 || strings.ContainsFunc(word, func(r rune) bool { return !unicode.IsLetter(r) }) {
		return word
	}
	i := 1 + d.IntN(len(r)-2)
	switch d.IntN(4) {
	case 0:
		return string(r[:i]) + string(r[i+1:])
	case 1:
		return string(r[:i+1]) + string(r[i:])
	case 2:
		r[i], r[i+1] = r[i+1], r[i]
	default:
		r[i] = pick(d, []rune(either(strings.ContainsRune("aeiou", r[i]), "aeiou", "cdklmnrst")))
	}
	return string(r)
}
