package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"text/tabwriter"
	"time"

	"karl/dataset"
	"karl/gfc/paper"
)

type trainGFCCmd struct {
	trainFlags
	Questions []string `arg:"" help:"Files of questions with their topics and answers: MetaQA, PathQuestion or WebQSP."`
	Encoder   string   `default:"gru" placeholder:"NAME" help:"gru (the default), or a BERT checkpoint: its name on the Hugging Face hub, or a folder."`
	Width     int      `default:"64" help:"The size of the model's vectors."`
	Hops      int      `help:"The length of the longest path. Default: the most that a question has, or 2 where none says."`
	Epochs    int      `default:"6" help:"Passes over the questions."`
	Rate      float64  `default:"0.004" help:"The highest learning rate."`
}

// Validate is called by kong.
func (c trainGFCCmd) Validate() error {
	switch {
	case c.Epochs < 1 || !(c.Rate > 0):
		return errors.New("--epochs and --rate must be above 0")
	case c.Width < 2 || c.Width > 4096 || c.Width%2 != 0:
		return errors.New("--width must be an even number from 2 to 4096")
	case c.Hops < 0 || c.Hops > 9:
		return errors.New("--hops must be from 1 to 9")
	}
	return nil
}

func (c trainGFCCmd) Run(ctx context.Context) (err error) {
	o := paper.Options{
		Settings: paper.Settings{Encoder: c.Encoder, Width: c.Width, Hops: c.Hops, Epochs: c.Epochs, Rate: c.Rate, Seed: c.Seed},
		Work:     c.work(), Out: c.Out, Log: os.Stderr,
	}
	if strings.EqualFold(c.Encoder, "gru") {
		o.Encoder = ""
	}
	if o.Questions, err = loadQuestions(c.Questions); err != nil {
		return err
	}
	if o.Dev, err = loadQuestions(c.Dev); err != nil {
		return err
	}
	if o.BERT, err = c.bertOptions(); err != nil {
		return err
	}
	if o.Graph, err = c.openKB(ctx); err != nil {
		return err
	}
	return paper.Train(ctx, o)
}

// paperReport is what karl eval prints for a model from karl train gfc.
type paperReport struct {
	dataset.Summary
	Speed float64 `json:"questions_per_second"` // with the scoring, but not the reading of files
	Model string  `json:"model"`
}

func (c evalCmd) runPaper(ctx context.Context, questions []dataset.Question, out io.Writer) error {
	if c.Reasoner == "karl" || c.Endpoint != "" || c.Threshold != nil {
		return fmt.Errorf("model %s is from karl train gfc: it takes no --reasoner karl, --endpoint or --threshold", c.Model)
	}
	options, err := c.bertOptions()
	if err != nil {
		return err
	}
	model, err := paper.Open(ctx, c.Model, c.Encoder, options)
	if err != nil {
		return err
	}
	defer model.Close()
	g, err := c.openKB(ctx)
	if err != nil {
		return err
	}
	began := time.Now()
	outcomes, err := model.Evaluate(ctx, g, questions)
	if err != nil {
		return err
	}
	report := paperReport{paper.Summarise(outcomes), float64(len(questions)) / time.Since(began).Seconds(), model.Version}
	if err := writeOutcomes(c.Report, outcomes); err != nil {
		return err
	}
	if lost := slices.DeleteFunc(outcomes, func(o paper.Outcome) bool { return !o.Lost }); len(lost) > 0 {
		fmt.Fprintf(os.Stderr, "warning: the graph lacks the topics of %d questions, such as %q\n", len(lost), lost[0].Question)
	}
	if c.JSON {
		return printJSON(out, report)
	}
	w := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	printScores(w, report.Summary)
	fmt.Fprintf(w, "Questions a second\t%.0f\n", report.Speed)
	return w.Flush()
}
