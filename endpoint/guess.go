package endpoint

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"karl/graph"
	"karl/query"
)

const maxValueWords = 4 // of a name that is also sought as a literal

func set(words string) map[string]bool {
	members := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		members[word] = true
	}
	return members
}

// minorWords stay in lower case inside a title.
var minorWords = set("a an and as at by da de del der di du for from in la le of on or the to van von vs with")

// functionWords are too common to search for.
var functionWords = set(`a about all also an and any are as at be been both by can did do does for from give had has have
	he her him his how i in into is it its list many me more most much name not of on one or s she show some tell than
	that the their them there these they this those to was were what whats when where which who whom whos whose why with`)

// qualifiers are the commonest in Wikipedia's titles.
var qualifiers = []string{"film", "band", "album", "song", "novel", "TV series", "musician", "video game", "company"}

// isCore reports whether a name starts and ends with words of some weight, as most names do and most pieces of a
// question do not.
func isCore(words []string) bool {
	return len(words) > 0 && !functionWords[words[0]] && !functionWords[words[len(words)-1]]
}

func capitalise(word string) string {
	first, size := utf8.DecodeRuneInString(word)
	return string(unicode.ToUpper(first)) + word[size:]
}

// title capitalises the words of a name, but for the minor ones inside it.
func title(name string) string {
	words := strings.Fields(name)
	for i, word := range words {
		if lower := strings.ToLower(word); i > 0 && i < len(words)-1 && minorWords[lower] {
			words[i] = lower
			continue
		}
		parts := strings.Split(word, "-")
		for j, part := range parts {
			if part != "" {
				parts[j] = capitalise(part)
			}
		}
		words[i] = strings.Join(parts, "-")
	}
	return strings.Join(words, " ")
}

// spellings returns the likely ways in which a graph writes a name.
func spellings(name string) []string {
	lower := strings.ToLower(name)
	forms := []string{name, title(name), capitalise(name)}
	if name == strings.ToUpper(name) {
		forms = append(forms, title(lower), capitalise(lower))
	}
	if len(name) <= 5 && !strings.Contains(name, " ") {
		forms = append(forms, strings.ToUpper(name))
	}
	return distinct(forms)
}

func distinct[T comparable](items []T) []T {
	seen := map[T]bool{}
	return slices.DeleteFunc(items, func(item T) bool {
		again := seen[item]
		seen[item] = true
		return again
	})
}

// guesses are the terms that some names may be, each of which costs a server one look in an index.
type guesses struct {
	iris   terms // entities whose IRIs spell the names
	labels terms // objects of rdfs:label
	values terms // objects of any relation
}

func (s *survey) guess(names []graph.Name) guesses {
	var g guesses
	dbpedia := slices.Contains(s.namespaces, query.DBR) && !s.fewLabels
	for _, n := range names {
		name, words := strings.Join(strings.Fields(n.Text), " "), strings.Fields(graph.Fold(n.Text))
		core, forms := isCore(words), spellings(name)
		if core && len(words) <= maxValueWords || n.Loose || s.fewLabels {
			for _, form := range forms {
				g.values = append(g.values, query.Tagged(form, "en"), text(form))
			}
		}
		if dbpedia && core && (len(words) == 1 || !s.indexed && len(words) <= maxValueWords) {
			forms = append(forms, "The "+title(name))
			for _, qualifier := range qualifiers {
				forms = append(forms, title(name)+" ("+qualifier+")")
			}
		}
		for _, form := range forms {
			if dbpedia { // its IRIs spell its labels, and are cheaper to look up
				g.iris = append(g.iris, query.IRI(query.DBR+resourceName.Replace(capitalise(form))))
				continue
			}
			for _, namespace := range s.namespaces {
				g.iris = append(g.iris, query.IRI(namespace+resourceName.Replace(form)))
			}
			g.labels = append(g.labels, query.Tagged(form, "en"))
			if s.untagged {
				g.labels = append(g.labels, text(form))
			}
		}
	}
	return guesses{distinct(g.iris), distinct(g.labels), distinct(g.values)}
}

// resourceName spells a name as the end of an IRI, as DBpedia does.
var resourceName = strings.NewReplacer(" ", "_", "%", "%25", "?", "%3F", "#", "%23", "[", "%5B", "]", "%5D", "’", "'")
