package synth

import (
	"slices"
	"strings"
	"sync"

	"karl/graph"
)

// common holds wordings keyed by the words of a label, for any graph.
var common = sync.OnceValue(func() map[string]*wording {
	byLabel := map[string]*wording{}
	for _, row := range rows("labels.txt") {
		keys, w := parseWording(row)
		for _, key := range split(keys, ",") {
			byLabel[key] = w
		}
	}
	return byLabel
})

// bases maps the inflected forms of the verbs that the word lists use to their frames.
var bases = sync.OnceValue(func() map[string]frame {
	forms := map[string]frame{}
	for _, row := range rows("label-verbs.txt") {
		for verb := range strings.FieldsSeq(row) {
			forms[thirdPerson(verb)] = frame{verb: verb}
			forms[pastTense(verb)] = frame{verb: verb, past: true}
			forms[participle(verb)] = frame{verb: verb, past: true}
		}
	}
	return forms
})

// labelWords returns the lower-case words of a relation's or class's label, however it is spelt.
func labelWords(label string) []string {
	name, _, _ := strings.Cut(label, " (")
	return strings.Fields(graph.Words(strings.NewReplacer("/", " ", ":", " ", "#", " ").Replace(name)))
}

// phrase words a relation from its label alone. It returns nil for a label without words.
func phrase(r graph.Relation) *wording {
	name, _ := graph.SplitUnit(r.Label)
	words := labelWords(name)
	if len(words) == 0 {
		return nil
	}
	w := &wording{weight: 1, wh: either(r.Values == graph.Dates, "when", "")}
	first, label := words[0], strings.Join(words, " ")
	rest := strings.Join(words[1:], " ")
	stem, preposition := cutPreposition(label)
	verb, isVerb := bases()[first]
	switch {
	case first == "has" && rest != "" && preposition == "":
		w.addNoun(rest, r.Values)
	case (first == "is" || first == "was") && preposition != "":
		w.addPredicate(rest, first == "was")
	case preposition == "by" && isVerb && len(words) == 2:
		w.addFrames(either(verb.past, "~", "")+verb.verb, true)
	case isVerb && preposition != "" && !verb.past, isVerb && len(words) == 1 && r.Values == graph.Entities:
		verb.tail = rest
		w.frames = append(w.frames, verb)
	case preposition != "" && stem != "":
		w.addPredicate(label, r.Values == graph.Dates)
	case len(words) == 1 && strings.HasSuffix(first, "ed") && r.Values == graph.Dates:
		w.addPredicate(label+" in", true)
	default:
		w.addNoun(label, r.Values)
	}
	return w
}

// addPredicate adds what follows "is" in a label that ends with a preposition: "located in", "part of".
func (w *wording) addPredicate(tail string, past bool) {
	stem, preposition := cutPreposition(tail)
	if preposition == "of" && stem != "" && !strings.HasSuffix(stem, "ed") && stem != "made" {
		w.inverseNouns = append(w.inverseNouns, stem)
		tail = either(stem == "part", tail, "a "+tail)
	}
	w.frames = append(w.frames, frame{verb: "be", tail: tail, past: past})
}

// addNoun adds a noun, with what is commonly said of the whole of it or of its last word.
func (w *wording) addNoun(noun string, values graph.Range) {
	if plural := len(noun) > 3 && !strings.Contains(noun, " of ") && pluraliser.IsPlural(noun) && !pluraliser.IsSingular(noun); plural && values == graph.Entities {
		noun = pluraliser.Singular(noun)
	} else if plural && values == graph.Numbers && common()[noun] == nil {
		noun = "number of " + strings.TrimPrefix(strings.TrimPrefix(noun, "num "), "total ")
	}
	w.nouns = []string{noun, noun, noun}
	words := strings.Fields(noun)
	last := words[len(words)-1]
	before := strings.Join(words[:len(words)-1], " ")
	if values == graph.Numbers {
		if things, ok := strings.CutPrefix(noun, "number of "); ok {
			w.counted = []string{things}
		}
		if last == "count" && before != "" {
			w.counted = []string{inflect(before, true)}
		}
	}
	if values == graph.Dates && before != "" && (last == "date" || last == "year") {
		w.nouns = append(w.nouns, last+" of "+before)
	}
	if known := common()[noun]; known != nil && (len(known.high) == 0 || values == graph.Numbers || values == graph.Dates) {
		w.nouns = append(w.nouns, known.nouns...)
		w.counted = slices.Concat(w.counted, known.counted)
		w.wh, w.frames, w.idioms, w.compound = known.wh, known.frames, known.idioms, known.compound
		w.high, w.low, w.inverseNouns = known.high, known.low, known.inverseNouns
	} else if known := common()[last]; known != nil && before != "" {
		w.wh = either(w.wh == "", known.wh, w.wh)
		for _, synonym := range known.nouns {
			if !strings.Contains(synonym, " ") {
				w.nouns = append(w.nouns, before+" "+synonym)
			}
		}
	}
}
