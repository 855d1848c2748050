// Package synth writes training questions, each with its query, from any graph.
//
// A question is built around facts drawn from the graph, so that it has answers. Its English is composed from
// wordings, which come from a Lexicon or else from a relation's label alone. The same seed gives the same output.
package synth

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"karl/dataset"
	"karl/graph"
)

// Options says what Questions writes.
type Options struct {
	N       int
	Seed    uint64
	Lexicon *Lexicon // nil words everything from the graph's labels
	// Renamed gives, by its present IRI, the IRI that Lexicon has a relation or a class under, and a label to word it by.
	Renamed map[string]graph.Relation
	Only    []string // the relations to ask about; nil for all
	Chains  bool     // write only questions of two and three hops
}

// kind is a shape of question, with its share of the output in percent.
type kind struct {
	name  string
	share float64
	write func(*draft) string
}

var kinds = []kind{
	{"one-hop", 19, (*draft).oneHop},
	{"two-hop", 14, (*draft).twoHops},
	{"three-hop", 7.5, (*draft).threeHops},
	{"shared", 2.5, (*draft).shared},
	{"several-entities", 6.5, (*draft).severalEntities},
	{"typed-list", 5, (*draft).typedList},
	{"count", 6.5, (*draft).count},
	{"yes-no", 8, (*draft).yesNo},
	{"superlative", 5.5, (*draft).superlative},
	{"top-n", 2, (*draft).topN},
	{"comparison", 2.2, (*draft).comparison},
	{"units", 2.2, (*draft).withUnits},
	{"year", 2.8, (*draft).years},
	{"most", 2.6, (*draft).most},
	{"by-count", 1, (*draft).byCount},
	{"either-or", 2, (*draft).eitherOr},
	{"which-of-two", 1, (*draft).whichOfTwo},
	{"negation", 3, (*draft).negation},
	{"apart-from", 1.4, (*draft).apartFrom},
	{"has-relation", 0.4, (*draft).withRelation},
	{"describe", 1.7, (*draft).describeEntity},
	{"keywords", 3.2, (*draft).keywords},
}

var chainKinds = []kind{{"two-hop", 25, (*draft).twoHops}, {"three-hop", 75, (*draft).threeHops}}

const (
	generalShare = 0.22 // of the questions, worded from labels although there is a lexicon
	attempts     = 40   // at one question, before another kind is drawn
	patience     = 100  // questions in a row that cannot be written, before the graph counts as exhausted
)

// ErrNoQuestions says that a graph has no facts to ask about.
var ErrNoQuestions = errors.New("the graph has no facts to write questions from")

// Questions writes o.N distinct questions, or fewer when the graph is too small for that many.
// Each has answers on the graph, but for the half of the yes/no questions that are false.
func Questions(ctx context.Context, g graph.Graph, o Options) ([]dataset.Question, error) {
	s, err := newSampler(ctx, g, o)
	if err != nil {
		return nil, err
	}
	truth := false
	questions, err := s.collect("synth", o.N, func() (dataset.Question, bool) {
		k := weighted(s.dice, either(o.Chains, chainKinds, kinds), func(k kind) float64 { return k.share })
		general := s.chance(generalShare)
		for range attempts {
			d := &draft{sampler: s, general: general, truth: truth}
			text := k.write(d)
			if text == "" || d.failed {
				continue
			}
			if strings.HasSuffix(text, "?") && s.chance(0.03) {
				text = s.say(chatter+" $1", text)
			}
			if q := d.finish(k.name, strings.Replace(text, " ?", "?", 1)); !d.failed {
				truth = truth != (k.name == "yes-no")
				return q, true
			}
		}
		return dataset.Question{}, false
	})
	if err == nil && len(questions) == 0 && o.N > 0 {
		err = ErrNoQuestions
	}
	return questions, err
}

// collect calls write until it has n questions with distinct texts, or write keeps failing.
func (s *sampler) collect(source string, n int, write func() (dataset.Question, bool)) ([]dataset.Question, error) {
	var questions []dataset.Question
	seen := map[string]bool{}
	for misses := 0; len(questions) < n && misses < patience; misses++ {
		q, ok := write()
		if err := errors.Join(s.err, s.ctx.Err()); err != nil {
			return nil, err
		}
		if ok && !seen[q.Text] {
			seen[q.Text], misses = true, 0
			q.ID = fmt.Sprintf("%s-%d", source, len(questions)+1)
			questions = append(questions, q)
		}
	}
	return questions, nil
}
