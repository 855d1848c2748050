// Experiment measures recalibration on the DBpedia slice and on MetaQA, and fails when a floor is missed.
// docs/calibration.md describes the experiments.
package main

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/alecthomas/kong"

	"karl/answer"
	"karl/calibrate"
	"karl/dataset"
	"karl/internal/bert"
	"karl/kb"
	"karl/models"
	"karl/train"
)

type experiments struct {
	Data  string   `required:"" help:"The folder of the public data sets."`
	Cache string   `required:"" help:"karl's cache folder, which keeps the encoder and the indexes."`
	Only  []string `enum:"renamed,opaque,corrections,metaqa" default:"renamed,opaque,corrections,metaqa" help:"The experiments to run."`
	Seed  uint64   `default:"1" help:"Of each recalibration."`

	work    string
	shipped *answer.Model
	slice   *kb.KB
	before  *calibrate.Snapshot // of the slice
	dev     []dataset.Question
	earlier []answer.Outcome // of dev, with the shipped model on the slice
	missed  bool             // a floor
}

func main() {
	e := &experiments{}
	kong.Parse(e).FatalIfErrorf(e.runAll(context.Background()))
}

func (e *experiments) runAll(ctx context.Context) (err error) {
	e.work = filepath.Join(e.Cache, "calibration")
	if e.shipped, err = answer.LoadModel(ctx, "shipped", models.KARL, "", bert.Options{Cache: filepath.Join(e.Cache, "encoders")}); err != nil {
		return err
	}
	fmt.Printf("Model %s. Scores on the slice cannot be compared with scores on the whole of DBpedia.\n", e.shipped.Version)
	if !slices.Equal(e.Only, []string{"metaqa"}) {
		if err := e.openSlice(ctx); err != nil {
			return err
		}
	}
	all := map[string]func(context.Context) error{"renamed": e.renamed, "opaque": e.opaque, "corrections": e.corrections, "metaqa": e.metaQA}
	for _, name := range e.Only {
		fmt.Printf("\n%s\n", name)
		if err := all[name](ctx); err != nil {
			return err
		}
	}
	if e.missed {
		return errors.New("a floor was missed")
	}
	return nil
}

func (e *experiments) openSlice(ctx context.Context) (err error) {
	if e.slice, err = kb.Load(ctx, []string{filepath.Join(e.Data, "dbpedia", "graph")}, e.work, kb.Options{}); err != nil {
		return err
	}
	if e.before, err = calibrate.TakeSnapshot(ctx, e.slice); err != nil {
		return err
	}
	if e.dev, err = e.load("dbpedia/answerable/%s.dev.json", "lcquad", "qald9", "simple", "everyday"); err != nil {
		return err
	}
	e.earlier, err = evaluate(ctx, e.shipped, e.slice, e.dev)
	fmt.Printf("Macro F1 of the %d dev questions on the slice: %.3f\n", len(e.dev), macroF1(e.earlier))
	return err
}

// load reads the question files whose names a pattern gives.
func (e *experiments) load(pattern string, names ...string) (all []dataset.Question, err error) {
	for _, name := range names {
		questions, err := dataset.Load(filepath.Join(e.Data, fmt.Sprintf(pattern, name)))
		if err != nil {
			return nil, err
		}
		all = append(all, questions...)
	}
	return all, nil
}

// calibrate returns the model that is live after a run.
func (e *experiments) calibrate(ctx context.Context, k *kb.KB, before *calibrate.Snapshot, feedback []calibrate.Feedback) (*answer.Model, error) {
	result, err := calibrate.Run(ctx, calibrate.Input{
		Model: e.shipped, Graphs: answer.Graphs{Local: k}, Before: before, Feedback: feedback, Work: filepath.Join(e.work, "run"), Seed: e.Seed,
	})
	if err != nil {
		return nil, err
	}
	r := result.Report
	fmt.Printf("  %d renames found. %s\n", len(r.Changes.Relations.Renamed), r.Verdict)
	for _, s := range r.Scores {
		fmt.Printf("  gate, %d %s questions: %.3f before, %.3f after\n", s.Questions, s.Set, s.Before, s.After)
	}
	if e.atMost("minutes for the run", r.Seconds/60, 20, 5); !r.Promote {
		return e.shipped, nil
	}
	return e.shipped.Reload(result.Model)
}

func evaluate(ctx context.Context, model *answer.Model, k *kb.KB, questions []dataset.Question) ([]answer.Outcome, error) {
	s, err := answer.NewService(ctx, model, answer.Graphs{Local: k})
	if err != nil {
		return nil, err
	}
	defer s.Close()
	outcomes := make([]answer.Outcome, len(questions))
	return outcomes, train.Each(ctx, len(questions), func(i int) (err error) {
		outcomes[i], err = s.Evaluate(ctx, questions[i], "")
		return err
	})
}

func macroF1(outcomes []answer.Outcome) float64 { return answer.Summarise(outcomes).MacroF1 }

func (e *experiments) atLeast(what string, figure, floor, target float64) {
	e.row(what, figure, floor, target, figure >= floor, figure >= target)
}

func (e *experiments) atMost(what string, figure, floor, target float64) {
	e.row(what, figure, floor, target, figure <= floor, figure <= target)
}

func (e *experiments) row(what string, figure, floor, target float64, onFloor, onTarget bool) {
	verdict := "target met"
	if !onFloor {
		verdict, e.missed = "FLOOR MISSED", true
	} else if !onTarget {
		verdict = "floor met"
	}
	fmt.Printf("  %-52s %6.3f  (floor %g, target %g: %s)\n", what, figure, floor, target, verdict)
}
