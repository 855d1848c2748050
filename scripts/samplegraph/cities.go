package main

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"karl/graph"
)

const (
	minCity = 250_000 // the fewest people that a city needs to be in the sample, unless it is a capital
	// dominance is how many times larger than its namesakes a city must be to go without a qualifier.
	dominance = 2
	// maxChange is by how many times the two extracts may differ on a population that is to be believed.
	maxChange = 3
)

// city is a populated place in GeoNames.
type city struct {
	GeonameID               int64
	Name                    string
	AlternateNames          []string
	CountryCode, Admin1Code string
	Population              int

	capitalOf []string // labels
	national  bool     // it is a country's capital
}

func (c *city) inState() bool { return c.CountryCode == "US" && c.Admin1Code != "DC" }

// addCities adds the large cities, the capitals and the states of the United States.
func (b *builder) addCities(data *sourceData, countries map[string]country) error {
	largestFirst := slices.SortedFunc(maps.Values(data.cities), func(x, y *city) int {
		return cmp.Or(y.Population-x.Population, int(x.GeonameID-y.GeonameID))
	})
	inCountry := map[string][]*city{}
	for _, c := range largestFirst {
		inCountry[c.CountryCode] = append(inCountry[c.CountryCode], c)
	}
	for code, country := range countries {
		for _, name := range b.fixes.all("capitals", code, country.Capital...) {
			capital := findCity(inCountry[code], name, data.earlier)
			if capital == nil {
				return fmt.Errorf("GeoNames has no %s in %s", name, country.label)
			}
			capital.capitalOf, capital.national = append(capital.capitalOf, country.label), true
		}
	}
	for _, seat := range data.stateCapitals {
		elsewhere := func(c *city) bool { return data.states[c.Admin1Code].Name != seat.State }
		capital := findCity(slices.DeleteFunc(slices.Clone(inCountry["US"]), elsewhere), seat.City, data.earlier)
		if capital == nil {
			return fmt.Errorf("GeoNames has no %s in %s", seat.City, seat.State)
		}
		state := b.fixes.name("state", seat.State)
		b.add(b.entity(state, "State"), dbo+"country", resource(countries["US"].label))
		capital.capitalOf = append(capital.capitalOf, state)
	}

	namesakes := map[string][]*city{}
	for _, c := range largestFirst {
		feature := data.earlier[c.GeonameID].feature
		whole := feature != "" && feature != "PPLX" // not a district of another city
		if countries[c.CountryCode].label == "" || c.capitalOf == nil && (c.Population < minCity || !whole) {
			continue
		}
		if name := graph.Fold(b.fixes.name("city", c.Name)); name != "" {
			namesakes[name] = append(namesakes[name], c)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(namesakes)) {
		b.addNamesakes(namesakes[name], data, countries)
	}
	return nil
}

// findCity returns the city that best fits a capital's name, of some that are sorted by size, or nil.
func findCity(cities []*city, name string, earlier map[int64]place) *city {
	named := func(c *city) bool { return graph.Fold(c.Name) == graph.Fold(name) }
	alsoNamed := func(c *city) bool { return named(c) || slices.Contains(c.AlternateNames, name) }
	seat := func(c *city) bool { return earlier[c.GeonameID].feature == "PPLC" && alsoNamed(c) }
	for _, fits := range []func(*city) bool{seat, named, alsoNamed} {
		if i := slices.IndexFunc(cities, fits); i >= 0 {
			return cities[i]
		}
	}
	return nil
}

// addNamesakes adds the cities of one name, largest first. Of two with the same qualifier it keeps the larger.
func (b *builder) addNamesakes(cities []*city, data *sourceData, countries map[string]country) {
	region := func(c *city) string {
		if c.inState() {
			return data.states[c.Admin1Code].Name
		}
		return countries[c.CountryCode].label
	}
	seen := map[string]bool{}
	cities = slices.DeleteFunc(cities, func(c *city) bool {
		again := seen[region(c)]
		seen[region(c)] = true
		return again
	})
	var bare *city
	if i := slices.IndexFunc(cities, func(c *city) bool { return c.national }); i >= 0 {
		bare = cities[i]
	} else if len(cities) == 1 || cities[0].Population >= dominance*cities[1].Population {
		bare = cities[0]
	}
	for _, c := range cities {
		country, name := countries[c.CountryCode], b.fixes.name("city", c.Name)
		label := name
		if name != country.label && (c != bare || b.taken[graph.Fold(name)]) {
			label = b.fixes.name("qualified", name+", "+region(c))
		}
		subject := b.entity(label, "City")
		for _, of := range c.capitalOf {
			b.add(resource(of), dbo+"capital", subject)
		}
		if name == country.label { // a city state
			continue
		}
		b.alias(label, b.fixes.all("alias", label)...)
		if name != c.Name && !b.taken[graph.Fold(c.Name)] {
			b.alias(label, c.Name)
		}
		before := data.earlier[c.GeonameID].population
		if max(before, c.Population) <= maxChange*min(before, c.Population) && b.fixes.name("population", label) != "" {
			b.population(subject, c.Population)
		}
		if country.class == "Country" {
			b.add(subject, dbo+"country", resource(country.label))
		}
		if c.inState() {
			b.add(subject, dbo+"state", resource(b.fixes.name("state", region(c))))
			b.alias(label, name+", "+region(c))
		}
	}
}
