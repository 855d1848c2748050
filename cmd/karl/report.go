package main

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"text/tabwriter"
	"time"

	"karl/calibrate"
)

// maxListed is how many entries of a list a report shows. Its JSON has them all.
const maxListed = 50

// showProgress writes a line when a job's step changes, and now and then within a step.
func showProgress() func(calibrate.Job) {
	var (
		step  string
		shown time.Time
	)
	return func(job calibrate.Job) {
		p := job.Progress
		if p == nil || p.Step == step && (p.Total <= 1 || time.Since(shown) < 10*time.Second) {
			return
		}
		step, shown = p.Step, time.Now()
		if p.Total <= 1 {
			fmt.Fprintf(os.Stderr, "%s: %s\n", p.Stage, p.Step)
		} else {
			fmt.Fprintf(os.Stderr, "%s: %s, %d of %d\n", p.Stage, p.Step, p.Done, p.Total)
		}
	}
}

func printJob(out io.Writer, job calibrate.Job) error {
	w := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	if r := job.Report; r != nil {
		printDiff(w, "Relations", r.Changes.Relations)
		printDiff(w, "Classes", r.Changes.Classes)
		question := func(c calibrate.Case) string { return c.Question + " " + c.Why }
		printList(w, "Confirmed questions repaired", r.Replay.Repaired, question)
		printList(w, "Confirmed questions that broke", r.Replay.Broken, question)
		if len(r.Scores) > 0 {
			fmt.Fprintln(w, "Set\tQuestions\tF1 before\tF1 after\tBetter\tWorse\tFailed\tPassed")
			for _, s := range r.Scores {
				fmt.Fprintf(w, "%s\t%d\t%.3f\t%.3f\t%d\t%d\t%d\t%t\n", s.Set, s.Questions, s.Before, s.After, s.Better, s.Worse, s.Failed, s.Passed)
			}
			fmt.Fprintln(w)
		}
		for _, note := range r.Notes {
			fmt.Fprintln(w, printable(note))
		}
		fmt.Fprintln(w, printable(r.Verdict))
	}
	switch {
	case job.Version != nil:
		fmt.Fprintf(w, "Version %d is live.\n", *job.Version)
	case job.DryRun:
		fmt.Fprintln(w, "This was a dry run: nothing went live.")
	default:
		fmt.Fprintln(w, "The live version is the same as before.")
	}
	return w.Flush()
}

func printDiff(w io.Writer, what string, d calibrate.Diff) {
	entry := func(e calibrate.Entry) string { return e.IRI }
	printList(w, what+" added", d.Added, entry)
	printList(w, what+" removed", d.Removed, entry)
	printList(w, what+" probably renamed", d.Renamed, func(r calibrate.Rename) string { return r.From.IRI + " -> " + r.To.IRI })
}

func printList[T any](w io.Writer, title string, list []T, line func(T) string) {
	if len(list) == 0 {
		return
	}
	fmt.Fprintf(w, "%s: %d\n", title, len(list))
	for _, item := range list[:min(len(list), maxListed)] {
		fmt.Fprintln(w, " ", printable(line(item)))
	}
	if len(list) > maxListed {
		fmt.Fprintf(w, "  and %d more\n", len(list)-maxListed)
	}
	fmt.Fprintln(w)
}

func printVersions(out io.Writer, graph string, versions []calibrate.Version) error {
	w := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	fmt.Fprintf(w, "Graph %s\n\nVersion\tMade\tKB\tModel\t\n", graph)
	for _, v := range versions {
		live := ""
		if v.Live {
			live = "live"
		}
		fmt.Fprintf(w, "%d\t%s\t%s\t%s\t%s\n", v.ID, v.Created.Format(time.DateTime), cmp.Or(v.KB, "endpoint"), cmp.Or(v.Model, "shipped"), live)
	}
	return w.Flush()
}
