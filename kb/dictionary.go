package kb

import (
	"math"
	"math/bits"
	"strings"

	"github.com/zeebo/xxh3"

	"karl/query"
)

// id is a term's number. In a finished index the most prominent term has the lowest.
type id = uint32

// none is the number of nothing: an unknown term, an unused predicate, an unbound variable.
const none = math.MaxUint32

// table numbers distinct pairs of a text and a tag.
type table struct {
	texts
	tags  []uint32
	slots []uint32 // open addressing: a pair's number plus one, or 0; the length is a power of two
}

// slot returns the place in slots that holds the pair, or the empty one where it belongs.
func (t *table) slot(text string, tag uint32) *uint32 {
	mask := uint64(len(t.slots) - 1)
	for i := xxh3.HashString(text) + uint64(tag)*0x9e3779b97f4a7c15; ; i++ {
		s := &t.slots[i&mask]
		if *s == 0 || t.at(*s-1) == text && t.tags[*s-1] == tag {
			return s
		}
	}
}

// find returns the pair's number, or none.
func (t *table) find(text string, tag uint32) uint32 {
	if len(t.slots) == 0 {
		return none
	}
	return *t.slot(text, tag) - 1
}

// intern returns the pair's number, adding it if it is new.
func (t *table) intern(text string, tag uint32) uint32 {
	if 2*len(t.tags) >= len(t.slots) {
		t.rehash()
	}
	s := t.slot(text, tag)
	if *s == 0 {
		t.add(text)
		t.tags = append(t.tags, tag)
		*s = t.count()
	}
	return *s - 1
}

func (t *table) rehash() {
	t.slots = make([]uint32, 2<<bits.Len32(t.count()))
	for i := range t.count() {
		*t.slot(t.at(i), t.tags[i]) = i + 1
	}
}

// dictionary numbers terms. A term's tag is its kind or, for a literal, firstLiteral plus its number in forms.
type dictionary struct {
	table
	forms table // datatypes and languages, tagged isDatatype or isLanguage
}

const (
	tagIRI = iota
	tagBlank
	firstLiteral
)

const (
	isDatatype = iota
	isLanguage
)

// number gives a term's number through find or intern.
func (d *dictionary) number(t query.Term, get func(*table, string, uint32) uint32) id {
	switch t.Kind {
	case query.KindIRI:
		return get(&d.table, t.Value, tagIRI)
	case query.KindBlank:
		return get(&d.table, t.Value, tagBlank)
	}
	text, tag := t.Datatype, uint32(isDatatype)
	if t.Lang != "" {
		text, tag = t.Lang, isLanguage
	}
	form := get(&d.forms, text, tag)
	if form == none {
		return none
	}
	return get(&d.table, t.Value, firstLiteral+form)
}

// id returns a constant's number, or none.
func (d *dictionary) id(t query.Term) id { return d.number(t, (*table).find) }

func (d *dictionary) isIRI(n id) bool     { return d.tags[n] == tagIRI }
func (d *dictionary) isLiteral(n id) bool { return d.tags[n] >= firstLiteral }

// view returns a term whose strings are the index's own memory.
func (d *dictionary) view(n id) query.Term {
	switch d.tags[n] {
	case tagIRI:
		return query.IRI(d.at(n))
	case tagBlank:
		return query.Term{Kind: query.KindBlank, Value: d.at(n)}
	}
	form := d.tags[n] - firstLiteral
	if d.forms.tags[form] == isLanguage {
		return query.Term{Kind: query.KindLiteral, Value: d.at(n), Lang: d.forms.at(form)}
	}
	return query.Term{Kind: query.KindLiteral, Value: d.at(n), Datatype: d.forms.at(form)}
}

// term returns a term that outlives the index.
func (d *dictionary) term(n id) query.Term {
	t := d.view(n)
	t.Value, t.Datatype, t.Lang = strings.Clone(t.Value), strings.Clone(t.Datatype), strings.Clone(t.Lang)
	return t
}

// reorder renumbers the terms: order lists the old numbers, and renumbered maps them to the new.
func (d *dictionary) reorder(order, renumbered []id) {
	sorted := texts{make([]uint64, 0, len(order)), make([]byte, 0, len(d.bytes))}
	tags := make([]uint32, len(order))
	for n, old := range order {
		sorted.add(d.at(old))
		tags[n] = d.tags[old]
	}
	for i, s := range d.slots {
		if s != 0 {
			d.slots[i] = renumbered[s-1] + 1
		}
	}
	d.texts, d.tags = sorted, tags
}
