package answer

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/dustin/go-humanize"

	"karl/graph"
	"karl/linker"
	"karl/nl2sparql"
)

var comparisonWords = map[nl2sparql.Op][2]string{ // of numbers, and of dates
	nl2sparql.Above: {"above", "after"}, nl2sparql.Below: {"below", "before"},
	nl2sparql.AtLeast: {"of at least", "in or after"}, nl2sparql.AtMost: {"of at most", "in or before"},
	nl2sparql.Equal:   {"of", "in"},
	nl2sparql.Exceeds: {"above that of", "after that of"}, nl2sparql.Trails: {"below that of", "before that of"},
	nl2sparql.Highest: {"highest", "latest"}, nl2sparql.Lowest: {"lowest", "earliest"},
}

// inWords says a reading in plain words, which follow its program and not the question.
func inWords(r *nl2sparql.Reading) string {
	var phrase string
	var measure nl2sparql.Action // the last Measure or Tally
	for i, a := range r.Actions {
		name, previous := nameOf(a), r.Actions[max(i-1, 0)]
		switch a.Op {
		case nl2sparql.Start:
			phrase = name
		case nl2sparql.Or:
			phrase += " or " + name
		case nl2sparql.Class:
			if rest, generic := strings.CutPrefix(cmp.Or(phrase, "things"), "things"); generic {
				phrase = "each " + name + rest
			} else {
				phrase += ", of the type " + name
			}
		case nl2sparql.Hop:
			if a.Inverse {
				phrase = fmt.Sprintf("things with the %s %s", name, nested(phrase, i))
			} else {
				phrase = fmt.Sprintf("the %s of %s", name, nested(phrase, i))
			}
		case nl2sparql.Via:
			phrase += link(a, previous.Op == nl2sparql.With, nameOf(previous))
		case nl2sparql.Has, nl2sparql.Lacks:
			phrase += link(a, a.Op == nl2sparql.Has, "")
		case nl2sparql.Except:
			phrase += ", other than " + name
		case nl2sparql.Measure, nl2sparql.Tally:
			measure = a
		case nl2sparql.Top:
			phrase += ", the first " + name
		case nl2sparql.Nth:
			phrase += ", the " + humanize.Ordinal(int(a.Candidate.Quantity.Value))
		case nl2sparql.Count:
			phrase = "a count of " + phrase
		case nl2sparql.Ask:
			phrase = "whether the graph has " + phrase
		default:
			if words, ok := comparisonWords[a.Op]; ok {
				phrase += compared(measure, words, name)
			}
		}
	}
	return phrase
}

// nested brackets the phrase of the first n actions, unless it is only a name or one hop from it.
func nested(phrase string, n int) string {
	if n > 1 && !strings.HasPrefix(phrase, "the ") || strings.Contains(phrase, ", ") && n > 1 {
		return "(" + phrase + ")"
	}
	return phrase
}

func link(a nl2sparql.Action, holds bool, other string) string {
	being, having := "being", "with"
	if !holds {
		being, having = "not being", "without"
	}
	switch {
	case a.Inverse:
		return fmt.Sprintf(", %s the %s of %s", being, nameOf(a), cmp.Or(other, "anything"))
	case other == "":
		return fmt.Sprintf(", %s any %s", having, nameOf(a))
	}
	return fmt.Sprintf(", %s the %s %s", having, nameOf(a), other)
}

func compared(measure nl2sparql.Action, words [2]string, bound string) string {
	what, how := nameOf(measure), words[0]
	if measure.Op == nl2sparql.Tally {
		what += " count"
	} else if measure.Item.Values == graph.Dates {
		how = words[1]
	}
	if bound == "" {
		return fmt.Sprintf(", with the %s %s", how, what)
	}
	return fmt.Sprintf(", with %s %s %s", what, how, bound)
}

// nameOf returns what an action points at.
func nameOf(a nl2sparql.Action) string {
	switch {
	case a.Item != nil:
		return cmp.Or(a.Item.Label, "thing")
	case a.Candidate == nil:
		return ""
	case a.Candidate.Quantity != nil:
		return quantityWords(*a.Candidate.Quantity)
	}
	return a.Candidate.Label
}

func quantityWords(q linker.Quantity) string {
	switch {
	case q.Decade:
		return fmt.Sprintf("the %.0fs", q.Value)
	case q.IsYear():
		return fmt.Sprintf("%.0f", q.Value)
	}
	return strings.TrimSpace(humanize.Commaf(q.Value) + " " + q.Unit.Symbol)
}
