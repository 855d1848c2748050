// Command evalgfc trains GFC on MetaQA and PathQuestion with a karl binary, prints its test scores, and fails when one
// misses its floor.
//
//	evalgfc KARL DATA WORK
package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"time"
)

// The floors on speed.
const (
	maxTraining = 30 * time.Minute
	minSpeed    = 1_000 // questions a second
)

// experiment is one model to train, with the files to score it on.
type experiment struct {
	name, graph string
	train       []string // the arguments besides the graph and the folders
	tests       []test
	timed       bool // the floors on speed apply
}

type test struct {
	name, file string
	floor      float64 // of Hits@1, in percent
}

func main() {
	log.SetFlags(0)
	if len(os.Args) != 4 {
		log.Fatal("usage: evalgfc KARL DATA WORK")
	}
	karl, work := os.Args[1], os.Args[3]
	experiments, err := prepare(os.Args[2], work)
	if err != nil {
		log.Fatal(err)
	}
	var missed []error
	for _, e := range experiments {
		missed = append(missed, e.run(context.Background(), karl, work))
	}
	if err := errors.Join(missed...); err != nil {
		log.Fatal(err)
	}
}

// prepare writes the halved graph and the splits into work.
func prepare(data, work string) ([]experiment, error) {
	metaQA := experiment{name: "metaqa", graph: filepath.Join(data, "metaqa", "kb.txt"), timed: true}
	half := experiment{name: "metaqa-half", graph: filepath.Join(work, "half-kb.txt")}
	for i, floor := range []float64{96.8, 99.5, 99.0} {
		hops := fmt.Sprint(i+1, "-hop")
		file := func(part string) string { return filepath.Join(data, "metaqa", hops, "qa_"+part+".txt") }
		metaQA.train = slices.Concat([]string{"--dev", file("dev")}, metaQA.train, []string{file("train")})
		metaQA.tests, half.tests = append(metaQA.tests, test{hops, file("test"), floor}), append(half.tests, test{hops, file("test"), 0})
	}
	half.train = metaQA.train
	experiments := []experiment{metaQA, half}
	err := deal(metaQA.graph, work, wholeLine, []string{"half-kb.txt"}, 5)

	for _, split := range []struct {
		name  string
		key   func(string) string
		floor float64
	}{{"pathquestion", wholeLine, 90}, {"pathquestion-new-paths", topicAndRelations, 0}} {
		from, dir := filepath.Join(data, "pathquestion"), filepath.Join(work, split.name)
		parts := []string{"train.txt", "dev.txt", "test.txt"}
		err = errors.Join(err, deal(filepath.Join(from, "PQ-3H.txt"), dir, split.key, parts, 8, 1, 1))
		experiments = append(experiments, experiment{
			name: split.name, graph: filepath.Join(from, "3H-kb.txt"),
			train: []string{filepath.Join(dir, parts[0]), "--dev", filepath.Join(dir, parts[1]), "--epochs", "12"},
			tests: []test{{"3H", filepath.Join(dir, parts[2]), split.floor}},
		})
	}
	return experiments, err
}

func (e experiment) run(ctx context.Context, karl, work string) error {
	model := filepath.Join(work, e.name+".safetensors")
	call := func(args ...string) ([]byte, error) {
		cmd := exec.CommandContext(ctx, karl, append(args, "--graph", e.graph, "--data-dir", work)...)
		cmd.Stderr = os.Stderr
		return cmd.Output()
	}
	began := time.Now()
	if _, err := call(slices.Concat([]string{"train", "gfc", "--out", model}, e.train)...); err != nil {
		return fmt.Errorf("training %s: %w", e.name, err)
	}
	var missed []error
	took := time.Since(began).Round(time.Second)
	fmt.Printf("%-23s trained in %s\n", e.name, took)
	if e.timed && took > maxTraining {
		missed = append(missed, fmt.Errorf("%s: training took more than %s", e.name, maxTraining))
	}
	for _, t := range e.tests {
		out, err := call("eval", "--reasoner", "gfc", "--model", model, "--json", t.file)
		var got struct {
			Questions int     `json:"questions"`
			Hits      float64 `json:"hits_at_1"`
			F1        float64 `json:"macro_f1"`
			Speed     float64 `json:"questions_per_second"`
		}
		if err == nil {
			err = json.Unmarshal(out, &got)
		}
		if err != nil {
			return fmt.Errorf("scoring %s: %w", e.name, err)
		}
		fmt.Printf("%-23s %-5s  %5d questions  Hits@1 %6.2f  F1 %6.2f  %5.0f questions/s\n",
			e.name, t.name, got.Questions, 100*got.Hits, 100*got.F1, got.Speed)
		if 100*got.Hits < t.floor {
			missed = append(missed, fmt.Errorf("%s %s: Hits@1 is below %.1f", e.name, t.name, t.floor))
		}
		if e.timed && got.Speed < minSpeed {
			missed = append(missed, fmt.Errorf("%s %s: fewer than %d questions a second", e.name, t.name, minSpeed))
		}
	}
	return errors.Join(missed...)
}
