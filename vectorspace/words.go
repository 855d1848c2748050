package vectorspace

import (
	"net/url"
	"regexp"
	"slices"
	"strings"

	"karl/query"
)

var (
	wordPattern = regexp.MustCompile(`[\pL\pM]+|\pN+`)
	camelHump   = regexp.MustCompile(`(\p{Ll})(\p{Lu})`)
	stopWords   = strings.Fields(`a an and are as at be by for from has have in is it its of on or s that the to was were with`)
)

// words returns the words of a literal or of an IRI's last part, in lower case and without stop words.
func words(t query.Term) []string {
	var name string
	switch t.Kind {
	case query.KindLiteral:
		name = t.Value
	case query.KindIRI:
		name = nameOf(t.Value)
	}
	return slices.DeleteFunc(wordPattern.FindAllString(strings.ToLower(name), -1), func(word string) bool {
		return slices.Contains(stopWords, word)
	})
}

func nameOf(iri string) string {
	// A DBpedia resource is named by a page's title, in which "AC/DC" and "McCartney" are whole.
	name, title := strings.CutPrefix(iri, query.DBR)
	if !title {
		iri = strings.TrimRight(iri, "/")
		name = camelHump.ReplaceAllString(iri[strings.LastIndexAny(iri, "/#:")+1:], "$1 $2")
	}
	if decoded, err := url.PathUnescape(name); err == nil {
		name = decoded
	}
	return strings.TrimPrefix(name, "Category:")
}
