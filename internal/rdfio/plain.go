package rdfio

import (
	"regexp"
	"strings"

	"golang.org/x/text/unicode/norm"

	"karl/query"
)

// The namespaces of the names in plain triples.
const (
	plainEntity   = "urn:karl:entity/"
	plainRelation = "urn:karl:relation/"
)

var plainHeader = regexp.MustCompile(`(?i)^(subject|head|source)\W+(predicate|relation|property)\W+(object|tail|target)$`)

// plain parses lines of three names, separated by tabs or by "|".
type plain struct {
	*document
	lines
	separator string            // that of the first triple
	entities  map[string]string // the IRI of each name that has been given its label
}

func parsePlain(d *document) error {
	p := &plain{document: d, lines: newLines(d.text), entities: map[string]string{}}
	for ; p.more(); p.nextLine() {
		if err := p.row(p.rest()); err != nil && !d.forgive(err) {
			return err
		}
	}
	return p.failure()
}

func (p *plain) row(line string) error {
	if err := p.checkText(line); err != nil {
		return err
	}
	line = strings.Trim(line, " \t|")
	if line == "" || line[0] == '#' && !strings.ContainsAny(line, "\t|") {
		return nil
	}
	separator := p.separator
	if separator == "" {
		if separator = "|"; strings.Contains(line, "\t") {
			separator = "\t"
		}
	}
	names := strings.SplitN(line, separator, 4)
	for i, name := range names {
		names[i] = tidyName(unquoteCell(strings.TrimSpace(name)))
	}
	if len(names) != 3 || names[0] == "" || names[1] == "" || names[2] == "" {
		return p.errorf(`expected a subject, a relation and an object, separated by tabs or "|", found %.60q`, line)
	}
	if p.separator == "" {
		if p.separator = separator; plainHeader.MatchString(strings.Join(names, " ")) {
			return nil
		}
	}
	s, err := p.entity(names[0])
	if err != nil {
		return err
	}
	o, err := p.entity(names[2])
	if err != nil {
		return err
	}
	return p.emit(s, query.IRI(plainRelation+escapeName(names[1])), o)
}

// tidyName gives a name single spaces, and one spelling of each accent.
func tidyName(name string) string { return norm.NFC.String(strings.Join(strings.Fields(name), " ")) }

// PlainEntity returns the term that a name has in a file of plain triples.
func PlainEntity(name string) query.Term { return query.IRI(plainEntity + escapeName(tidyName(name))) }

// unquoteCell undoes the quoting that a spreadsheet puts around a whole cell.
func unquoteCell(cell string) string {
	if len(cell) < 2 || cell[0] != '"' || cell[len(cell)-1] != '"' {
		return cell
	}
	inner := cell[1 : len(cell)-1]
	if strings.Count(inner, `"`) != 2*strings.Count(inner, `""`) {
		return cell
	}
	return strings.ReplaceAll(inner, `""`, `"`)
}

// entity returns a name's IRI, and emits its label the first time.
func (p *plain) entity(name string) (query.Term, error) {
	if iri, seen := p.entities[name]; seen {
		return query.IRI(iri), nil
	}
	iri := PlainEntity(name)
	p.entities[strings.Clone(name)] = iri.Value
	return iri, p.emit(iri, query.IRI(query.Label), query.Literal(name, ""))
}
