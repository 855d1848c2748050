package handlers

import (
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"karl/answer"
	"karl/graph"
	"karl/query"
)

const (
	maxSuggestions = 6
	maxNameWords   = 4 // how many of a question's last words may start a name
	minNameStart   = 2 // in characters
)

var (
	word = regexp.MustCompile(`\S+`)
	// commonWords start many a title, but seldom the name that someone is typing.
	commonWords = strings.Fields(`a all an and are as at be by did do does for from give has have how in is it list many me
		much of on or show that the there to was were what when where which who whom whose with`)
)

type suggestion struct {
	value
	Class      string `json:"class,omitempty"`
	Completion string `json:"completion"`
}

// Suggest serves GET /api/v1/suggest: the names that an unfinished question may be ending in.
func (h *Handlers) Suggest(w http.ResponseWriter, r *http.Request) error {
	text := r.URL.Query().Get("q")
	if !utf8.ValidString(text) || utf8.RuneCountInString(text) > answer.MaxQuestion {
		return badQuestion(fmt.Sprintf("The text must be UTF-8, of at most %d characters.", answer.MaxQuestion))
	}
	return replyJSON(w, map[string][]suggestion{"suggestions": h.suggestions(text)})
}

func (h *Handlers) suggestions(text string) []suggestion {
	found := []suggestion{}
	if h.backend.Suggest == nil {
		return found
	}
	seen := map[query.Term]bool{}
	for _, start := range nameStarts(text) {
		for _, e := range h.backend.Suggest(text[start:], maxSuggestions) {
			if seen[e.Term] {
				continue
			}
			seen[e.Term] = true
			s := suggestion{value: newValue(graph.Value{Term: e.Term, Label: e.Label}), Completion: text[:start] + e.Label}
			if len(e.Classes) > 0 {
				s.Class = graph.Words(e.Classes[0])
			}
			if found = append(found, s); len(found) == maxSuggestions {
				return found
			}
		}
	}
	return found
}

// nameStarts returns the offsets at which the name that ends text may start, the likeliest first: longer names before
// shorter ones, but those that open with a common word last.
func nameStarts(text string) []int {
	if strings.HasSuffix(strings.TrimSpace(text), "?") {
		return nil
	}
	common := func(w string) bool { return slices.Contains(commonWords, strings.ToLower(w)) }
	words := word.FindAllStringIndex(text, -1)
	var likely, unlikely []int
	for _, at := range words[max(0, len(words)-maxNameWords):] {
		name := strings.Fields(text[at[0]:])
		switch {
		case utf8.RuneCountInString(graph.Fold(text[at[0]:])) < minNameStart:
		case !common(name[0]) || at[0] > 0 && len(name) > 1 && name[0] != strings.ToLower(name[0]):
			likely = append(likely, at[0])
		case slices.ContainsFunc(name, func(w string) bool { return !common(w) }):
			unlikely = append(unlikely, at[0])
		}
	}
	return append(likely, unlikely...)
}
