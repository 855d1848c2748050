package handlers

import (
	"fmt"
	"math"
	"math/big"
	"net/url"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/dustin/go-humanize"

	"karl/graph"
	"karl/query"
)

// shown is a value as people read it.
type shown struct {
	Text  string
	Exact string // the graph's own figure, where Text is in a handier unit
	Class string // an entity's type, where the page shows it
	Href  string // only ever http or https
}

// unitDatatypes is where DBpedia's datatypes for money and measures are.
const unitDatatypes = "http://dbpedia.org/datatype/"

// moment captures a date's sign, year, month, day, time and zone.
var moment = regexp.MustCompile(`^(-?)0*(\d+)(?:-(0?[1-9]|1[0-2])(?:-0?([1-9]|[12]\d|3[01])(?:T([\d:.]+))?)?)?(Z|[+-]\d\d:\d\d)?$`)

// show makes a value readable. The unit, a symbol or empty, applies if it is a number.
func show(v graph.Value, unit string) shown {
	t := v.Term
	switch {
	case t.Kind == query.KindIRI:
		return shown{Text: v.Label, Href: webAddress(t.Value)}
	case t.Kind == query.KindBlank && (v.Label == "" || v.Label == t.Value):
		return shown{Text: "something unnamed"}
	case t.Datatype == query.XSD+"boolean" && (t.Value == "true" || t.Value == "1"):
		return shown{Text: "Yes"}
	case t.Datatype == query.XSD+"boolean" && (t.Value == "false" || t.Value == "0"):
		return shown{Text: "No"}
	case isNumber(t):
		return showNumber(t, unit)
	case isDate(t):
		return shown{Text: showDate(t)}
	}
	return shown{Text: v.Label}
}

// webAddress returns an IRI that is safe to link to, and else nothing.
func webAddress(iri string) string {
	if u, err := url.Parse(iri); err == nil && (u.Scheme == "http" || u.Scheme == "https") && u.Host != "" {
		return iri
	}
	return ""
}

// isNumber leaves out the datatypes that karl does not know, whose digits may be a code.
func isNumber(t query.Term) bool {
	_, ok := t.Number()
	return ok && (strings.HasPrefix(t.Datatype, query.XSD) || strings.HasPrefix(t.Datatype, unitDatatypes))
}

func isDate(t query.Term) bool {
	_, ok := t.Year()
	return ok && moment.MatchString(t.Value)
}

func showDate(t query.Term) string {
	m := moment.FindStringSubmatch(t.Value)
	era, text, day, clock, zone := m[1], m[2], m[4], m[5], m[6]
	if era != "" {
		text += " BC"
	}
	// Some stores pad a year or a month to a whole date.
	month, _ := strconv.Atoi(m[3])
	if month == 0 || t.Datatype == query.XSD+"gYear" {
		return text
	}
	text = time.Month(month).String() + " " + text
	if day == "" || t.Datatype == query.XSD+"gYearMonth" {
		return text
	}
	text = day + " " + text
	if strings.Trim(clock, "0:.") == "" {
		return text
	}
	if zone != "" {
		zone = " UTC" + strings.TrimPrefix(zone, "Z")
	}
	return text + ", " + strings.TrimSuffix(clock, ":00") + zone
}

// largerUnits says from what amount on a base unit gives way to a larger one, and how large that is.
var largerUnits = map[string]struct {
	from, size float64
	symbol     string
}{"m": {1e4, 1e3, "km"}, "m²": {1e6, 1e6, "km²"}, "g": {1e3, 1e3, "kg"}}

func showNumber(t query.Term, unit string) shown {
	n, _ := t.Number()
	digits := humanize.Commaf(n)
	if math.Abs(n) >= 1e21 || n != 0 && math.Abs(n) < 1e-6 {
		digits = t.Value
	}
	if whole, ok := new(big.Int).SetString(t.Value, 10); ok {
		digits = humanize.BigComma(whole) // a float would round a long integer
	}
	if strings.HasPrefix(t.Datatype, unitDatatypes) {
		unit = graph.Words(t.Datatype)
		if t.Datatype == unitDatatypes+"usDollar" {
			unit = "$"
		}
	}
	if unit == "" && math.Abs(n) < 1e4 {
		digits = strings.ReplaceAll(digits, ",", "") // it may be a year
	}
	exact := withUnit(digits, unit)
	if larger, ok := largerUnits[unit]; ok && n >= larger.from && n < 1e21 {
		return shown{Text: withUnit(humanize.Commaf(math.Round(n/larger.size*100)/100), larger.symbol), Exact: exact}
	}
	if unit == "s" && n >= 120 && n < 1e9 {
		return shown{Text: showSeconds(int(math.Round(n))), Exact: exact}
	}
	return shown{Text: exact}
}

func withUnit(digits, unit string) string {
	switch {
	case unit == "":
		return digits
	case unit == "$" && !strings.HasPrefix(digits, "-"):
		return unit + digits
	}
	return digits + " " + unit
}

func showSeconds(seconds int) string {
	var parts []string
	for i, n := range []int{seconds / 86400, seconds / 3600 % 24, seconds / 60 % 60, seconds % 60} {
		if n > 0 {
			parts = append(parts, fmt.Sprint(n, " ", []string{"d", "h", "min", "s"}[i]))
		}
	}
	return strings.Join(parts, " ")
}

// percent shows a chance, which is never quite none or all.
func percent(chance float64) string {
	return fmt.Sprintf("%.0f%%", min(max(chance*100, 1), 99))
}

func showElapsed(d time.Duration) string {
	if d >= time.Second {
		return fmt.Sprintf("%.1f s", d.Seconds())
	}
	return fmt.Sprintf("%d ms", max(1, d.Milliseconds()))
}
