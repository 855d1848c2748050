package linker

import (
	"slices"
	"strings"

	"github.com/hbollon/go-edlib"

	"karl/graph"
	"karl/internal/bert"
)

// Likeness says how close a mention is to a name, or to the closest of its shortened forms. 1 is the most.
type Likeness struct {
	Letters   float32 // by edit distance
	OfMention float32 // the share of the mention's letters that are in words of the name
	OfName    float32 // the reverse
	Closes    bool    // the mention has the name's last word, as a surname does
}

func compare(mention, name string) Likeness {
	mention = graph.Fold(mention)
	var closest Likeness
	for _, form := range append([]string{name}, graph.Shorten(name)...) {
		form = graph.Fold(form)
		mine, theirs := strings.Fields(mention), strings.Fields(form)
		if len(mine) == 0 || len(theirs) == 0 {
			continue
		}
		l := Likeness{similarity(mention, form), shared(mine, theirs), shared(theirs, mine), shared(theirs[len(theirs)-1:], mine) > 0}
		if l.overall() > closest.overall() {
			closest = l
		}
	}
	return closest
}

func (l Likeness) overall() float32 {
	return max(l.Letters*l.Letters, 0.2*l.Letters+0.8*l.OfMention*l.OfMention*(0.4+0.6*l.OfName))
}

func similarity(a, b string) float32 {
	if a == b {
		return 1
	}
	return 1 - float32(edlib.OSADamerauLevenshteinDistance(a, b))/float32(max(len(a), len(b)))
}

// shared is the share of the letters of words that are in a word like one of others.
func shared(words, others []string) float32 {
	var found, all float32
	for _, word := range words {
		all += float32(len(word))
		if slices.ContainsFunc(others, func(other string) bool {
			return word == other || word[0] == other[0] && similarity(word, other) >= 0.7
		}) {
			found += float32(len(word))
		}
	}
	return found / all
}

// Locate finds the words of a training question that name an entity: those given as its mention or, where that is
// empty, those most like its label.
func Locate(text *bert.Text, mention, label string) (Span, bool) {
	var located Span
	closest := float32(0.45)
	for _, span := range spans(text) {
		words := span.In(text)
		var score float32
		switch folded := graph.Fold(words); {
		case mention != "":
			if words == mention {
				return span, true
			}
		case places[folded] == label, len(words) > 1 && strings.ReplaceAll(words, ".", "") == initials(label):
			score = 0.9
		default:
			// Of spans that fold alike, the one spelt like the label wins; of those that fit equally, the longest.
			l := compare(words, label)
			score = l.overall() + 0.01*l.OfMention*float32(len(folded)) + 0.01*similarity(strings.ToLower(words), strings.ToLower(label))
		}
		if score > closest {
			located, closest = span, score
		}
	}
	if start := strings.Index(text.Raw, mention); mention != "" && start >= 0 {
		return spanAt(text, start, start+len(mention))
	}
	return located, located.First > 0
}

func initials(label string) string {
	var letters []byte
	for word := range strings.FieldsSeq(label) {
		if 'A' <= word[0] && word[0] <= 'Z' {
			letters = append(letters, word[0])
		}
	}
	return string(letters)
}
