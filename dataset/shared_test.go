package dataset_test

import (
	"encoding/json"
	"io"
	"math"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"

	"karl/dataset"
	"karl/query"
)

// shared returns a path in ../shared, beside the repository, and skips the test without it.
func shared(t *testing.T, name string) string {
	t.Helper()
	path := filepath.Join("..", "..", "shared", name)
	if _, err := os.Stat(path); err != nil {
		t.Skip("needs ../shared/" + name)
	}
	return path
}

func TestPublishedFilesScoreOneAgainstThemselves(t *testing.T) {
	for name, want := range map[string]struct{ questions, answers, leastQueries int }{
		"dbpedia/answerable/everyday.dev.json":               {216, 216, 216},
		"dbpedia/answerable/unanswerable.dev.json":           {60, 60, 0},
		"dbpedia/questions/qald9.dev.json":                   {100, 0, 98},
		"dbpedia/as-published/qald-9-test-multilingual.json": {150, 150, 130},
		"dbpedia/as-published/train-data.json":               {4000, 0, 4000},
		"dbpedia/as-published/movies_300.zip":                {4206, 0, 4206},
		"metaqa/1-hop/qa_dev.txt":                            {9992, 9992, 0},
	} {
		t.Run(name, func(t *testing.T) {
			var tally dataset.Tally
			for _, q := range load(t, shared(t, "data/"+name)) {
				tally.Add(dataset.Score(q, dataset.Reply{Answers: q.Answers, Query: q.Query}))
			}
			s := tally.Summary()
			t.Logf("%d questions, %d gold queries read", s.Questions, s.WithQueries)
			if s.Questions != want.questions || s.WithAnswers != want.answers || s.WithQueries < want.leastQueries ||
				s.WithAnswers > 0 && s.MacroF1*s.MacroF1QALD*s.MicroF1*s.HitsAt1 != 1 ||
				s.WithQueries > 0 && s.C2KB*s.P2KB*s.RE2KB != 1 {
				t.Errorf("got %+v", s)
			}
		})
	}
}

func TestPublishedTemplates(t *testing.T) {
	templates, err := dataset.LoadTemplates(shared(t, "data/dbpedia/as-published/dbnqa-templates.csv"))
	if err != nil || len(templates) != 3313 { // one of its 3,314 rows is empty
		t.Errorf("got %d templates, %v", len(templates), err)
	}
}

// spoil returns the gold answers with one of several faults, or respelled.
func spoil(random *rand.Rand, gold []query.Term) []query.Term {
	answers := slices.Clone(gold)
	switch random.IntN(6) {
	case 0:
		return nil
	case 1:
		return append(answers, query.IRI("http://example.org/wrong"), integer("1"), double("1.0"))
	case 2:
		return answers[:(len(answers)+1)/2]
	}
	for i, answer := range answers {
		if n, err := strconv.ParseFloat(answer.Value, 64); err == nil {
			n *= 1 + []float64{0, 1e-6, 1e-4}[random.IntN(3)]
			datatype := []string{"", query.XSD + "double", query.XSD + "decimal"}[random.IntN(3)]
			answers[i] = query.Literal(strconv.FormatFloat(n, 'f', -1, 64), datatype)
		}
	}
	return answers
}

func TestAgreesWithGerbilClient(t *testing.T) {
	client := shared(t, "tools/gerbil-client")
	for _, name := range []string{"answerable/everyday.dev.json", "answerable/unanswerable.dev.json", "answerable/qald9.dev.json"} {
		path := shared(t, "data/dbpedia/"+name)
		random := rand.New(rand.NewPCG(1, 2))
		replies := load(t, path)
		var tally dataset.Tally
		for i, q := range replies {
			replies[i].Answers = spoil(random, q.Answers)
			tally.Add(dataset.Score(q, dataset.Reply{Answers: replies[i].Answers}))
		}
		var asked atomic.Int64
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			reply := replies[asked.Add(1)-1]
			if body, _ := io.ReadAll(r.Body); !strings.Contains(string(body), reply.Text) {
				t.Errorf("asked %q, want %q", body, reply.Text)
			}
			if err := dataset.WriteQALD(w, []dataset.Question{reply}); err != nil {
				t.Error(err)
			}
		}))
		out, err := exec.CommandContext(t.Context(), "python3", client, server.URL, path).CombinedOutput()
		server.Close()
		var theirs dataset.Summary
		if err != nil || json.Unmarshal(out, &theirs) != nil {
			t.Fatalf("%v: %s", err, out)
		}
		ours := tally.Summary()
		off := max(math.Abs(ours.MacroF1-theirs.MacroF1), math.Abs(ours.MacroF1QALD-theirs.MacroF1QALD), math.Abs(ours.Answered-theirs.Answered))
		if ours.Questions != theirs.Questions || off > 0.00051 || ours.MacroF1 == 1 { // it prints three decimals
			t.Errorf("%s: ours %+v, theirs %s", name, ours, out)
		}
	}
}
