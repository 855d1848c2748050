package query

import (
	"regexp"
	"strconv"
	"strings"
)

// Number returns the value of a literal that is a finite number. Its datatype is one of XSD's
// numeric ones, or one from outside XSD and RDF, as DBpedia's units and currencies are.
func (t Term) Number() (float64, bool) {
	if t.Kind != KindLiteral || !numeric(t.Datatype) {
		return 0, false
	}
	lexical := strings.TrimSpace(t.Value)
	if strings.Trim(lexical, "0123456789+-.eE") != "" { // ParseFloat also reads NaN, Inf and hexadecimal
		return 0, false
	}
	n, err := strconv.ParseFloat(lexical, 64)
	if err != nil {
		return 0, false
	}
	return n, true
}

// SpelledNumber reads a literal's lexical form as a number, whatever its datatype.
func (t Term) SpelledNumber() (float64, bool) {
	t.Datatype = XSD + "double"
	return t.Number()
}

func numeric(datatype string) bool {
	name, ok := strings.CutPrefix(datatype, XSD)
	if !ok {
		return datatype != "" && !strings.HasPrefix(datatype, RDF)
	}
	switch name {
	case "double", "float", "decimal", "integer", "long", "int", "short", "byte":
		return true
	}
	return strings.HasSuffix(name, "Integer") || strings.HasPrefix(name, "unsigned")
}

var leadingYear = regexp.MustCompile(`^(-?[0-9]+)(?:$|[-+Z])`)

// Year returns the year of an xsd:date, dateTime, gYear or gYearMonth. It is negative before the common era.
func (t Term) Year() (int, bool) {
	switch t.Datatype {
	case XSD + "date", XSD + "dateTime", XSD + "gYear", XSD + "gYearMonth":
		if m := leadingYear.FindStringSubmatch(t.Value); m != nil {
			if year, err := strconv.Atoi(m[1]); err == nil {
				return year, true
			}
		}
	}
	return 0, false
}
