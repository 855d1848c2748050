package synth

import (
	"slices"
	"strings"
	"sync"

	"github.com/gertd/go-pluralize"
)

// irregular gives a verb's past tense and participle.
var irregular = func() map[string][2]string {
	forms := map[string][2]string{}
	for _, row := range rows("verbs.txt") {
		f := strings.Fields(row)
		forms[f[0]] = [2]string{f[1], f[len(f)-1]}
	}
	return forms
}()

var (
	prepositions = strings.Fields("in at on of by for from to with into under through as about after near over against across around within via")
	// noPassive are the verbs that take an object but read badly in the passive.
	noPassive  = strings.Fields("be have star feature contain include cost weigh last take join marry study get go come lack belong measure enter leave reach do need")
	pluraliser = pluralize.NewClient()
	plurals    sync.Map
)

func isVowel(b byte) bool { return strings.IndexByte("aeiou", b) >= 0 }

func endsInConsonantY(word string) bool {
	return len(word) > 1 && word[len(word)-1] == 'y' && !isVowel(word[len(word)-2])
}

// suffixed adds an ending that starts with "e": "ed", "er" or "est".
func suffixed(word, ending string) string {
	switch {
	case strings.HasSuffix(word, "e"):
		return word + ending[1:]
	case endsInConsonantY(word):
		return word[:len(word)-1] + "i" + ending
	}
	return doubled(word) + ending
}

func doubled(word string) string {
	if slices.Contains(doubling, word) {
		return word + word[len(word)-1:]
	}
	return word
}

var doubling = strings.Fields("pen star ship plan stop admit refer control submit tag log run win put set begin sit dig get fit commit big hot thin wet map scan drop equip occur transfer cut span wed")

func pastTense(verb string) string {
	if f, ok := irregular[verb]; ok {
		return f[0]
	}
	return suffixed(verb, "ed")
}

func participle(verb string) string {
	if f, ok := irregular[verb]; ok {
		return f[1]
	}
	return suffixed(verb, "ed")
}

func thirdPerson(verb string) string {
	switch {
	case verb == "have":
		return "has"
	case endsInConsonantY(verb):
		return verb[:len(verb)-1] + "ies"
	case strings.ContainsAny(verb[len(verb)-1:], "sxzo"), strings.HasSuffix(verb, "ch"), strings.HasSuffix(verb, "sh"):
		return verb + "es"
	}
	return verb + "s"
}

func gerund(verb string) string {
	switch {
	case strings.HasSuffix(verb, "ie"):
		return verb[:len(verb)-2] + "ying"
	case strings.HasSuffix(verb, "e") && !strings.HasSuffix(verb, "ee"):
		return verb[:len(verb)-1] + "ing"
	}
	return doubled(verb) + "ing"
}

// graded returns an adjective's comparative, given "er", or its superlative, given "est".
func graded(adjective, ending string) string {
	comparative := ending == "er"
	switch {
	case adjective == "good":
		return either(comparative, "better", "best")
	case adjective == "bad":
		return either(comparative, "worse", "worst")
	case len(adjective) <= 5 || adjective == "strong" || adjective == "narrow" || adjective == "bright" ||
		adjective == "shallow" || adjective == "sparse" || len(adjective) <= 7 && endsInConsonantY(adjective):
		return suffixed(adjective, ending)
	}
	return either(comparative, "more ", "most ") + adjective
}

// inflect returns a noun in the plural when many is set: "place of birth" becomes "places of birth".
func inflect(noun string, many bool) string {
	if !many || noun == "" {
		return noun
	}
	if known, ok := plurals.Load(noun); ok {
		return known.(string)
	}
	words := strings.Fields(noun)
	head := len(words) - 1
	if i := slices.IndexFunc(words, isPreposition); i > 0 {
		head = i - 1
	}
	words[head] = pluraliser.Plural(words[head])
	plural := strings.Join(words, " ")
	plurals.Store(noun, plural)
	return plural
}

func isPreposition(word string) bool { return slices.Contains(prepositions, word) }

// cutPreposition splits "born in" into "born" and "in". Without a closing preposition, the second is empty.
func cutPreposition(tail string) (rest, preposition string) {
	i := strings.LastIndexByte(tail, ' ')
	if last := tail[i+1:]; isPreposition(last) {
		return tail[:max(i, 0)], last
	}
	return tail, ""
}
