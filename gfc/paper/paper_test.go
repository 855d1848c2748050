package paper

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"karl/dataset"
	"karl/internal/bert"
	"karl/internal/bert/berttest"
	"karl/kb"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// films returns the options to train on a made-up graph, with the questions about its last films as Dev. No question
// has a hop label.
func films(t *testing.T) Options {
	t.Helper()
	const count, directors, held = 60, 30, 30
	var triples, lines strings.Builder
	for n := range count {
		fmt.Fprintf(&triples, "Film %d\tdirected_by\tDirector %d\nFilm %[1]d\tstarring\tActor %[1]d\n", n, n%directors)
		fmt.Fprintf(&lines, "who directed [Film %d]\tDirector %d\nwhat does [Actor %[1]d] act in\tFilm %[1]d\n", n, n%directors)
		fmt.Fprintf(&lines, "which films share a director with [Film %d]\tFilm %d\n", n, (n+directors)%count)
	}
	dir := t.TempDir()
	write := func(name, text string) string {
		check(t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600))
		return filepath.Join(dir, name)
	}
	g := must(kb.Load(t.Context(), []string{write("graph.txt", triples.String())}, dir, kb.Options{}))
	t.Cleanup(func() { g.Close() })
	questions := must(dataset.Load(write("questions.txt", lines.String())))
	return Options{
		Settings: Settings{Width: 32, Epochs: 15, Rate: 0.01, Seed: 1},
		Graph:    g, Questions: questions[:len(questions)-held], Dev: questions[len(questions)-held:],
		Work: dir, Out: filepath.Join(dir, "model.safetensors"), Log: io.Discard,
	}
}

func TestLearnsPathsFromAnswers(t *testing.T) {
	for name, encoder := range map[string]string{"BiGRU": "", "BERT": bert.MiniLM} {
		t.Run(name, func(t *testing.T) {
			o := films(t)
			o.Encoder, o.BERT.Cache = encoder, berttest.Cache(t)
			check(t, Train(t.Context(), o))
			m := must(Open(t.Context(), o.Out, "", o.BERT))
			defer m.Close()
			outcomes := must(m.Evaluate(t.Context(), o.Graph, o.Dev))
			if s := Summarise(outcomes); s.HitsAt1 != 1 || s.MacroF1 != 1 {
				t.Errorf("got %+v", s)
			}
			if last := outcomes[len(outcomes)-1]; !slices.Equal(last.Path, []string{"directed by", "^directed by"}) || last.Best[0] != "Film 29" {
				t.Errorf("got %+v", last)
			}
		})
	}
}

// interrupter ends a context when a line of the log has its text.
type interrupter struct {
	text string
	stop func()
}

func (i interrupter) Write(line []byte) (int, error) {
	if bytes.Contains(line, []byte(i.text)) {
		i.stop()
	}
	return len(line), nil
}

func TestResumingGivesTheSameModel(t *testing.T) {
	o := films(t)
	o.Epochs = 3
	check(t, Train(t.Context(), o))
	want := must(os.ReadFile(o.Out))

	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	o.Out, o.Log = o.Out+"2", interrupter{"epoch 2", stop}
	if err := Train(ctx, o); !errors.Is(err, context.Canceled) || IsModel(o.Out) {
		t.Fatalf("the interrupted training gave %v", err)
	}
	var log strings.Builder
	o.Log = &log
	check(t, Train(t.Context(), o))
	if !strings.Contains(log.String(), "resuming") || !bytes.Equal(must(os.ReadFile(o.Out)), want) {
		t.Errorf("the model differs, or was trained afresh:\n%s", &log)
	}
}

func TestRefusals(t *testing.T) {
	o := films(t)
	o.Epochs = 1
	for want, question := range map[string]dataset.Question{
		"no topic entity": {Text: "who"},
		"none of the 1":   {Text: "Nobody", Topic: "Nobody"},
		"no question has": {Text: "Film 1", Topic: "Film 1"},
	} {
		bad := o
		bad.Questions = []dataset.Question{question}
		if err := Train(t.Context(), bad); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("want %q, got %v", want, err)
		}
	}

	check(t, Train(t.Context(), o))
	data := must(os.ReadFile(o.Out))
	for want, damaged := range map[string][]byte{
		"cut short":    data[:len(data)/2],
		"checksum":     append(slices.Clone(data[:len(data)-1]), ^data[len(data)-1]),
		"has format 9": bytes.Replace(data, []byte(formatEntry+`":"1`), []byte(formatEntry+`":"9`), 1),
	} {
		check(t, os.WriteFile(o.Out, damaged, 0o600))
		if _, err := Open(t.Context(), o.Out, "", o.BERT); err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), o.Out) {
			t.Errorf("want %q, got %v", want, err)
		}
	}
}
