package kb

import (
	"cmp"
	"slices"
	"strings"

	"github.com/gertd/go-pluralize"

	"karl/graph"
)

// What each difference between a name and a label costs. The cheapest matches come first.
const (
	costRespelling = 1 // a plural for a singular, words joined or split
	costEdit       = 2
	costExtraWord  = 5 // and the word's length
)

const (
	maxLooseWords = 12    // in a name whose typos are sought
	maxCompared   = 2_500 // names for each anchor word
)

var inflector = pluralize.NewClient()

// mender collects the names that a text may be a misspelling of.
type mender struct {
	*matches
	found []mended
}

type mended struct {
	cost int
	name uint32
}

// findMisspelt offers the names that differ a little from the text: the most similar first, then the most prominent.
func (m *matches) findMisspelt(text string, words []string) {
	if len(words) > maxLooseWords {
		return
	}
	d := mender{matches: m}
	d.respell(text, words)
	if edits := allowedEdits(text); edits > 0 {
		d.mendTypos(text, words, edits)
	}
	slices.SortFunc(d.found, func(a, b mended) int { return cmp.Or(a.cost-b.cost, cmp.Compare(a.name, b.name)) })
	for _, f := range d.found {
		if !m.offer(int(graph.Misspelt), f.name) {
			return
		}
	}
}

// allowedEdits is how many typos leave a text recognisable.
func allowedEdits(text string) int {
	switch {
	case len(text) < 4:
		return 0
	case len(text) < 7:
		return 1
	}
	return 2
}

// try collects the IRIs' names that are exactly these words.
func (d *mender) try(cost int, words ...[]string) {
	equal := d.names.equal(strings.Join(slices.Concat(words...), " "))
	for _, n := range equal[:min(len(equal), 2*graph.MaxMatches)] {
		if !d.terms.isLiteral(d.names.entries[n].entity) {
			d.found = append(d.found, mended{cost, n})
		}
	}
}

// respell tries the text with one word inflected, split, joined to the next, or left out.
func (d *mender) respell(text string, words []string) {
	known := func(w string) bool { return d.names.words.find(w, 0) != none }
	for i, w := range words {
		before, after := words[:i], words[i+1:]
		if len(w) > 2 && isMendable(w) && (len(after) == 0 || after[0] == "of") { // the head of a phrase
			other := inflector.Singular(w)
			if other == w {
				other = inflector.Plural(w)
			}
			if other != w {
				d.try(costRespelling, before, []string{other}, after)
			}
		}
		for cut := 1; cut < len(w); cut++ {
			if known(w[:cut]) && known(w[cut:]) {
				d.try(costRespelling, before, []string{w[:cut], w[cut:]}, after)
			}
		}
		if len(after) > 0 {
			d.try(costRespelling, before, []string{w + after[0]}, after[1:])
		}
		if len(words) > 1 {
			d.try(costExtraWord+len(w), before, after)
		}
	}
	if len(words) > 2 {
		d.try(costRespelling, []string{strings.ReplaceAll(text, " ", "")})
	}
}

// mendTypos collects the names within a few edits of the text. Of any two words one has at most one typo, so it is
// enough to compare the names that have a neighbour of either; the two with the fewest such names serve as anchors.
func (d *mender) mendTypos(text string, words []string, edits int) {
	if len(words) == 1 {
		for _, w := range d.names.neighbours(text, edits) {
			other := d.names.words.at(w)
			typos := distance(text, other, edits)
			d.try(costEdit*typos, []string{other})
			if typos == 1 && d.names.words.find(text, 0) == none { // perhaps a surname
				names := d.names.postings.at(w)
				for _, n := range names[:min(len(names), graph.MaxMatches/4)] {
					d.found = append(d.found, mended{costEdit + costRespelling, n})
				}
			}
		}
		return
	}
	type anchor struct {
		words []uint32
		names int
	}
	anchors := make([]anchor, len(words))
	for i, w := range words {
		anchors[i].words = d.names.neighbours(w, 1)
		for _, neighbour := range anchors[i].words {
			anchors[i].names += len(d.names.postings.at(neighbour))
		}
	}
	slices.SortStableFunc(anchors, func(a, b anchor) int { return a.names - b.names })
	for _, a := range anchors[:edits] {
		slices.SortFunc(a.words, func(v, w uint32) int { return len(d.names.postings.at(v)) - len(d.names.postings.at(w)) })
		left := maxCompared
		for i, w := range a.words {
			names := d.names.postings.at(w)
			names = names[:min(len(names), left/(len(a.words)-i)+1)]
			left = max(left-len(names), 0)
			d.compare(text, names, edits)
		}
	}
}

func (d *mender) compare(text string, names []uint32, edits int) {
	for _, n := range names {
		other := d.names.folded.at(n)
		if cost := distance(text, other, edits); cost > 0 && cost <= edits && digits(text) == digits(other) {
			d.found = append(d.found, mended{costEdit * cost, n})
		}
	}
}

func digits(text string) string {
	return strings.Map(func(r rune) rune {
		if r < '0' || r > '9' {
			return -1
		}
		return r
	}, text)
}
