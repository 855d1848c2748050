package synth

import (
	"slices"
	"strings"
	"sync"
	"unicode"

	"karl/graph"
	"karl/query"
)

// countries gives, for a country's name, its demonym and then its other names.
var countries = sync.OnceValue(func() map[string][]string {
	byName := map[string][]string{}
	for _, row := range rows("countries.txt") {
		for _, country := range split(row, ";") {
			names := split(country, ",")
			byName[names[0]] = names[1:]
		}
	}
	return byName
})

// articled are the words that mark a name as one that takes "the".
var articled = strings.Fields("United Republic River University Battle War Sea Ocean Islands Netherlands Philippines " +
	"Empire Party League Army Navy Museum Bridge Tower Prize Award Alps Mountains Institute Church Union US USA UK")

// nounPhrase is a finished piece of a sentence.
type nounPhrase struct {
	text   string
	plural bool
	person bool
	named  *node  // what it names, when it is a name
	slot   string // the name alone, without an article
}

// nameable reports whether a person might type the node's name.
func nameable(n *node) bool {
	if n == nil || graph.Fold(n.Label) == "" || strings.ContainsFunc(n.Label, isSlot) {
		return false
	}
	words := len(strings.Fields(n.Label))
	if n.Term.Kind == query.KindLiteral {
		return n.Term.Datatype == "" && words <= 4 && len(n.Label) <= 40
	}
	return words <= 9 && len(n.Label) <= 70 && !strings.Contains(n.Label, "  ") && !strings.HasPrefix(n.Label, "List of") &&
		!strings.Contains(n.Term.Value, "__") && !strings.HasPrefix(n.Label, "Category:")
}

// name mentions a node.
func (d *draft) name(n *node) nounPhrase {
	d.failed = d.failed || !nameable(n)
	text := d.spelling(d.load(n))
	slot := d.mention(n.Term, text)
	np := nounPhrase{text: slot, person: n.person, named: n, slot: slot}
	takesArticle := !n.person && !strings.HasPrefix(text, "The ") &&
		slices.ContainsFunc(strings.Fields(text), func(w string) bool { return slices.Contains(articled, w) })
	switch {
	case takesArticle && d.chance(0.75):
		np.text = "the " + slot
	case d.chance(0.07):
		if c := d.classOf(n); c != nil && c.Count < 70_000 && !strings.Contains(strings.ToLower(text), c.nouns[0]) {
			np.text = d.say("{the $1 $2|the $1 $2|the $1 $2|$1 $2|the $1 {called|named} $2}", pick(d.dice, c.nouns), slot)
		}
	case d.chance(0.02):
		np.text = `"` + slot + `"`
	}
	return np
}

// spelling returns a node's name as people write it: often shortened, sometimes misspelt.
func (s *sampler) spelling(n *node) string {
	text := n.Label
	if n.Term.Kind == query.KindLiteral {
		return text
	}
	if names := countries()[text]; len(names) > 1 && s.chance(0.4) {
		return pick(s.dice, names[1:])
	}
	for _, shorter := range graph.Shorten(text) {
		if !s.chance(either(strings.HasSuffix(text, ")"), 0.93, either(strings.Contains(text, ", "), 0.55, 0.12))) {
			break
		}
		text = shorter
	}
	words := strings.Fields(text)
	if len(words) == 0 {
		return n.Label
	}
	last := words[len(words)-1]
	switch {
	case n.person && len(words) > 1 && len(words) < 4 && len(last) > 3 && !strings.ContainsAny(text, "(,") && s.chance(0.1):
		words = []string{last}
	case !n.person && len(words) > 1 && slices.Contains(genericEndings, strings.ToLower(last)) && len(words[0]) > 3 && s.chance(0.35):
		words = words[:len(words)-1]
	case !strings.ContainsFunc(text, unicode.IsDigit) && s.chance(0.02):
		words = strings.Fields(graph.Fold(text))
	}
	if len(words) == 0 {
		return n.Label
	}
	if s.chance(0.04) {
		i := s.IntN(len(words))
		words[i] = s.typo(words[i])
	}
	return strings.Join(words, " ")
}

// genericEndings are the last words that people leave off a name.
var genericEndings = strings.Fields("f.c. fc a.f.c. inc. inc ltd corporation company group river language music records " +
	"university airport entertainment studios games people film llc")

// demonym rewords a named country as its adjective, and reports whether it has one.
func (d *draft) demonym(np nounPhrase) bool {
	if np.named == nil || countries()[np.named.Label] == nil {
		return false
	}
	d.mentions[[]rune(np.slot)[0]-firstSlot].text = countries()[np.named.Label][0]
	return true
}
