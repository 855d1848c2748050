package synth

import (
	"embed"
	"slices"
	"strconv"
	"strings"
	"sync"

	"karl/query"
)

// wordFiles holds the word lists, which are model-written. words/dbpedia-people.txt explains the format of a wording.
//
//go:embed words
var wordFiles embed.FS

// Lexicon holds the everyday ways to speak of one graph's relations and classes.
type Lexicon struct {
	relations map[string]entry    // by IRI
	classes   map[string][]string // nouns, by IRI
	people    map[string]bool     // the classes whose members are a "who"
}

// entry ties a wording to the way that the graph stores the relation.
type entry struct {
	*wording
	flipped bool   // the graph has subject and object the other way round
	via     string // the relation that leads from the subject to the node that has this one, or empty
}

// wording is the ways to speak of a relation from a subject to an object.
type wording struct {
	wh                  string   // "who", "where" or "when", for the object; else empty
	nouns, inverseNouns []string // what the object is to the subject ("parent"), and the reverse ("child")
	frames              []frame
	subjects, objects   []string // what kind of thing each side is
	counted             []string // what a number counts, in the plural
	high, low           []string // adjectives for large and small values
	idioms              []string // whole questions about $S, about $O, or, with both, for a yes or no
	compound            bool     // the object can stand before the subject's noun: "jazz albums"
	unit                string
	weight              float64
}

// frame is a verb with the words between it and its object: "be" and "born in".
type frame struct {
	verb, tail string
	past       bool
	reversed   bool // the relation's object is the verb's subject
}

func newLexicon() *Lexicon {
	return &Lexicon{relations: map[string]entry{}, classes: map[string][]string{}, people: map[string]bool{}}
}

// DBpedia returns the lexicon of the DBpedia ontology.
func DBpedia() *Lexicon { return dbpedia() }

var dbpedia = sync.OnceValue(func() *Lexicon {
	lex := newLexicon()
	for _, row := range rows("dbpedia-people.txt", "dbpedia-works.txt", "dbpedia-world.txt") {
		keys, w := parseWording(row)
		for key := range strings.FieldsSeq(keys) {
			lex.relations[query.DBO+key] = entry{wording: w}
			lex.relations[query.DBP+key] = entry{wording: w}
		}
	}
	for _, row := range rows("dbpedia-classes.txt") {
		key, nouns, _ := strings.Cut(row, " ")
		lex.classes[query.DBO+key] = split(nouns, ",")
	}
	lex.people[query.DBO+"Person"] = true
	return lex
})

// rows returns the lines of embedded word lists, without blank ones and comments.
func rows(names ...string) []string {
	var all []string
	for _, name := range names {
		data, err := wordFiles.ReadFile("words/" + name)
		if err != nil {
			panic(err)
		}
		all = append(all, split(string(data), "\n")...)
	}
	return slices.DeleteFunc(all, func(row string) bool { return row[0] == '#' })
}

// split cuts a list at each separator, trims the parts and drops the empty ones.
func split(list, separator string) []string {
	var parts []string
	for part := range strings.SplitSeq(list, separator) {
		if part = strings.TrimSpace(part); part != "" {
			parts = append(parts, part)
		}
	}
	return parts
}

// parseWording reads a row of an embedded list: a key, then sections that each start with a tag.
func parseWording(row string) (string, *wording) {
	sections := split(row, " | ")
	w := &wording{weight: 1}
	lists := map[string]*[]string{
		"n": &w.nouns, "i": &w.inverseNouns, "s": &w.subjects, "o": &w.objects, "c": &w.counted, "+": &w.high, "-": &w.low,
	}
	for _, section := range sections[1:] {
		tag, rest, _ := strings.Cut(section, " ")
		switch tag {
		case "who", "where", "when":
			w.wh = tag
		case "m":
			w.compound = true
		case "u":
			w.unit = rest
		case "q":
			w.idioms = split(rest, ";")
		case "v", "r":
			for _, phrase := range split(rest, ",") {
				w.addFrames(phrase, tag == "r")
			}
		default:
			if list := lists[tag]; list != nil {
				*list = split(rest, ",")
			} else if weight, err := strconv.ParseFloat(tag, 64); err == nil {
				w.weight = weight
			} else {
				panic("synth: unknown section " + tag + " in " + row)
			}
		}
	}
	return sections[0], w
}

// addFrames adds a verb phrase, with its passive where it has one. A leading "-" marks the past and "~" either tense.
func (w *wording) addFrames(phrase string, reversed bool) {
	if rest, ok := strings.CutPrefix(phrase, "~"); ok {
		w.addFrames(rest, reversed)
		phrase = "-" + rest
	}
	phrase, past := strings.CutPrefix(phrase, "-")
	verb, tail, _ := strings.Cut(phrase, " ")
	w.frames = append(w.frames, frame{verb, tail, past, reversed})
	if reversed && (tail == "" || tail == "up" || tail == "out") && !slices.Contains(noPassive, verb) {
		w.frames = append(w.frames, frame{"be", strings.TrimSpace(participle(verb)+" "+tail) + " by", past, false})
	}
}
