package kb

import (
	"math"
	"strings"

	"karl/query"
)

// id is a term's number. In a finished index the most prominent term has the lowest.
type id = uint32

// none is the number of nothing: an unknown term, an unused predicate, an unbound variable.
const none = math.MaxUint32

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

// tagOf returns a term's tag, or none. It gets the number of a literal's form through find or intern.
func tagOf(t *query.Term, forms *table, get func(*table, string, uint32) uint32) uint32 {
	switch t.Kind {
	case query.KindIRI:
		return tagIRI
	case query.KindBlank:
		return tagBlank
	}
	text, tag := t.Datatype, uint32(isDatatype)
	if t.Lang != "" {
		text, tag = t.Lang, isLanguage
	}
	form := get(forms, text, tag)
	if form == none {
		return none
	}
	return firstLiteral + form
}

// id returns a constant's number, or none.
func (d *dictionary) id(t query.Term) id { return d.find(t.Value, tagOf(&t, &d.forms, (*table).find)) }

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
	sorted, tags := texts{allocate[uint64](len(order)), allocate[byte](len(d.bytes))}, allocate[uint32](len(order))
	var end uint64
	for n, old := range order {
		end += uint64(len(d.at(old)))
		sorted.ends[n], tags[n] = end, d.tags[old]
	}
	inParallel(d.count(), func(from, to id) {
		for n := from; n < to; n++ {
			text := d.at(order[n])
			copy(sorted.bytes[sorted.ends[n]-uint64(len(text)):], text)
		}
	})
	for i, s := range d.slots {
		if s != 0 {
			d.slots[i] = renumbered[s-1] + 1
		}
	}
	d.texts, d.tags = sorted, tags
}
