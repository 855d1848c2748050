package answer

import (
	"cmp"
	"fmt"
	"regexp"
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
	if a := r.Actions; len(a) == 4 && a[0].Op == nl2sparql.Start && a[1].Op == nl2sparql.With {
		return claim(nameOf(a[0]), a[2], nameOf(a[1]))
	}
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
				phrase = "things " + whose(name, "", nested(phrase, i))
			} else {
				phrase = valueOf(name, nested(phrase, i))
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

// Labels are mostly nouns, but some are predicates: "directed by", "has manager".
var (
	predicate = regexp.MustCompile(` (by|in|of|to|at|for|from|with|on)$`)
	auxiliary = regexp.MustCompile(`^(has|is) `)
)

// whose says that something has a relation to another: "whose capital is Lima", "directed by Lean".
func whose(relation, not, other string) string {
	switch {
	case predicate.MatchString(relation):
		return fmt.Sprintf("%s%s %s", not, relation, other)
	case strings.HasSuffix(relation, "s") && !strings.HasSuffix(relation, "ss") && !strings.HasSuffix(relation, "us") && not == "":
		return fmt.Sprintf("whose %s include %s", relation, other)
	}
	return fmt.Sprintf("whose %s is %s%s", relation, not, other)
}

// valueOf names what a relation leads to: "the capital of Peru", "what Jaws is directed by".
func valueOf(relation, owner string) string {
	if predicate.MatchString(relation) {
		return fmt.Sprintf("what %s is %s", owner, relation)
	}
	return fmt.Sprintf("the %s of %s", relation, owner)
}

// link says that the current set is, or is not, linked to another thing, or with none to anything.
func link(a nl2sparql.Action, holds bool, other string) string {
	not := "not "
	if holds {
		not = ""
	}
	if a.Inverse {
		return ", " + not + "being " + valueOf(nameOf(a), cmp.Or(other, "anything"))
	}
	if other == "" {
		return fmt.Sprintf(", %shaving any %s", not, nameOf(a))
	}
	return ", " + whose(nameOf(a), not, other)
}

// claim says a yes/no question about one link between two entities.
func claim(from string, via nl2sparql.Action, to string) string {
	if via.Inverse {
		from, to = to, from
	}
	if relation := nameOf(via); predicate.MatchString(relation) {
		return fmt.Sprintf("whether %s is %s %s", from, relation, to)
	}
	return fmt.Sprintf("whether %s has the %s %s", from, nameOf(via), to)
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
		return cmp.Or(auxiliary.ReplaceAllString(a.Item.Label, ""), "thing")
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
