package graph

import (
	"cmp"
	"net/url"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"karl/query"
)

// plainLetters spells the Latin letters that have no decomposition.
var plainLetters = map[rune]string{
	'ß': "ss", 'æ': "ae", 'œ': "oe", 'ø': "o", 'đ': "d", 'ð': "d", 'þ': "th", 'ł': "l", 'ı': "i", 'ħ': "h",
}

// spokenSigns are the signs that tell names apart ("C", "C++", "C#"), with the words that they count as.
var spokenSigns = map[rune]string{'&': "and", '+': "plus", '#': "sharp", '%': "percent"}

// Fold returns a name as lower-case words without accents or punctuation, separated by single spaces.
// Apostrophes join: "O'Neal" is "oneal".
func Fold(name string) string {
	var out strings.Builder
	out.Grow(len(name))
	gap := false
	write := func(r rune) {
		if gap && out.Len() > 0 {
			out.WriteByte(' ')
		}
		out.WriteRune(r)
		gap = false
	}
	for _, r := range norm.NFKD.String(name) {
		r = unicode.ToLower(r)
		switch {
		case 'a' <= r && r <= 'z', '0' <= r && r <= '9':
			write(r)
		case r == ' ':
			gap = true
		case r == '\'', r == '’', r == 'ʻ', r > unicode.MaxASCII && unicode.In(r, unicode.Mn, unicode.Cf):
		case plainLetters[r] != "":
			for _, letter := range plainLetters[r] {
				write(letter)
			}
		case spokenSigns[r] != "":
			gap = true
			for _, letter := range spokenSigns[r] {
				write(letter)
			}
			gap = true
		case unicode.IsLetter(r) || unicode.IsNumber(r):
			write(r)
		default:
			gap = true
		}
	}
	return out.String()
}

// Shorten drops a label's closing qualifier and its opening article: "The Wall (film)" is "Wall" and "Paris, Texas"
// is "Paris". It returns the shorter forms, longest first, and none where there is nothing to drop.
func Shorten(label string) []string {
	var forms []string
	if i := strings.LastIndex(label, " ("); i > 0 && strings.HasSuffix(label, ")") {
		label = label[:i]
		forms = append(forms, label)
	}
	if i := strings.Index(label, ", "); i > 0 {
		label = label[:i]
		forms = append(forms, label)
	}
	if rest, ok := strings.CutPrefix(label, "The "); ok && rest != "" {
		forms = append(forms, rest)
	}
	return forms
}

// LocalName returns the name that an entity's IRI spells: ".../resource/AC/DC" is "AC/DC" and
// "...#New_York" is "New York".
func LocalName(iri string) string {
	_, name, ok := strings.Cut(iri, "/resource/")
	if !ok {
		name = strings.TrimRight(iri, "/#")
		start := strings.LastIndexAny(name, "/#")
		if start < 0 {
			start = strings.LastIndex(name, ":")
		}
		name = name[start+1:]
	}
	if plain, err := url.PathUnescape(name); err == nil {
		name = plain
	}
	return strings.ReplaceAll(name, "_", " ")
}

// OwnLabel returns the label of a term that the graph gives none.
func OwnLabel(t query.Term) string {
	if t.Kind == query.KindIRI {
		return cmp.Or(LocalName(t.Value), t.Value)
	}
	return t.Value
}

// Words returns the lower-case words that a relation's or a class's IRI spells: ".../birthPlace" is "birth place".
func Words(iri string) string { return SplitWords(LocalName(iri)) }

// SplitWords folds a name, parting the words that it runs together: "hasISBNCode" is "has isbn code".
func SplitWords(joined string) string {
	name := []rune(joined)
	var spaced strings.Builder
	for i, r := range name {
		if i > 0 && unicode.IsUpper(r) &&
			(!unicode.IsUpper(name[i-1]) || i+1 < len(name) && unicode.IsLower(name[i+1])) {
			spaced.WriteByte(' ')
		}
		spaced.WriteRune(r)
	}
	return Fold(spaced.String())
}
