package handlers

import "regexp"

// token is a piece of SPARQL, with the CSS class that colours it or none.
type token struct{ Class, Text string }

// sparqlToken has one named group for each class.
var sparqlToken = regexp.MustCompile(`(?P<string>"(?:[^"\\]|\\.)*")` +
	`|(?P<iri><[^<>\s"]*>|\b[a-z]\w*:(?:[^\s(){},;/*]*[^\s(){},;/*.])?)` +
	`|(?P<variable>\?[\pL\pN_]+)` +
	`|(?P<keyword>\b(?:[A-Z][A-Z_]+|a)\b)` +
	`|(?P<number>\b\d+(?:\.\d+)?\b)`)

// highlight cuts a query into tokens that, joined, are the query.
func highlight(sparql string) []token {
	var tokens []token
	done := 0
	for _, m := range sparqlToken.FindAllStringSubmatchIndex(sparql, -1) {
		group := 1
		for m[2*group] < 0 {
			group++
		}
		tokens = append(tokens, token{Text: sparql[done:m[0]]}, token{sparqlToken.SubexpNames()[group], sparql[m[0]:m[1]]})
		done = m[1]
	}
	return append(tokens, token{Text: sparql[done:]})
}
