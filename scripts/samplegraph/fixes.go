package main

import (
	_ "embed"
	"slices"
	"strings"
)

//go:embed fixes.tsv
var fixesTable string

// fixes are corrections to the sources, by field and subject.
type fixes struct {
	values map[[2]string][]string
	used   map[[2]string]bool
}

func newFixes() fixes {
	f := fixes{map[[2]string][]string{}, map[[2]string]bool{}}
	for line := range strings.Lines(fixesTable) {
		if cells := strings.Split(strings.TrimSpace(line), "\t"); len(cells) > 1 && line[0] != '#' {
			f.values[[2]string{cells[0], cells[1]}] = cells[2:]
		}
	}
	return f
}

// all returns the corrected values of a subject's field, or the given ones when they need no correction.
func (f fixes) all(field, subject string, given ...string) []string {
	key := [2]string{field, subject}
	fixed, found := f.values[key]
	if !found {
		return given
	}
	f.used[key] = true
	return fixed
}

// name returns a name as it should be spelt, or "" when its bearer is to be left out.
func (f fixes) name(kind, name string) string { return strings.Join(f.all(kind, name, name), "") }

func (f fixes) unused() (keys []string) {
	for key := range f.values {
		if !f.used[key] {
			keys = append(keys, key[0]+" "+key[1])
		}
	}
	slices.Sort(keys)
	return keys
}
