package kb

import (
	"slices"
	"strings"
	"unicode"

	"karl/graph"
	"karl/query"
)

// role is how a predicate's values name its subject. A lower role makes a better label.
type role uint8

const (
	isLabel     role = iota // rdfs:label
	isPreferred             // skos:prefLabel
	isName                  // foaf:name, schema:name, dc:title, fullName
	isTitle                 // names a work, but on anything that has a name it is a job or an honour
	isAlias                 // altLabel, nick, birthName, abbreviation, demonym
	isOtherName             // leaderName, givenName: it may be something else's name, or only a part of one
	isCode                  // id, isoCode
	isNoName
)

// roles gives the role of a predicate by the words of its IRI, run together.
var roles = func() map[string]role {
	m := map[string]role{}
	for r, names := range map[role]string{
		isPreferred: "preflabel preferredlabel preferredname",
		isName:      "name label fullname displayname commonname officialname legalname englishname headline fn",
		isTitle:     "title",
		isAlias: "altlabel hiddenlabel alias aliases aka alsoknownas knownas nick nickname nicknames pseudonym " +
			"altname alternatename alternativename alternativenames alternative alternativetitle othername " +
			"othernames birthname formername formernames oldname longname shortname nativename originalname " +
			"originaltitle conventionallongname stagename penname tradename scientificname binomialname " +
			"abbreviation abbrev abbr acronym demonym populationdemonym synonym synonyms exactsynonym",
		isCode: "id identifier code notation sku isbn issn",
	} {
		for name := range strings.FieldsSeq(names) {
			m[name] = r
		}
	}
	return m
}()

// naming is how a predicate names its subject.
type naming struct {
	role role
	// owner is the "product" of productName. On a member of a class so called, the predicate has ownRole.
	owner   string
	ownRole role
}

func namingOf(iri string) naming {
	switch iri {
	case query.Label:
		return naming{role: isLabel}
	case "http://purl.org/dc/terms/title", "http://purl.org/dc/elements/1.1/title":
		return naming{role: isName}
	case "http://xmlns.com/foaf/0.1/title":
		return naming{role: isNoName}
	}
	words := strings.Fields(strings.TrimPrefix(graph.Words(iri), "has "))
	if r, ok := roles[strings.Join(words, "")]; ok {
		return naming{role: r}
	}
	if len(words) < 2 || !graph.Answerable(iri) {
		return naming{role: isNoName}
	}
	owner := strings.Join(words[:len(words)-1], " ")
	switch words[len(words)-1] {
	case "name", "label":
		return naming{isOtherName, owner, isName}
	case "title":
		return naming{isNoName, owner, isTitle}
	case "code", "id", "identifier", "number":
		if slices.Contains([]string{"iso", "iata", "icao"}, strings.TrimRight(words[0], "0123456789")) {
			return naming{role: isCode}
		}
		return naming{isNoName, owner, isCode}
	}
	return naming{role: isNoName}
}

func isEnglish(t query.Term) bool {
	return t.Lang == "" || t.Lang == "en" || strings.HasPrefix(t.Lang, "en-")
}

// isReadable reports whether an IRI seems to spell a name and not a serial number.
func isReadable(iri string) bool {
	name := graph.LocalName(iri)
	return strings.HasPrefix(iri, query.DBR) || name != "" && !strings.ContainsFunc(name, unicode.IsDigit)
}

// label returns the name to show for a term, which may be a view of the index.
func (x *index) label(n id) string {
	if label := x.labels[n]; label != none {
		return x.terms.at(label)
	}
	return graph.OwnLabel(x.terms.view(n))
}
