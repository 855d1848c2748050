package synth

import (
	"math"
	"strconv"
	"strings"

	"github.com/dustin/go-humanize"

	"karl/graph"
	"karl/query"
)

// spokenUnit is how people give amounts in a unit.
type spokenUnit struct {
	symbol    string
	pattern   string  // around the number
	low, high float64 // the amounts that they use it for
	share     float64
}

var spokenUnits = []spokenUnit{
	{"s", "$1 {seconds|seconds|sec}", 1, 300, 1},
	{"min", "$1 {minutes|minutes|min|mins}", 2, 300, 1},
	{"h", "$1 {hours|hours|hrs}", 1, 200, 1},
	{"days", "$1 days", 2, 5000, 1},
	{"weeks", "$1 weeks", 2, 30, 0.3},
	{"mm", "$1{ mm|mm| millimetres}", 1, 1000, 1},
	{"cm", "$1{ cm|cm| centimetres| centimeters}", 2, 260, 1},
	{"m", "$1{ m|m| metres| meters| metres| meters}", 1, 9000, 1},
	{"km", "$1{ km| km|km| kilometres| kilometers}", 1, 1e10, 1},
	{"ft", "$1 {feet|feet|ft}", 4, 30000, 0.3},
	{"mi", "$1 miles", 6, 1e5, 0.3},
	{"m2", "$1 {square metres|square meters|m2|sq m}", 1, 1e5, 1},
	{"ha", "$1 hectares", 2, 1000, 0.4},
	{"acres", "$1 acres", 2, 5000, 0.2},
	{"km2", "$1 {square kilometres|square kilometers|km2|sq km|square km|km²}", 1, 1e8, 1},
	{"sq mi", "$1 square miles", 5, 1e6, 0.3},
	{"g", "$1{ grams| g|g}", 1, 2000, 1},
	{"kg", "$1{ kg| kg|kg| kilos| kilograms}", 1, 20000, 1},
	{"lb", "$1 {pounds|lbs}", 5, 1000, 0.3},
	{"tonnes", "$1 {tonnes|tons}", 1, 1e7, 1},
	{"$", "{$$1|$1 dollars|$1 dollars|$1 USD|$1}", 0, 1e15, 1},
	{"kmh", "$1 {km/h|km/h|kph}", 1, 1e6, 1},
	{"mph", "$1 mph", 10, 3000, 0.3},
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
	own := e.unit
	if own.Symbol == "" && e.wording != nil {
		own, _ = graph.ParseUnit(e.wording.unit)
	}
	spoken := weighted(d.dice, spokenUnits, func(s spokenUnit) float64 {
		u, _ := graph.ParseUnit(s.symbol)
		if u == own && e.unit != own {
			return 1
		}
		amount := value * own.Size / u.Size
		return either(u.Dimension == e.unit.Dimension && s.low <= amount && amount <= s.high, s.share, 0)
	})
	u, ok := graph.ParseUnit(spoken.symbol)
	if !ok {
		return scale{"$1", 1}
	}
	return scale{d.say(spoken.pattern), u.Size / own.Size}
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
