package answer_test

import (
	"encoding/json"
	"flag"
	"math"
	"os"
	"slices"
	"testing"

	"karl/answer"
	"karl/dataset"
	"karl/synth"
)

var update = flag.Bool("update", false, "rewrite testdata/accuracy.json")

func evaluate(t *testing.T, s *answer.Service, questions []dataset.Question) answer.Report {
	return evaluateWith(t, s, "", questions)
}

func evaluateWith(t *testing.T, s *answer.Service, reasoner answer.Source, questions []dataset.Question) answer.Report {
	var outcomes []answer.Outcome
	for _, q := range questions {
		outcomes = append(outcomes, must(s.Evaluate(t.Context(), must(s.WithAnswers(t.Context(), q)), reasoner)))
	}
	return answer.Summarise(outcomes)
}

// The golden file has the Macro F1 of seeded questions that training did not see. Run with -update after a retraining.
func TestAccuracyIsAsRecorded(t *testing.T) {
	const seed, path, tolerance = 424242, "testdata/accuracy.json", 0.03
	world, graph := synth.Invent(seed), sample(t)
	invented, s := index(t, "world.nt", world.NTriples), serve(t, answer.Graphs{Local: graph})
	got := map[string]float64{
		"sample":   evaluate(t, s, must(synth.Questions(t.Context(), graph, synth.Options{N: 150, Seed: seed, Lexicon: synth.DBpedia()}))).MacroF1,
		"refusals": evaluate(t, s, synth.Refusals(50, seed)).MacroF1,
		"made-up graph": evaluate(t, serve(t, answer.Graphs{Local: invented}),
			must(synth.Questions(t.Context(), invented, synth.Options{N: 100, Seed: seed, Lexicon: world.Lexicon}))).MacroF1,
	}
	if *update {
		for name, f1 := range got {
			got[name] = math.Round(f1*1000) / 1000
		}
		if err := os.WriteFile(path, append(must(json.MarshalIndent(got, "", "  ")), '\n'), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	var want map[string]float64
	if err := json.Unmarshal(must(os.ReadFile(path)), &want); err != nil {
		t.Fatal(err)
	}
	for name, f1 := range got {
		if math.Abs(f1-want[name]) > tolerance {
			t.Errorf("%s: Macro F1 is %.3f, and %.3f is recorded", name, f1, want[name])
		}
	}
}

func TestFloorsOnTheDBpediaSlice(t *testing.T) {
	s := serve(t, answer.Graphs{Local: indexShared(t, "dbpedia/graph")})
	dev := func(set string) []dataset.Question {
		return must(dataset.Load(sharedData(t, "dbpedia/answerable/"+set+".dev.json")))
	}
	t.Run("GFC alone", func(t *testing.T) {
		t.Parallel()
		if f1 := evaluateWith(t, s, answer.GFC, dev("simple")).MacroF1; f1 < 0.70 {
			t.Errorf("simple: Macro F1 is %.3f", f1)
		}
		for _, kind := range []string{"two-hop", "three-hop"} {
			chains := slices.DeleteFunc(dev("everyday"), func(q dataset.Question) bool { return q.Kind != kind })
			if hits := evaluateWith(t, s, answer.GFC, chains).HitsAt1; hits < 0.45 {
				t.Errorf("%s: Hits@1 is %.3f", kind, hits)
			}
		}
	})
	for set, floors := range map[string]struct {
		overall float64
		kinds   map[string]float64 // "" stands for any other kind
	}{
		"lcquad":       {overall: 0.62},
		"qald9":        {overall: 0.50},
		"simple":       {overall: 0.80},
		"everyday":     {0.65, map[string]float64{"": 0.40}},
		"unanswerable": {0, map[string]float64{"absent-fact": 0.65, "off-topic": 0.85}},
	} {
		t.Run(set, func(t *testing.T) {
			t.Parallel()
			questions := dev(set)
			report := evaluate(t, s, questions)
			if alone := evaluateWith(t, s, answer.KARL, questions).MacroF1; report.MacroF1 < alone {
				t.Errorf("Macro F1 is %.3f with GFC, and %.3f without", report.MacroF1, alone)
			}
			if report.MacroF1 < floors.overall {
				t.Errorf("Macro F1 is %.3f, below %v", report.MacroF1, floors.overall)
			}
			for kind, f1 := range report.Kinds {
				if floor := max(floors.kinds[kind], floors.kinds[""]); f1 < floor {
					t.Errorf("%s: Macro F1 is %.3f, below %v", kind, f1, floor)
				}
			}
		})
	}
}

func TestFloorsOnGraphsThatTheModelHasNotSeen(t *testing.T) {
	company := serve(t, answer.Graphs{Local: indexShared(t, "company/graph.ttl")})
	if f1 := evaluate(t, company, must(dataset.Load(sharedData(t, "company/questions.json")))).MacroF1; f1 < 0.20 {
		t.Errorf("company: Macro F1 is %.3f", f1)
	}
	films := serve(t, answer.Graphs{Local: indexShared(t, "metaqa/kb.txt")})
	for hops, floor := range map[string]float64{"1-hop": 0.70, "2-hop": 0.40} {
		all, some := must(dataset.Load(sharedData(t, "metaqa/"+hops+"/qa_dev.txt"))), []dataset.Question(nil)
		for i := 0; i < len(all); i += len(all) / 100 {
			some = append(some, all[i])
		}
		if hits := evaluate(t, films, some).HitsAt1; hits < floor {
			t.Errorf("MetaQA %s: Hits@1 is %.3f, below %v", hops, hits, floor)
		}
	}
}

func TestCalibrate(t *testing.T) {
	got := answer.Calibrate([]answer.Guess{{Confidence: 0.95, F1: 1}, {Confidence: 0.25, F1: 0.5}, {Confidence: 0.95}, {Confidence: 0.25}})
	if math.Abs(got.Error-0.35) > 1e-9 || got.ConfidentHalf != 0.5 {
		t.Errorf("got %+v", got)
	}
}
