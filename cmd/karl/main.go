// Command karl answers English questions over DBpedia, or any RDF graph, and shows the SPARQL behind each answer.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"path/filepath"
	"syscall"

	"github.com/alecthomas/kong"

	"karl/answer"
	"karl/calibrate"
	"karl/glove"
	"karl/internal/bert"
	"karl/web"
)

type cli struct {
	Serve     serveCmd     `cmd:"" help:"Serve the question page, the API, GERBIL and TEXT2SPARQL."`
	Ask       askCmd       `cmd:"" help:"Answer one question."`
	Index     indexCmd     `cmd:"" help:"Build an index from RDF files, folders or URLs."`
	Eval      evalCmd      `cmd:"" help:"Ask the questions of a file, and score the answers."`
	Calibrate calibrateCmd `cmd:"" help:"Adjust to a changed graph and to approved feedback, and manage the versions that come of it."`
	Train     trainCmd     `cmd:"" help:"Train a model."`
}

// The exit codes besides 0.
const (
	exitFailure     = 1
	exitUsage       = 2
	exitRejected    = 3 // a new model did not pass the gate
	exitBusy        = 4
	exitInterrupted = 130
)

// exitCode is the error of a command that has said all there is to say.
type exitCode int

func (c exitCode) Error() string { return fmt.Sprint("exit code ", int(c)) }

// badFlag is the error for flags that parse but make no sense.
type badFlag string

func (b badFlag) Error() string { return string(b) }

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // a second signal ends the process at once
	os.Exit(run(ctx, os.Args[1:], os.Stdout))
}

func run(ctx context.Context, args []string, out io.Writer) int {
	cache, _ := os.UserCacheDir() // without a home, the data folder is ./karl
	parser := kong.Must(&cli{},
		kong.Name("karl"),
		kong.Description("Answers English questions over DBpedia, or any RDF graph, and shows the SPARQL behind each answer."),
		kong.DefaultEnvars("KARL"),
		kong.BindTo(ctx, (*context.Context)(nil)),
		kong.BindTo(out, (*io.Writer)(nil)),
		kong.Vars{"data": filepath.Join(cache, "karl"), "addr": web.DefaultAddr, "encoder": bert.MiniLM, "glove": glove.DefaultName},
	)
	if len(args) == 0 {
		args = []string{"--help"}
	}
	command, err := parser.Parse(args)
	if err != nil {
		fmt.Fprintf(os.Stderr, "karl: %v; see karl --help\n", err)
		return exitUsage
	}
	if err = command.Run(); err == nil {
		return 0
	}
	if code, ok := errors.AsType[exitCode](err); ok {
		return int(code)
	}
	fmt.Fprintln(os.Stderr, "karl:", err)
	switch {
	case ctx.Err() != nil:
		return exitInterrupted
	case errors.Is(err, answer.ErrBadQuestion), errors.As(err, new(badFlag)):
		return exitUsage
	case errors.Is(err, calibrate.ErrBusy):
		return exitBusy
	}
	return exitFailure
}
