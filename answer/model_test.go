package answer_test

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"strings"
	"testing"

	"karl/answer"
	"karl/gfc"
	"karl/internal/bert"
	"karl/internal/bert/berttest"
	"karl/internal/nn"
	"karl/models"
)

func TestUnusableModelsAreNamed(t *testing.T) {
	flipped := bytes.Clone(models.KARL)
	flipped[len(flipped)/2] ^= 1
	newer := must(nn.Decode(models.KARL))
	newer.Put("format", 99)
	for want, data := range map[string][]byte{
		"checksum": flipped, "cut short": models.KARL[:len(models.KARL)/2], "not a safetensors": []byte("<html>a web page</html>"),
		"not a karl model": nn.NewFile().Encode(), "format 99": newer.Encode(),
	} {
		_, err := answer.LoadModel(t.Context(), "mine.safetensors", data, "", bert.Options{Cache: berttest.Cache(t)})
		if got := fmt.Sprint(err); !strings.Contains(got, "mine.safetensors") || !strings.Contains(got, want) {
			t.Errorf("got %q, want the file's name and %q", got, want)
		}
	}
}

// The file is a tiny model that a karl of format 1 trained on capitals and currencies. It must never be rewritten.
func TestAModelOfFormat1AnswersAndTakesAGFC(t *testing.T) {
	const path = "testdata/format1.safetensors"
	model := must(answer.LoadModel(t.Context(), path, must(os.ReadFile(path)), "", bert.Options{Cache: berttest.Cache(t)}))
	defer model.Close()
	graphs, cases := answer.Graphs{Local: sample(t)}, map[string]string{"Name the seat of government of Finland": "Helsinki"}
	s := must(answer.NewService(t.Context(), model, graphs))
	defer s.Close()
	wantAnswers(t, s, cases)
	if _, err := s.Ask(t.Context(), answer.Request{Question: "Who directed Jaws?", Reasoner: answer.GFC}); !errors.Is(err, answer.ErrNoFallback) {
		t.Errorf("GFC alone: got %v", err)
	}

	if err := model.AddGFC(gfc.Config{Width: 12, Heads: 2, Inner: 12, Layers: 1}, 1); err != nil {
		t.Fatal(err)
	}
	upgraded := must(model.Reload(must(model.Encode(s.Catalog))))
	defer upgraded.Free()
	if upgraded.GFC == nil || !upgraded.WasTrainedOn("What money is used in Peru") {
		t.Errorf("got the header %+v", upgraded.Header)
	}
	again := must(answer.NewService(t.Context(), upgraded, graphs))
	defer again.Close()
	wantAnswers(t, again, cases)
}
