package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/alecthomas/kong"

	"karl/calibrate"
	"karl/dataset"
	"karl/rewards"
)

type calibrateCmd struct {
	FactsOnly  bool   `group:"Run" xor:"action,regression" help:"Index the graph again and show what changed, but train nothing."`
	DryRun     bool   `group:"Run" xor:"dry,import" help:"Report, but let nothing go live."`
	Import     string `group:"Run" xor:"import,import-only" placeholder:"FILE" help:"First add a file of questions, with answers or queries, as approved feedback."`
	Regression string `group:"Run" xor:"regression" placeholder:"FILE" help:"Questions on which the new model must be no worse. They are never trained on."`
	Remote     bool   `group:"Run" help:"Have a running service or worker do it, with its own sources, and wait."`

	Versions bool   `group:"Instead of a run" xor:"action,dry,import-only" help:"List the kept versions."`
	Rollback bool   `group:"Instead of a run" xor:"action,dry,import-only" help:"Go back to the version before the live one."`
	Activate *int64 `group:"Instead of a run" xor:"action,dry,import-only" placeholder:"VERSION" help:"Make a kept version live."`
	Cancel   bool   `group:"Instead of a run" xor:"action,dry,import-only" help:"Cancel the run that is queued or running."`
	Worker   bool   `group:"Instead of a run" xor:"action,dry,import-only" help:"Do the runs that others order, until stopped."`

	JSON bool `help:"Print JSON, as the admin API does."`
	databaseFlags
}

func (calibrateCmd) Help() string {
	return "Give the same sources and data folder as to karl serve. The exit code is 0 when all went well, 3 when the new " +
		"model did not pass the gate, 4 when another run is in progress, and 1 for a failure."
}

func (c calibrateCmd) Run(ctx context.Context, command *kong.Context, out io.Writer) error {
	if c.PerformJob != 0 {
		return c.performJob(ctx, out)
	}
	readsGraph := !c.Versions && !c.Rollback && c.Activate == nil && !c.Cancel && !c.Remote || c.Worker
	if err := c.checkName(); err != nil && readsGraph {
		return err
	}
	db, err := c.require(ctx)
	if err != nil {
		return err
	}
	defer db.close()
	switch {
	case c.Worker:
		fmt.Fprintln(os.Stderr, "karl is ready to recalibrate", db.admin.Graph())
		db.admin.Work(ctx, inChild(command.Args))
		return nil
	case c.Cancel:
		return cancelJob(ctx, db.admin)
	case c.Rollback:
		_, err = db.admin.Rollback(ctx)
	case c.Activate != nil:
		_, err = db.admin.Activate(ctx, *c.Activate)
	case !c.Versions:
		return c.recalibrate(ctx, db, inChild(command.Args), out)
	}
	if err != nil {
		return err
	}
	versions, err := db.admin.Versions(ctx)
	if err != nil {
		return err
	}
	if c.JSON {
		return printJSON(out, versions)
	}
	return printVersions(out, db.admin.Graph(), versions)
}

func cancelJob(ctx context.Context, admin *calibrate.Admin) error {
	jobs, err := admin.Jobs(ctx)
	if err != nil {
		return err
	}
	if len(jobs) == 0 || !jobs[0].State.Active() {
		return errors.New("no recalibration of this graph is queued or running")
	}
	return admin.Cancel(ctx, jobs[0].ID)
}

func (c calibrateCmd) recalibrate(ctx context.Context, db *database, perform calibrate.Performer, out io.Writer) error {
	order, err := c.prepare(ctx, db)
	if err != nil {
		return err
	}
	var job calibrate.Job
	if !c.Remote {
		job, err = db.admin.RunHere(ctx, order, perform, showProgress())
	} else if job, err = db.admin.Start(ctx, order); err == nil {
		fmt.Fprintf(os.Stderr, "Run %d waits for a worker, and goes on if you stop this command.\n", job.ID)
		job, err = db.admin.Watch(ctx, job.ID, showProgress())
	}
	if err == nil && c.JSON {
		err = printJSON(out, job)
	} else if err == nil {
		err = printJob(out, job)
	}
	switch {
	case err != nil:
		return err
	case job.State == calibrate.Failed:
		return fmt.Errorf("run %d failed: %s", job.ID, printable(job.Error))
	case job.State == calibrate.Canceled:
		return fmt.Errorf("run %d was canceled", job.ID)
	case !job.FactsOnly && !job.Report.Promote:
		return exitCode(exitRejected)
	}
	return nil
}

// prepare reads the question files, and imports the one that is to be.
func (c calibrateCmd) prepare(ctx context.Context, db *database) (order calibrate.Order, err error) {
	order = calibrate.Order{FactsOnly: c.FactsOnly, DryRun: c.DryRun}
	if c.Regression != "" {
		if order.Regression, err = dataset.Load(c.Regression); err != nil {
			return order, err
		}
	}
	versions, err := db.admin.Versions(ctx)
	if err == nil && len(versions) == 0 {
		fmt.Fprintf(os.Stderr, "The graph %s has never been served or calibrated. If it is a known graph in a new place, pass that one's --graph-name.\n",
			db.admin.Graph())
	}
	if err != nil || c.Import == "" {
		return order, err
	}
	questions, err := dataset.Load(c.Import)
	if err != nil {
		return order, err
	}
	n, err := db.store.Import(ctx, questions, rewards.Approved)
	if err != nil {
		return order, fmt.Errorf("%s: %w", c.Import, err)
	}
	fmt.Fprintf(os.Stderr, "Imported %d of the %d questions in %s.\n", n, len(questions), c.Import)
	return order, nil
}
