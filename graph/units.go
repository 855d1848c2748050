package graph

import "strings"

// Unit is a unit of measure. The zero Unit is none.
type Unit struct {
	Symbol    string
	Dimension string
	Size      float64 // in the dimension's base unit
}

// units has each unit under all of its spellings, in lower case. DBpedia writes the metre as "μ".
var units = func() map[string]Unit {
	all := map[string]Unit{}
	for spellings, unit := range map[string]Unit{
		"s|sec|secs|second|seconds":                        {"s", "time", 1},
		"min|mins|minute|minutes":                          {"min", "time", 60},
		"h|hr|hrs|hour|hours":                              {"h", "time", 3600},
		"day|days":                                         {"days", "time", 86400},
		"week|weeks":                                       {"weeks", "time", 604800},
		"mm|millimetres|millimeters":                       {"mm", "length", 0.001},
		"cm|centimetres|centimeters":                       {"cm", "length", 0.01},
		"m|μ|metre|metres|meter|meters":                    {"m", "length", 1},
		"km|kms|kilometre|kilometres|kilometer|kilometers": {"km", "length", 1000},
		"inch|inches":                                      {"in", "length", 0.0254},
		"ft|foot|feet":                                     {"ft", "length", 0.3048},
		"yd|yard|yards":                                    {"yd", "length", 0.9144},
		"mi|mile|miles":                                    {"mi", "length", 1609.344},
		"m2|m²|sqm|sq m|square metres|square meters":       {"m²", "area", 1},
		"km2|km²|sqkm|sq km|square km|square kilometres|square kilometers": {"km²", "area", 1e6},
		"sq mi|sq miles|square mile|square miles":                          {"mi²", "area", 2589988.110336},
		"sq ft|square feet":                    {"ft²", "area", 0.09290304},
		"ha|hectare|hectares":                  {"ha", "area", 1e4},
		"acre|acres":                           {"acres", "area", 4046.8564224},
		"g|gram|grams":                         {"g", "mass", 1},
		"kg|kgs|kilo|kilos|kilogram|kilograms": {"kg", "mass", 1000},
		"lb|lbs|pound|pounds":                  {"lb", "mass", 453.59237},
		"ton|tons|tonne|tonnes":                {"t", "mass", 1e6},
		"kmh|km/h|kph":                         {"km/h", "speed", 1},
		"mph":                                  {"mph", "speed", 1.609344},
		"μ3|μ³|m3|m³|cubic metres|cubic meters":     {"m³", "volume", 1},
		"km3|km³|cubic kilometres|cubic kilometers": {"km³", "volume", 1e9},
		"litre|litres|liter|liters":                 {"l", "volume", 0.001},
		"$|usd|dollar|dollars":                      {"$", "dollars", 1},
		"€|eur|euro|euros":                          {"€", "euros", 1},
	} {
		for spelling := range strings.SplitSeq(spellings, "|") {
			all[spelling] = unit
		}
	}
	return all
}()

// ParseUnit reads a unit's name or symbol, in any case.
func ParseUnit(text string) (Unit, bool) {
	unit, ok := units[strings.ToLower(text)]
	return unit, ok
}

// SplitUnit parts a relation's label from the unit that closes it, as in "runtime (s)", "weight kg" and
// "duration in minutes".
func SplitUnit(label string) (string, Unit) {
	if i := strings.LastIndex(label, " ("); i > 0 && strings.HasSuffix(label, ")") {
		if unit, ok := ParseUnit(label[i+2 : len(label)-1]); ok {
			return label[:i], unit
		}
	} else if i := strings.LastIndex(label, " "); i > 0 && !strings.HasSuffix(label[:i], " of") {
		if unit, ok := ParseUnit(label[i+1:]); ok {
			return strings.TrimSuffix(label[:i], " in"), unit
		}
	}
	return label, Unit{}
}
