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
	"karl/glove"
	"karl/internal/bert"
	"karl/web"
)

type cli struct {
	Serve serveCmd `cmd:"" help:"Serve the question page, the API, GERBIL and TEXT2SPARQL."`
	Ask   askCmd   `cmd:"" help:"Answer one question."`
	Index indexCmd `cmd:"" help:"Build an index from RDF files, folders or URLs."`
	Eval  evalCmd  `cmd:"" help:"Ask the questions of a file, and score the answers."`
	Train trainCmd `cmd:"" help:"Train a model."`
}

// The exit codes besides 0.
const (
	exitFailure     = 1
	exitUsage       = 2
	exitInterrupted = 130
)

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
	fmt.Fprintln(os.Stderr, "karl:", err)
	switch {
	case ctx.Err() != nil:
		return exitInterrupted
	case errors.Is(err, answer.ErrBadQuestion):
		return exitUsage
	}
	return exitFailure
}
