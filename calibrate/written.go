package calibrate

import (
	"cmp"
	"context"
	"errors"
	"math/rand/v2"
	"slices"
	"strings"

	"karl/answer"
	"karl/dataset"
	"karl/graph"
	"karl/query"
	"karl/synth"
)

const (
	// The questions to train on, for a graph in DBpedia's vocabulary, which the shipped model knows, and for any other.
	dbpediaSynthetic, otherSynthetic = 1500, 4000
	// For so many of those there is one to score, one to fit the confidence to, and among all one to refuse.
	examShare, refitShare, refusalShare = 5, 10, 16

	leastSynthetic = 20 // with fewer, none may be fit to train on
	leastExam      = 60
	perFocus       = 40 // the most questions that are written for each relation in focus
)

// worth returns how many questions to write from a graph: two for each fact, within limits.
func worth(now *Snapshot) int {
	n, most := 0, otherSynthetic
	for _, r := range now.Relations {
		if n += 2 * cmp.Or(r.Count, most); strings.HasPrefix(r.IRI, query.DBO) {
			most = dbpediaSynthetic
		}
	}
	return min(max(n, leastExam), most)
}

// written holds a run's synthetic questions. None has the text of another, or of a question that a person wrote.
type written struct {
	lessons, refit []dataset.Question
	exam           []*item
}

// write makes the synthetic questions. Up to half are about the relations that changed, and up to half of the exam is
// about those that feedback disputes.
func (r *run) write(ctx context.Context, c *candidate, confirmed []*item) (w written, err error) {
	exam, refit := max(r.Synthetic/examShare, leastExam), r.Synthetic/refitShare
	total := r.Synthetic + exam + refit
	focused := func(relations []string, n int) synth.Options {
		return synth.Options{Only: relations, N: min(n/2, perFocus*len(relations))}
	}
	changed := focused(r.report.Changes.Relations.changed(), total)
	orders := []synth.Options{{N: total - changed.N - total/refusalShare}, changed, focused(disputed(confirmed, c.grades), exam)}
	parts := make([][]dataset.Question, len(orders))
	err = r.each(ctx, "writing questions", len(orders), func(i int) (err error) {
		o := orders[i]
		o.Seed, o.Lexicon, o.Renamed = ^r.Seed-uint64(i), synth.DBpedia(), renamedIn(c.Service)
		if parts[i], err = synth.Questions(ctx, r.graph, o); o.Only != nil && errors.Is(err, synth.ErrNoQuestions) {
			return nil
		}
		return err
	})
	if err != nil {
		return w, err
	}

	met := func(q dataset.Question) bool { return !r.meet(q) }
	scored := slices.DeleteFunc(parts[2], met)
	rest := slices.DeleteFunc(slices.Concat(parts[0], parts[1], synth.Refusals(total/refusalShare, ^r.Seed)), met)
	rand.New(rand.NewPCG(r.Seed, 0)).Shuffle(len(rest), func(i, j int) { rest[i], rest[j] = rest[j], rest[i] })
	exam, refit = (exam-len(scored))*len(rest)/total, refit*len(rest)/total // a small graph may give fewer
	w.refit, w.lessons = rest[exam:][:refit], rest[exam+refit:]
	for _, q := range append(scored, rest[:exam]...) {
		if q, err = c.WithAnswers(ctx, q); err != nil {
			return w, err
		}
		w.exam = append(w.exam, plain(q))
	}
	return w, nil
}

// renamedIn returns what a service's model knows the renamed relations and classes as.
func renamedIn(s *answer.Service) map[string]graph.Relation {
	renamed := map[string]graph.Relation{}
	for _, item := range slices.Concat(s.Catalog.Relations.Items, s.Catalog.Classes.Items) {
		if item.Known != item.IRI {
			renamed[item.IRI] = graph.Relation{IRI: item.Known, Label: item.Label}
		}
	}
	return renamed
}

// meet notes a question, and reports whether it is new to the run.
func (r *run) meet(q dataset.Question) bool {
	text := graph.Fold(q.Text)
	defer func() { r.met[text] = true }()
	return !r.met[text]
}

// changed returns the relations that are new or renamed.
func (d Diff) changed() (iris []string) {
	for _, added := range d.Added {
		iris = append(iris, added.IRI)
	}
	for _, renamed := range d.Renamed {
		iris = append(iris, renamed.To.IRI)
	}
	return iris
}
