package endpoint

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"karl/graph"
	"karl/query"
)

const (
	maxLoose       = 6 // names in one query that get searches of their own
	maxProper      = 3 // likewise, capitalised words that are not Loose
	maxPhraseWords = 10
	maxTypoWords   = 5
)

// search asks for the labels that have some words.
type search struct {
	Words  query.Term // an expression for Virtuoso's text index
	Hits   int        // how many labels with them are read
	Keep   query.Term // a regular expression that they must match, or absent
	Prefer query.Term // if present, the most prominent come first, and those that match this regular expression gain
	Length int        // if above 0, those of about this length come first
	Rows   int        // how many are returned
}

// indexWords splits a name as Virtuoso does, which keeps accents, and the dots inside a word.
var indexWords = regexp.MustCompile(`[\pL\pN]+(?:\.[\pL\pN]+)*`)

func wordsOf(name string) []string { return indexWords.FindAllString(strings.ToLower(name), -1) }

func weighty(words []string) []string {
	return slices.DeleteFunc(slices.Clone(words), func(word string) bool { return functionWords[word] })
}

// phrase quotes words that hold only letters, digits and dots.
func phrase(words ...string) string { return `"` + strings.Join(words, " ") + `"` }

// pattern is a regular expression for words with any punctuation between them. Virtuoso matches bytes, so other
// letters than ASCII's are left open.
func pattern(words []string) string {
	var b strings.Builder
	for _, r := range strings.Join(words, " ") {
		switch {
		case r > unicode.MaxASCII:
			b.WriteString(".{1,4}")
		case r == ' ', r == '.':
			b.WriteString("[^a-z0-9]+")
		default:
			b.WriteRune(r)
		}
	}
	return b.String()
}

// whole matches the labels that are one of the patterns, with or without an article and a qualifier.
func whole(patterns ...string) query.Term {
	return text("^(the )?[^a-z0-9]*(" + strings.Join(patterns, "|") + `)[^a-z0-9]*( \(.*|, .*)?$`)
}

// searches returns the searches for some names. There are none on a large graph without a text index.
func (s *survey) searches(names []graph.Name) []search {
	if !s.indexed && !s.fewLabels {
		return nil
	}
	var found []search
	var patterns []string
	var phrases [2][]string // pairs of words, which can be common, apart from longer phrases
	loose, proper := 0, 0
	for _, name := range names {
		words := wordsOf(name.Text)
		heavy := weighty(words)
		if len(heavy) == 0 || len(words) > maxPhraseWords {
			continue
		}
		patterns = append(patterns, pattern(words))
		switch {
		case name.Loose && loose < maxLoose:
			loose++
			found = append(found, s.looseSearches(name.Text, words, heavy)...)
		case !s.indexed || !isCore(words):
		case len(words) > 1:
			tier := max(0, min(len(heavy)-2, 1))
			phrases[tier] = append(phrases[tier], phrase(words...))
		case name.Text != strings.ToLower(name.Text) && proper < maxProper:
			proper++
			found = append(found, search{Words: text(phrase(words...)), Hits: 500, Keep: whole(pattern(words)), Rows: 20})
		}
	}
	if patterns == nil {
		return found
	}
	keep := whole(distinct(patterns)...)
	if !s.indexed {
		return append(found, search{Keep: keep, Rows: 200})
	}
	for _, tier := range phrases {
		if tier != nil {
			found = append(found, search{Words: text(strings.Join(distinct(tier), " OR ")), Hits: 1500, Keep: keep, Rows: 60})
		}
	}
	return found
}

// looseSearches finds the labels that have all of a name's words, and those that nearly have them.
func (s *survey) looseSearches(name string, words, heavy []string) []search {
	heavy = heavy[:min(len(heavy), maxTypoWords)]
	if !s.indexed {
		// Any label with the start or the end of a word is a candidate.
		var pieces []string
		for _, word := range heavy {
			letters := []rune(word)
			half := min(len(letters), max(3, len(letters)/2))
			pieces = append(pieces, pattern([]string{string(letters[:half])}), pattern([]string{string(letters[len(letters)-half:])}))
		}
		var each []string
		for _, word := range heavy {
			each = append(each, pattern([]string{word}))
		}
		return []search{
			{Keep: text(strings.Join(each, ".*")), Rows: 30},
			{Keep: text(strings.Join(pieces, "|")), Length: len(name), Rows: 100},
		}
	}

	var exact, near []string
	for _, word := range heavy {
		exact = append(exact, phrase(word))
		near = append(near, "("+strings.Join(nearWords(word, len(heavy) > 1), " OR ")+")") // alone, a wildcard finds too much
	}
	ways := []string{"(" + strings.Join(near, " AND ") + ")"}
	if len(words) == 2 {
		ways = append(ways, phrase(words[0]+words[1]))
	}
	for i := range exact {
		if len(exact) > 2 {
			ways = append(ways, "("+strings.Join(slices.Delete(slices.Clone(exact), i, i+1), " AND ")+")")
		}
	}
	// A surname ends a label, and a qualifier follows the name.
	ending := text(pattern(words[len(words)-1:]) + `[^a-z0-9]*( \(.*|, .*)?$`)
	return []search{
		{Words: text(strings.Join(exact, " AND ")), Hits: 1000, Prefer: ending, Rows: 30},
		{Words: text(strings.Join(ways, " OR ")), Hits: 300, Length: len(name), Rows: 20},
	}
}

// confusable gives the letters that a writer may have meant by each letter.
var confusable = map[rune]string{
	'a': "eoáàäãå", 'e': "aiéèë", 'i': "eyí", 'o': "auóöøô", 'u': "oúü", 'y': "i",
	'c': "ksçč", 'k': "c", 's': "czš", 'z': "sž", 'n': "mñ", 'm': "n", 'l': "ł",
}

// nearWords returns a word and its likely corrections, for the text index. With open, a wildcard also stands for any
// change to its last letters.
func nearWords(word string, open bool) []string {
	letters := []rune(word)
	near := []string{phrase(word)}
	if len(letters) < 4 || len(letters) > 20 || strings.ContainsAny(word, ".0123456789") {
		return near
	}
	if open && len(letters) >= 6 {
		near = append(near, phrase(string(letters[:max(5, len(letters)-3)])+"*"))
	}
	for i, letter := range letters {
		before, after := string(letters[:i]), string(letters[i+1:])
		near = append(near, phrase(before+after))
		if after != "" {
			near = append(near, phrase(before+string(letters[i+1])+string(letter)+string(letters[i+2:])))
		}
		for _, meant := range confusable[letter] {
			near = append(near, phrase(before+string(meant)+after))
		}
		for _, missed := range "aeih" + string(letter) {
			near = append(near, phrase(before+string(letter)+string(missed)+after))
		}
	}
	return distinct(near)
}
