package rdfio

import (
	"strings"

	"golang.org/x/text/unicode/norm"

	"karl/query"
)

// PlainEntity returns the term that a name has in a file of plain triples.
func PlainEntity(name string) query.Term {
	return query.IRI(plainEntity + escapeName(norm.NFC.String(strings.Join(strings.Fields(name), " "))))
}
