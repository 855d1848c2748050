package main

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"maps"
	"os"
	"slices"
	"text/tabwriter"

	"github.com/google/renameio/v2"
	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"

	"karl/answer"
	"karl/dataset"
	"karl/gfc/paper"
)

type evalCmd struct {
	Questions string `arg:"" help:"A question file: QALD, LC-QuAD, NSpM, MetaQA or PathQuestion."`
	JSON      bool   `help:"Print one JSON object."`
	Report    string `placeholder:"FILE" help:"Write a line of JSON for each question, with the stage at which it failed."`
	Reasoner  string `default:"auto" enum:"auto,karl,gfc" help:"The reasoner to answer with: ${enum}."`
	sourceFlags
}

// evalReport is what karl eval prints.
type evalReport struct {
	answer.Report
	RoundTrips int64  `json:"p50_round_trips,omitempty"` // to the endpoint, for one question
	Model      string `json:"model"`
	Caveat     string `json:"caveat"`
}

var reasoners = map[string]answer.Source{"karl": answer.KARL, "gfc": answer.GFC}

const caveat = "Scores hold for this graph only: those on a slice of DBpedia cannot be compared with those on the whole."

func (c evalCmd) Run(ctx context.Context, out io.Writer) error {
	questions, err := dataset.Load(c.Questions)
	if err != nil {
		return err
	}
	if paper.IsModel(c.Model) {
		return c.runPaper(ctx, questions, out)
	}
	s, err := c.open(ctx)
	if err != nil {
		return err
	}
	bar := progressbar.NewOptions(len(questions), progressbar.OptionSetWriter(os.Stderr), progressbar.OptionShowCount(),
		progressbar.OptionClearOnFinish(), progressbar.OptionSetVisibility(term.IsTerminal(int(os.Stderr.Fd()))))
	outcomes, trips := make([]answer.Outcome, len(questions)), make([]int64, len(questions))
	for i, question := range questions {
		before := s.roundTrips()
		if outcomes[i], err = s.Evaluate(ctx, question, reasoners[c.Reasoner]); err != nil {
			return fmt.Errorf("question %d, %q: %w", i+1, question.Text, err)
		}
		trips[i] = s.roundTrips() - before
		_ = bar.Add(1) // a bar that cannot be drawn is no reason to stop
	}
	if err := writeOutcomes(c.Report, outcomes); err != nil {
		return err
	}

	slices.Sort(trips)
	report := evalReport{answer.Summarise(outcomes), trips[len(trips)/2], s.Model.Version, caveat}
	if report.Trained > 0 {
		fmt.Fprintf(os.Stderr, "warning: %d of the %d questions were in the model's training data\n", report.Trained, len(questions))
	}
	if c.JSON {
		return printJSON(out, report)
	}
	return report.print(out)
}

// writeOutcomes writes a line of JSON for each outcome, unless path is empty.
func writeOutcomes[T any](path string, outcomes []T) error {
	if path == "" {
		return nil
	}
	var lines bytes.Buffer
	for _, outcome := range outcomes {
		if err := printJSON(&lines, outcome); err != nil {
			return err
		}
	}
	return renameio.WriteFile(path, lines.Bytes(), 0o644)
}

func (s sources) roundTrips() int64 {
	if s.endpoint == nil {
		return 0
	}
	return s.endpoint.RoundTrips()
}

func printScores(w io.Writer, s dataset.Summary) {
	fmt.Fprintf(w, "Questions\t%d\nAnswered\t%.3f\n", s.Questions, s.Answered)
	if s.WithAnswers > 0 {
		fmt.Fprintf(w, "Macro P, R, F1\t%.3f %.3f %.3f\n", s.MacroPrecision, s.MacroRecall, s.MacroF1)
		fmt.Fprintf(w, "Micro P, R, F1\t%.3f %.3f %.3f\n", s.MicroPrecision, s.MicroRecall, s.MicroF1)
		fmt.Fprintf(w, "Macro F1 QALD\t%.3f\nHits@1\t%.3f\n", s.MacroF1QALD, s.HitsAt1)
	}
}

func (r evalReport) print(out io.Writer) error {
	w := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	printScores(w, r.Summary)
	if r.WithAnswers > 0 {
		fmt.Fprintf(w, "Calibration error\t%.3f\n", r.Error)
	}
	if r.WithQueries > 0 {
		fmt.Fprintf(w, "C2KB, P2KB, RE2KB\t%.3f %.3f %.3f\nLinking accuracy\t%.3f\n", r.C2KB, r.P2KB, r.RE2KB, r.LinkingAccuracy)
	}
	fmt.Fprintf(w, "Time: median, p99\t%.1f ms, %.1f ms\n", r.MedianMillis, r.P99Millis)
	if r.RoundTrips > 0 {
		fmt.Fprintf(w, "Round trips: median\t%d\n", r.RoundTrips)
	}
	for _, stage := range slices.Sorted(maps.Keys(r.Stages)) {
		fmt.Fprintf(w, "Missed at %s\t%d\n", stage, r.Stages[stage])
	}
	for _, kind := range slices.Sorted(maps.Keys(r.Kinds)) {
		fmt.Fprintf(w, "F1 of %s\t%.3f\n", printable(kind), r.Kinds[kind])
	}
	fmt.Fprintf(w, "\n%s\n", r.Caveat)
	return w.Flush()
}
