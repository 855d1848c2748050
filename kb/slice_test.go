package kb

import (
	"os"
	"path/filepath"
	"slices"
	"sync"
	"testing"

	"karl/dataset"
	"karl/graph"
	"karl/query"
)

const sliceDir = "../../shared/data/dbpedia"

var sliceKB struct {
	sync.Mutex
	*KB
}

// slice returns the DBpedia slice, whose index is kept between runs.
func slice(t testing.TB) *KB {
	t.Helper()
	if _, err := os.Stat(sliceDir); err != nil {
		t.Skip("needs the DBpedia slice in ../shared")
	}
	sliceKB.Lock()
	defer sliceKB.Unlock()
	if sliceKB.KB == nil {
		cache, err := os.UserCacheDir()
		check(t, err)
		sliceKB.KB, err = Load(t.Context(), []string{sliceDir + "/graph"}, filepath.Join(cache, "karl", "test"), Options{})
		check(t, err)
	}
	return sliceKB.KB
}

// goldQuestions returns the questions that have answers, by file.
func goldQuestions(t testing.TB) map[string][]dataset.Question {
	t.Helper()
	paths, err := filepath.Glob(sliceDir + "/answerable/*.json")
	check(t, err)
	files := map[string][]dataset.Question{}
	for _, path := range paths {
		questions, err := dataset.Load(path)
		check(t, err)
		files[filepath.Base(path)] = slices.DeleteFunc(questions, func(q dataset.Question) bool { return q.SPARQL == "" })
	}
	return files
}

func sameAnswers(got, want []query.Term) bool {
	return dataset.Score(dataset.Question{Answers: want, HasAnswers: true}, dataset.Reply{Answers: got}).Answers.F1() == 1
}

// isAnotherChoice reports whether the stored answers are as right as karl's, because SPARQL leaves the choice open:
// they are as many, and they are a result of the query once its ties are broken in their favour.
func isAnotherChoice(t *testing.T, k *KB, q dataset.Question, got []query.Term) bool {
	if len(got) != len(q.Answers) || q.Query.Limit == 0 {
		return false
	}
	s := k.newSearch(t.Context())
	s.steps = maxSteps
	where, variables, err := s.compile(q.Query.Where)
	check(t, err)
	order := query.Order{By: query.Operand{Term: query.IRI("urn:no-order")}}
	if q.Query.Order != nil {
		order = *q.Query.Order
	}
	keys := func(answers []query.Term) (keys []value) {
		for group := range groupsOf(s.pairs(where, variables.slot(q.Query.Target), variables.slot(order.By.Term))) {
			if slices.Contains(answers, s.view(group[0].value())) {
				keys = append(keys, s.key(group, &order))
			}
		}
		slices.SortFunc(keys, value.order)
		return keys
	}
	return slices.Equal(keys(got), keys(q.Answers))
}

func TestGoldQueries(t *testing.T) {
	k := slice(t)
	for file, questions := range goldQuestions(t) {
		same, open := 0, 0
		for _, q := range questions {
			if q.Query == nil {
				continue
			}
			result, err := k.Run(t.Context(), q.Query)
			if err != nil {
				t.Logf("%s %s: %v", file, q.ID, err)
				continue
			}
			switch got := termsOf(result); {
			case sameAnswers(got, q.Answers):
				same++
			case isAnotherChoice(t, k, q, got):
				open++
			default:
				t.Errorf("%s %s: got %v, want %v\n%s", file, q.ID, got, q.Answers, q.Query)
			}
		}
		t.Logf("%s: of %d, %d as stored and %d with a tie broken otherwise", file, len(questions), same, open)
		if 100*same < 95*len(questions) {
			t.Errorf("%s: only %d of %d give the stored answers", file, same, len(questions))
		}
	}
}

func TestSliceLookup(t *testing.T) {
	k := slice(t)
	for text, want := range map[string]string{
		"Kubrick": "Stanley_Kubrick", "Jimmie Fisher": "Jimmie_Lou_Fisher", "Yale": "Yale_University",
		"Kilimanjaro": "Mount_Kilimanjaro", "pulp ficton": "Pulp_Fiction", "nueromancer": "Neuromancer",
		"nicky richards": "Nicki_Richards", "untied staets": "United_States", "newyork city": "New_York_City",
		"Barack Hussein Obama": "Barack_Obama", "masachusets": "Massachusetts", "Paris": "Paris",
	} {
		found := lookup(t, k, text, true)
		if !slices.ContainsFunc(found, func(e graph.Entity) bool { return e.Term == query.IRI(query.DBR+want) }) {
			t.Errorf("%q gives %v, without %s", text, describe(found), want)
		}
	}
}
