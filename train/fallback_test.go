package train_test

import (
	"bytes"
	"os"
	"path/filepath"
	"testing"

	"karl/answer"
	"karl/dataset"
	"karl/internal/bert"
	"karl/internal/bert/berttest"
	"karl/kb"
	"karl/models"
	"karl/query"
	"karl/train"
)

func TestANewGFCLearnsAPathThatNoLabelSuggests(t *testing.T) {
	sample := must(kb.LoadBytes(t.Context(), models.SampleName, models.Sample, t.TempDir()))
	defer sample.Close()
	var questions []dataset.Question
	for _, city := range []string{"Lyon", "Osaka", "Mumbai", "Hamburg", "Shanghai", "Milan", "Istanbul", "Toronto", "Sydney", "Lagos"} {
		questions = append(questions, dataset.Question{
			Text: "Where do the laws of " + city + " come from?", Query: must(query.Parse("SELECT ?x { dbr:" + city + " dbo:country ?c . ?c dbo:capital ?x }")),
		})
	}
	from := must(answer.LoadModel(t.Context(), "shipped", models.KARL, "", bert.Options{Cache: berttest.Cache(t)}))
	defer from.Close()
	var log bytes.Buffer
	dir := t.TempDir()
	o := train.Options{
		Graph: sample, Questions: [][]dataset.Question{questions}, From: from, Encoder: from.BERT, Epochs: 25, Rate: 0.002, Seed: 3,
		Work: dir, Out: filepath.Join(dir, "model.safetensors"), Log: &log,
	}
	if err := train.Fallback(t.Context(), o, true); err != nil {
		t.Fatal(err)
	}
	model := must(from.Reload(must(os.ReadFile(o.Out))))
	defer model.Free()
	s := must(answer.NewService(t.Context(), model, answer.Graphs{Local: sample}))
	defer s.Close()
	a := must(s.Ask(t.Context(), answer.Request{Question: "Where do the laws of Mombasa come from?", Reasoner: answer.GFC}))
	if len(a.Values) != 1 || a.Values[0].Label != "Nairobi" {
		t.Errorf("got %+v after\n%s", a, &log)
	}
}
