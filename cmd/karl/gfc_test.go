package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestTrainGFCAndScoreIt(t *testing.T) {
	dir := t.TempDir()
	t.Setenv("KARL_DATA_DIR", dir)
	graph, questions, model := filepath.Join(dir, "kb.txt"), filepath.Join(dir, "qa.txt"), filepath.Join(dir, "gfc.safetensors")
	for path, text := range map[string]string{
		graph:     "ann\tspouse\tbo\r\nann\tchildren\tcy\r\nbo\tborn_in\tulm\r\ncy\tborn_in\tely\r\n",
		questions: "where was ann 's husband born ?\tulm(ulm/)\tann#spouse#bo#born_in#ulm#<end>#ulm\r\nwho is the son of [ann]\tcy\r\n",
	} {
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	karl(t, exitUsage, "train", "gfc", "--graph", graph, "--out", model, "--width", "7", questions)
	karl(t, exitFailure, "train", "gfc", "--graph", graph, "--out", model, "--hops", "1", questions)
	karl(t, 0, "train", "gfc", "--graph", graph, "--out", model, "--epochs", "40", questions)

	report := filepath.Join(dir, "report.jsonl")
	if got := karl(t, 0, "eval", "--reasoner", "gfc", "--graph", graph, "--model", model, "--json", "--report", report, questions); !strings.Contains(got, `"hits_at_1":1,`) {
		t.Errorf("got %s", got)
	}
	if lines := string(must(os.ReadFile(report))); !strings.Contains(lines, `"path":["spouse","born in"]`) {
		t.Errorf("got the report %s", lines)
	}
	if err := os.WriteFile(questions, []byte("who is the son of [ann]\tcy\nwho is the son of [di]\ted\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	karl(t, 0, "eval", "--graph", graph, "--model", model, "--report", report, questions)
	if lines := string(must(os.ReadFile(report))); strings.Count(lines, "topic_not_in_graph") != 1 {
		t.Errorf("got the report %s", lines)
	}
	karl(t, exitFailure, "eval", "--reasoner", "karl", "--graph", graph, "--model", model, questions)
	karl(t, exitFailure, "eval", "--reasoner", "gfc", "--model", model, questions)
}
