package answer

import (
	"maps"
	"math"
	"regexp"
	"slices"

	"karl/graph"
	"karl/linker"
	"karl/nl2sparql"
	"karl/query"
	"karl/schema"
)

// features are what the ranker knows of a reading, by name.
type features map[string]float64

func (f features) flag(name string, b bool) {
	if b {
		f[name] = 1
	}
}

// with returns the features together with more.
func (f features) with(more features) features {
	all := maps.Clone(f)
	maps.Copy(all, more)
	return all
}

// cue is words that ask for an operator. A reading with none of those operators may have dropped a condition.
type cue struct {
	name  string
	words *regexp.Regexp
	ops   []nl2sparql.Op
}

var cues = []cue{
	{"dropped_negation", regexp.MustCompile(`\b(not|never|without|except|excluding|besides|neither|apart from|other than|(do|does|did|is|are|was|were|has|have)nt)\b`),
		[]nl2sparql.Op{nl2sparql.Without, nl2sparql.Except, nl2sparql.Lacks, nl2sparql.AtMost, nl2sparql.AtLeast}},
	{"dropped_superlative", regexp.MustCompile(`\b(most|least|fewest|(high|low|tall|long|short|larg|bigg|small|old|young|new|lat|earli|deep|heavi|light|cheap|rich|fast|wid)est)\b`),
		[]nl2sparql.Op{nl2sparql.Highest, nl2sparql.Lowest, nl2sparql.AtMost, nl2sparql.AtLeast}},
	{"dropped_arithmetic", regexp.MustCompile(`\b(average|median|sum of|combined|percentage|ratio|difference between|(start|begin|end)(s|ning|ing)? with)\b`), nil},
	{"dropped_comparison", regexp.MustCompile(`\b(more|less|[a-z]{3,}er) than\b`),
		[]nl2sparql.Op{nl2sparql.Above, nl2sparql.Below, nl2sparql.AtMost, nl2sparql.AtLeast, nl2sparql.Exceeds, nl2sparql.Trails, nl2sparql.Except}},
}

var (
	capitalised   = regexp.MustCompile(` \p{Lu}\p{Ll}{2,}`)
	lowerCaseWord = regexp.MustCompile(` \p{Ll}`)
	questionTag   = regexp.MustCompile(` (\w+nt (he|she|it|they|there)|or not)$`)

	asksForClass  = regexp.MustCompile(`^(?:(?:in|on|at|to|from|for|of|with|through) )?(?:which|what|how many) (?:different |other )?(.+)|(?:which|what) (\w+)$`)
	asksForDate   = regexp.MustCompile(`^(when|(in )?(what|which) (year|date))\b`)
	asksForNumber = regexp.MustCompile(`^how (many|much|tall|high|long|big|large|deep|heavy|wide)\b`)
	asksForEntity = regexp.MustCompile(`^(who|whom|where)\b`)
)

// describe returns the features of a reading. Lost is the score of the likeliest reading that has no answer.
func describe(q *linker.Question, r *nl2sparql.Reading, lost float64, catalog *schema.Catalog) features {
	f := features{
		"bias": 1, "ops": r.Ops, "candidates": r.Candidates, "relations": r.Relations, "classes": r.Classes,
		"unguided": max(r.Unguided, -15), "shortfall": min(r.Shortfall, 10), "drift": r.Drift,
		"chance": math.Exp(r.Score()), "behind_unanswerable": min(max(lost-r.Score(), 0), 8), "unanswerable_chance": math.Exp(lost),
		"stops_early": r.Onward, "size": math.Log(float64(max(r.Set.Size, 1))),
	}
	// Benchmarks' yes/no questions are nearly all true, so "no" gets no weight of its own. And a link of another
	// relation than the one asked for must not make a "yes".
	f.flag("none", r.Empty && r.End() == nl2sparql.Count)
	if r.End() == nl2sparql.Ask {
		f["dropped_relation"] = min(r.Shortfall, 10)
	}
	f.flag("idle", r.Idle)
	f.flag("class_guessed", r.Guessed)
	f.flag("yes_no", r.End() == nl2sparql.Ask)
	f.flag("count", r.End() == nl2sparql.Count)
	f.flag("description", describes(r))
	f.describeNames(q, r)
	f.describeWords(q, r)
	f.describeClass(q, r, catalog)
	return f
}

// describeNames says how well the reading's entities fit their words, and which names and numbers it leaves out.
func (f features) describeNames(q *linker.Question, r *nl2sparql.Reading) {
	used := nl2sparql.Used(r.Actions)
	for _, c := range used {
		if c.Quantity != nil {
			continue
		}
		f["misspelt"] = max(f["misspelt"], float64(1-c.Likeness.Letters))
		f["words_missing"] = max(f["words_missing"], float64(1-c.Likeness.OfMention))
		f["words_added"] = max(f["words_added"], float64(1-c.Likeness.OfName))
		f["unlikely_name"] = max(f["unlikely_name"], min(-math.Log(c.Chance()), 8))
		f["prominence"] = c.Prominence() / 4
		f.flag("loose_match", c.Match >= graph.Partial)
		f.flag("text_match", c.Term.Kind == query.KindLiteral)
		for _, name := range q.Names {
			if name.Overlaps(c.Span) && name.Last-name.First > c.Last-c.First {
				f["part_of_name"] = max(f["part_of_name"], name.Chance())
			}
		}
	}
	f.flag("no_entity", len(used) == 0)
	name, number := q.Unused(used)
	f["dropped_name"] = name.Chance()
	f.flag("dropped_number", !number.IsZero())
}

// describeWords says how well the reading's relations, classes and operators fit the rest of the question.
func (f features) describeWords(q *linker.Question, r *nl2sparql.Reading) {
	rest, values := nl2sparql.Outside(q, r.Actions), graph.Entities
	stems := graph.Stems(rest)
	var ops []nl2sparql.Op
	for _, a := range r.Actions {
		if ops = append(ops, a.Op); a.Item == nil {
			continue
		}
		if covered := float64(a.Item.Covered(stems)); a.Op == nl2sparql.Class {
			f["class_unsaid"] += 1 - covered
			f.flag("class_loose", a.Loose)
		} else {
			f["relation_count"]++
			f.flag("only_year", slices.Contains(a.Item.Stems, "year") && !slices.Contains(stems, "year"))
			f["relation_unsaid"] += 1 - covered
		}
		if a.Op == nl2sparql.Hop {
			if values = a.Item.Values; a.Inverse {
				values = graph.Entities
			}
		}
	}
	f["words_unread"] = min(float64(len(nl2sparql.Unsaid(stems, r.Actions)))/2, 3)
	f.flag("dropped_capital", leavesUnsaid(r, capitalised, rest) && lowerCaseWord.MatchString(rest))
	rest = questionTag.ReplaceAllString(graph.Fold(rest), "")
	for _, cue := range cues {
		f.flag(cue.name, leavesUnsaid(r, cue.words, rest) &&
			!slices.ContainsFunc(ops, func(op nl2sparql.Op) bool { return slices.Contains(cue.ops, op) }))
	}
	if r.End() == nl2sparql.Select {
		f.flag("wrong_kind", asksForDate.MatchString(rest) && values == graph.Entities ||
			asksForNumber.MatchString(rest) && (values == graph.Entities || values == graph.Dates) ||
			asksForEntity.MatchString(rest) && (values == graph.Dates || values == graph.Numbers))
	}
}

// leavesUnsaid reports whether a text has some of the given words, and no label of the reading accounts for them.
func leavesUnsaid(r *nl2sparql.Reading, words *regexp.Regexp, text string) bool {
	return slices.ContainsFunc(words.FindAllString(text, -1), func(found string) bool {
		stems := graph.Stems(found)
		return len(nl2sparql.Unsaid(stems, r.Actions)) == len(stems)
	})
}

// describeClass says whether the reading's values are of the class that a question asks for, as "Which rivers" does.
func (f features) describeClass(q *linker.Question, r *nl2sparql.Reading, catalog *schema.Catalog) {
	asked := asksForClass.FindStringSubmatch(graph.Fold(q.Raw))
	if asked == nil || r.End() == nl2sparql.Ask || r.Set.Typed == 0 {
		return
	}
	if class := catalog.ClassOpening(asked[1] + asked[2]); class != nil {
		fits := slices.ContainsFunc(r.Set.Classes, func(m graph.Membership) bool { return m.Class == class.IRI })
		f.flag("right_class", fits)
		f.flag("wrong_class", !fits)
	}
}

// describes reports whether a reading only names an entity, as "Who is X?" does.
func describes(r *nl2sparql.Reading) bool {
	return len(r.Actions) == 2 && r.Actions[0].Op == nl2sparql.Start
}
