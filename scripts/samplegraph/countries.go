package main

import (
	"maps"
	"math"
	"regexp"
	"slices"
	"strings"
)

// minTerritory is the fewest people that a territory needs to be in the sample.
const minTerritory = 30_000

// country is a country or a territory in world-countries.
type country struct {
	Name              struct{ Common, Official string }
	CCA2, CCA3        string
	Independent       bool
	AltSpellings      []string
	Capital, Borders  []string
	Region, Subregion string
	Languages         map[string]string
	Currencies        map[string]struct{ Name string }
	Demonyms          struct{ Eng struct{ M string } }
	Area              float64 // km2

	label, class string
}

// plainName matches the other spellings worth keeping: no codes, inverted names or other scripts.
var plainName = regexp.MustCompile(`^[\p{Latin} '.-]{3,}$`)

// addCountries adds all but the capitals, and returns the countries by their two-letter codes.
func (b *builder) addCountries(data *sourceData) map[string]country {
	kept, byLongCode := map[string]country{}, map[string]country{}
	for _, c := range data.countries {
		if c.Independent || data.populations[c.CCA2].Population >= minTerritory {
			if c.label, c.class = b.fixes.name("country", c.Name.Common), "Territory"; c.Independent {
				c.class = "Country"
			}
			c.class = b.fixes.all("class", c.CCA2, c.class)[0]
			kept[c.CCA2], byLongCode[c.CCA3] = c, c
		}
	}
	for code, c := range kept {
		subject := b.entity(c.label, c.class)
		b.population(subject, data.populations[code].Population)
		for _, area := range b.fixes.all("area", code, double(math.Round(c.Area*1e6)).String()) {
			b.add(subject, dbo+"areaTotal", typed(area, "double"))
		}
		for _, name := range append([]string{c.Name.Common, c.Name.Official}, c.AltSpellings...) {
			if plainName.MatchString(name) && b.fixes.name("spelling", name) != "" {
				b.alias(c.label, name)
			}
		}
		b.alias(c.label, b.fixes.all("alias", c.label)...)
		for _, neighbour := range b.fixes.all("borders", code, c.Borders...) {
			b.add(subject, borders, resource(byLongCode[neighbour].label))
		}
		for _, name := range b.fixes.all("demonyms", code, strings.Split(c.Demonyms.Eng.M, ", ")...) {
			b.add(subject, dbo+"demonym", english(name))
		}
		for _, name := range b.fixes.all("continents", code, c.continent()) {
			b.add(subject, dbo+"continent", b.entity(name, "Continent"))
		}
		for _, name := range b.fixes.all("currencies", code, c.currencies()...) {
			b.add(subject, dbo+"currency", b.entity(b.fixes.name("currency", name), "Currency"))
		}
		for _, name := range b.fixes.all("languages", code, slices.Collect(maps.Values(c.Languages))...) {
			name = b.fixes.name("language", name)
			label := name + " language"
			if strings.Contains(name, " ") {
				label = name
			}
			b.add(subject, dbo+"language", b.entity(label, "Language"))
			b.alias(label, name)
		}
	}
	return kept
}

func (c country) continent() string {
	switch {
	case c.Subregion == "South America":
		return c.Subregion
	case c.Region == "Americas":
		return "North America"
	}
	return c.Region
}

func (c country) currencies() (names []string) {
	for _, currency := range c.Currencies {
		names = append(names, currency.Name)
	}
	return names
}
