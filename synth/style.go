package synth

import (
	"slices"
	"strconv"
	"strings"

	"karl/query"
)

// style is how one world spells and stores its schema.
type style struct {
	typed            bool // entities have classes
	subclassesOnly   bool // a member of a subclass is not also typed with its class
	labelSchema      bool
	labelEntities    bool
	blankNodes       bool
	separator        string  // between the words of an IRI; empty for camel case
	verbs            float64 // the share of relations named by a verb
	has              float64 // the share of nouns with "has" before them, and of participles with "is"
	flips            float64 // the share of relations stored from object to subject
	valuesAsEntities float64
}

func (d dice) drawStyle() style {
	return style{
		typed: d.chance(0.72), subclassesOnly: d.chance(0.45), labelSchema: d.chance(0.55), labelEntities: d.chance(0.7),
		blankNodes: d.chance(0.5), separator: pick(d, []string{"", "", "_", "_", "-"}),
		verbs: pick(d, []float64{0.1, 0.4, 0.5, 0.8}), has: pick(d, []float64{0, 0, 0.3, 0.9}),
		flips: pick(d, []float64{0, 0.15, 0.3, 0.5}), valuesAsEntities: pick(d, []float64{0, 0.3, 0.6, 1}),
	}
}

// labels returns the names that a relation might have, stored one way or the other.
func (w *inventor) labels(r domainRelation, flipped bool) []string {
	var nouns, verbs []string
	has := w.chance(w.has)
	for _, noun := range either(flipped, r.inverseNouns, r.nouns) {
		nouns = append(nouns, either(has, "has ", "")+inflect(noun, r.fan > 1 && w.chance(0.2)))
	}
	if flipped || len(nouns) == 0 {
		for _, noun := range either(flipped, r.nouns, r.inverseNouns) {
			nouns = append(nouns, either(has, "is ", "")+noun+" of")
		}
	}
	for _, things := range r.counted {
		nouns = append(nouns, w.say("{$1|num $1|number of $1|$2 count|total $1}", things, pluraliser.Singular(things)))
	}
	for _, f := range r.frames {
		switch {
		case f.reversed != flipped, r.value == "number", f.verb == "be" && isPreposition(f.tail):
		case f.verb == "be":
			verbs = append(verbs, either(has, either(f.past, "was ", "is "), "")+strings.TrimPrefix(f.tail, "a "))
		default:
			verbs = append(verbs, w.say("$1 $2", either(f.past, pastTense(f.verb), thirdPerson(f.verb)), f.tail))
		}
	}
	return either(len(nouns) == 0 || len(verbs) > 0 && w.chance(w.verbs), verbs, nouns)
}

// label draws a name for a relation that no other has.
func (w *inventor) label(r domainRelation, flipped bool) string {
	labels := w.labels(r, flipped)
	if free := slices.DeleteFunc(slices.Clone(labels), func(l string) bool { return w.taken[w.iri(l, false)] }); len(free) > 0 {
		return pick(w.dice, free)
	}
	return either(flipped, r.to, r.from).nouns[0] + " " + pick(w.dice, labels)
}

func (w *inventor) iri(label string, isClass bool) string {
	words := strings.FieldsFunc(label, func(r rune) bool { return strings.ContainsRune(" -'()", r) })
	for i := range words {
		if isClass || i > 0 && w.separator == "" {
			words[i] = capitalised(words[i])
		}
	}
	return w.base + "schema#" + strings.Join(words, w.separator)
}

// declare returns a new IRI for a relation or a class, and labels it where the style does.
func (w *inventor) declare(label string, isClass bool) string {
	iri := w.iri(label, isClass)
	for w.taken[iri] {
		iri += "_"
	}
	w.taken[iri] = true
	if w.labelSchema {
		w.add(bracketed(iri), query.Label, strconv.Quote(either(isClass, capitalised(label), label))+"@en")
	}
	return iri
}
