package train_test

import (
	"bytes"
	"context"
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"karl/answer"
	"karl/dataset"
	"karl/glove"
	"karl/internal/bert"
	"karl/internal/bert/berttest"
	"karl/kb"
	"karl/models"
	"karl/nl2sparql"
	"karl/query"
	"karl/train"
	"karl/vectorspace"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// facts asks for two relations of each country.
func facts(countries string) (questions []dataset.Question) {
	for country := range strings.FieldsSeq(countries) {
		for _, words := range [][2]string{{"capital", "Name the seat of government of "}, {"currency", "What money is used in "}} {
			questions = append(questions, dataset.Question{
				Text: words[1] + country, Query: must(query.Parse("SELECT ?x { dbr:" + country + " dbo:" + words[0] + " ?x }")),
			})
		}
	}
	return questions
}

// interrupter is a log that ends a training when a line has some words.
type interrupter struct {
	bytes.Buffer
	at   string
	stop func()
}

func (w *interrupter) Write(line []byte) (int, error) {
	if w.stop != nil && bytes.Contains(line, []byte(w.at)) {
		w.stop()
	}
	return w.Buffer.Write(line)
}

func TestTrainingLearnsIsRewardedAndResumesExactly(t *testing.T) {
	sample := must(kb.LoadBytes(t.Context(), models.SampleName, models.Sample, t.TempDir()))
	defer sample.Close()
	vectors := filepath.Join(t.TempDir(), "vectors.txt")
	if err := os.WriteFile(vectors, []byte("capital 1 0 0\ncurrency 0 1 0\nlanguage 0 0 1\nborders -1 0 1\n"), 0o644); err != nil {
		t.Fatal(err)
	}
	options := func(log *interrupter) train.Options {
		dir := t.TempDir()
		return train.Options{
			Graph: sample, Dev: facts("Chad Cuba Nepal Ghana Laos"),
			Questions: [][]dataset.Question{facts("Peru Chile Kenya Japan Italy Spain India Egypt Norway Sweden Poland Austria " +
				"Brazil Canada Angola Iran Iraq Mali Oman Qatar Togo Yemen Zambia Haiti")},
			Synthetic: 24, Worlds: 1, PerWorld: 24, Refusals: 8,
			Encoder: berttest.Load(t, bert.MiniLM), Reward: vectorspace.New(must(glove.Load(t.Context(), vectors, dir, nil))),
			Config: nl2sparql.Config{Width: 48, Heads: 2, Inner: 48, EncoderLayers: 1, DecoderLayers: 1, Fused: true},
			Epochs: 6, Rate: 0.01, Seed: 5, Work: dir, Out: filepath.Join(dir, "model.safetensors"), Log: log,
		}
	}

	log := &interrupter{}
	whole := options(log)
	if err := train.KARL(t.Context(), whole); err != nil {
		t.Fatal(err)
	}
	if reward := must(strconv.ParseFloat(regexp.MustCompile(`mean reward (\S+)`).FindStringSubmatch(log.String())[1], 64)); reward <= 1.01 || reward > 2 {
		t.Errorf("the first mean reward is %v, though the model cannot yet decode the gold queries", reward)
	}
	data := must(os.ReadFile(whole.Out))
	model := must(answer.LoadModel(t.Context(), whole.Out, data, "", bert.Options{Cache: berttest.Cache(t)}))
	defer model.Close()
	s := must(answer.NewService(t.Context(), model, answer.Graphs{Local: sample}))
	if a := must(s.Ask(t.Context(), answer.Request{Question: "Name the seat of government of Finland"})); len(a.Values) != 1 || a.Values[0].Label != "Helsinki" {
		t.Errorf("got %+v after\n%s", a, log)
	}
	if !model.WasTrainedOn("what money is used in PERU?") || model.WasTrainedOn("What money is used in Chad") {
		t.Error("the model does not know its training questions from others")
	}

	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	log = &interrupter{at: "translator: epoch 3", stop: stop}
	broken := options(log)
	if err := train.KARL(ctx, broken); !errors.Is(err, context.Canceled) {
		t.Fatalf("got %v", err)
	}
	if err := train.KARL(t.Context(), broken); err != nil {
		t.Fatal(err)
	}
	if !strings.Contains(log.String(), "translator: resuming") || !bytes.Equal(must(os.ReadFile(broken.Out)), data) {
		t.Errorf("a resumed training gives another model:\n%s", log)
	}
}
