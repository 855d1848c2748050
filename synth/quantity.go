package synth

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/dustin/go-humanize"

	"karl/graph"
	"karl/query"
)

// unit is a way to measure a dimension.
type unit struct {
	dimension string
	size      float64  // in the dimension's base unit
	symbols   []string // as labels write it
	spoken    string   // a pattern around the number
	low, high float64  // the amounts that people give in it
}

var units = []unit{
	{"time", 1, []string{"s"}, "$1 {seconds|seconds|sec}", 1, 300},
	{"time", 60, []string{"min", "minutes"}, "$1 {minutes|minutes|min|mins}", 2, 300},
	{"time", 3600, []string{"h", "hours"}, "$1 {hours|hours|hrs}", 1, 200},
	{"time", 86400, []string{"d", "days"}, "$1 days", 2, 5000},
	{"length", 0.001, []string{"mm"}, "$1{ mm|mm| millimetres}", 1, 1000},
	{"length", 0.01, []string{"cm"}, "$1{ cm|cm| centimetres| centimeters}", 2, 260},
	{"length", 1, []string{"μ", "m"}, "$1{ m|m| metres| meters| metres| meters}", 1, 9000},
	{"length", 1000, []string{"km"}, "$1{ km| km|km| kilometres| kilometers}", 1, 1e10},
	{"length", 0.3048, []string{"ft"}, "$1 {feet|feet|ft}", 4, 30000},
	{"length", 1609.344, []string{"mi"}, "$1 miles", 6, 1e5},
	{"area", 1, []string{"m2"}, "$1 {square metres|square meters|m2|sq m}", 1, 1e5},
	{"area", 1e4, []string{"ha"}, "$1 hectares", 2, 1000},
	{"area", 1e6, []string{"km2"}, "$1 {square kilometres|square kilometers|km2|sq km|square km|km²}", 1, 1e8},
	{"area", 2589988.110336, nil, "$1 square miles", 5, 1e6},
	{"mass", 1, []string{"g"}, "$1{ grams| g|g}", 1, 2000},
	{"mass", 1000, []string{"kg"}, "$1{ kg| kg|kg| kilos| kilograms}", 1, 20000},
	{"mass", 453.59237, []string{"lb"}, "$1 {pounds|lbs}", 5, 1000},
	{"mass", 1e6, []string{"t"}, "$1 {tonnes|tons}", 1, 1e7},
	{"money", 1, []string{"$"}, "{$$1|$1 dollars|$1 dollars|$1 USD|$1}", 0, 1e15},
	{"speed", 1, []string{"kmh", "km/h"}, "$1 {km/h|kph|kilometres per hour}", 1, 1e6},
}

var (
	smallNumbers = strings.Fields("zero one two three four five six seven eight nine ten eleven twelve")
	ordinals     = strings.Fields("- - second third fourth fifth")
)

// number reads a literal, and reports whether it is a positive number of a size that people compare.
func number(n *node) (float64, bool) {
	v, err := strconv.ParseFloat(n.Term.Value, 64)
	return v, err == nil && v >= 0.1 && v < 1e14
}

// year reads the year of a date, and reports whether it has four digits.
func year(n *node) (int, bool) {
	digits, _, _ := strings.Cut(n.Term.Value, "-")
	y, err := strconv.Atoi(digits)
	return y, err == nil && y >= 1000 && y < 2100 && (strings.Contains(n.Term.Datatype, "#date") || strings.Contains(n.Term.Datatype, "#gYear"))
}

func integer(n int) query.Term { return query.Literal(strconv.Itoa(n), query.XSD+"integer") }

// tidy removes the error that arithmetic leaves in a number's last digits.
func tidy(v float64) float64 {
	v, _ = strconv.ParseFloat(strconv.FormatFloat(v, 'g', 12, 64), 64)
	return v
}

func operand(e edge, t query.Term) query.Operand {
	return query.Operand{Term: t, As: either(e.Values == graph.Dates, query.Year, query.Number)}
}

// scale is the unit that a question gives a relation's values in.
type scale struct {
	spoken string
	factor float64 // the relation's units in one of these
}

// scaleFor draws a unit that suits a value. It converts only where the relation's label gives its unit.
func (d *draft) scaleFor(e edge, value float64) scale {
	symbol := e.unit
	if symbol == "" && e.wording != nil {
		symbol = e.wording.unit
	}
	i := slices.IndexFunc(units, func(u unit) bool { return slices.Contains(u.symbols, symbol) })
	if i < 0 {
		return scale{"$1", 1}
	}
	own := units[i]
	u := weighted(d.dice, units, func(u unit) float64 {
		amount := value * own.size / u.size
		if e.unit == "" || u.dimension != own.dimension || amount < u.low || amount > u.high {
			return 0
		}
		return either(u.size == math.Trunc(u.size) || u.size < 0.1, 1, 0.3)
	})
	if u.size == 0 {
		u = own
	}
	return scale{d.say(u.spoken), u.size / own.size}
}

// rounded returns a round number just below a value, or just above it.
func (d dice) rounded(value float64, up bool) float64 {
	step := math.Pow(10, math.Floor(math.Log10(value)))
	if leading := value / step; leading < 2.5 && d.chance(0.7) || d.chance(0.25) {
		step /= either(d.chance(0.5), 2.0, 10)
	}
	if value == math.Trunc(value) && value > 1 {
		step = max(step, 1)
	}
	if up {
		return tidy((math.Floor(tidy(value/step)) + 1) * step)
	}
	return tidy((math.Ceil(tidy(value/step)) - 1) * step)
}

// spelt writes a number as people do: "20,000", "8k", "three", "1.5 million".
func (d dice) spelt(v float64, words bool) string {
	switch {
	case v >= 1e9 && d.chance(0.9):
		return humanize.Ftoa(v/1e9) + " billion"
	case v >= 1e6 && d.chance(0.8):
		return d.spelt(tidy(v/1e6), words) + " million"
	case v >= 2000 && v < 1e6 && math.Mod(v, 1000) == 0 && words && d.chance(0.2):
		return humanize.Ftoa(v/1000) + d.say("{k|k| thousand}")
	case v >= 1000 && d.chance(0.5):
		return humanize.Commaf(v)
	case v == math.Trunc(v) && v < float64(len(smallNumbers)) && words && d.chance(0.45):
		return smallNumbers[int(v)]
	}
	return strconv.FormatFloat(v, 'f', -1, 64)
}

// amount mentions a number of a scale's units, and returns it as a constant in the relation's own.
func (d *draft) amount(v float64, s scale, showUnit bool) (query.Term, string) {
	own := tidy(v * s.factor)
	d.failed = d.failed || v <= 0
	t := query.Literal(strconv.FormatFloat(own, 'f', -1, 64), query.XSD+either(own == math.Trunc(own), "integer", "decimal"))
	text := d.spelt(math.Abs(v), s.spoken == "$1" || strings.HasPrefix(s.spoken, "$1 "))
	if showUnit {
		text = strings.Replace(s.spoken, "$1", text, 1)
		if v == 1 && len(s.spoken) > 7 {
			text = strings.TrimSuffix(text, "s")
		}
	}
	return t, d.mention(t, text)
}
