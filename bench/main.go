// Command bench runs karl and its peers in turn, on the same cores and inputs. It prints their ratios, and fails when
// one misses its floor. docs/benchmarks.md gives the method.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"runtime"
	"syscall"

	"github.com/alecthomas/kong"
)

// bench is one run: its flags, and what its rows share.
type bench struct {
	Rows   []string `arg:"" enum:"encoder,questions,indexing,queries,waits,endpoint,scale" help:"What to measure: ${enum}."`
	Karl   string   `default:"bin/karl" type:"path" help:"The program to measure."`
	Python string   `default:"python3" help:"The Python that has the peers."`
	Data   string   `required:"" type:"existingdir" help:"The DBpedia slice's folder, with graph/ and answerable/."`
	Every  int      `default:"10" help:"Compare on every so-manyth dev question."`
	Work   string   `type:"path" help:"A folder in which to keep the inputs that are made, for the next run. Default: none are kept."`

	report
	stores stores
}

var rows = map[string]func(*bench, context.Context) error{
	"encoder": (*bench).encoder, "questions": (*bench).questions, "indexing": (*bench).indexing,
	"queries": (*bench).queries, "waits": (*bench).waits, "endpoint": (*bench).endpoint, "scale": (*bench).scale,
}

func main() {
	b := &bench{report: report{out: os.Stdout}}
	parsed := kong.Parse(b, kong.Name("bench"))
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err := b.run(ctx)
	stop()
	parsed.FatalIfErrorf(err)
}

func (b *bench) run(ctx context.Context) (err error) {
	if b.Every < 1 {
		return errors.New("--every must be at least 1")
	}
	if b.Work == "" {
		cache, _ := os.UserCacheDir() // the folder for temporary files may be in memory
		if b.Work, err = os.MkdirTemp(cache, "karl-bench-"); err != nil {
			return err
		}
		defer os.RemoveAll(b.Work)
	}
	if err := os.MkdirAll(b.Work, 0o755); err != nil {
		return err
	}
	defer b.stores.close()
	fmt.Printf("%d cores; graph: %s\n", runtime.GOMAXPROCS(0), filepath.Join(b.Data, "graph"))
	for _, row := range b.Rows {
		fmt.Printf("\n== %s\n", row)
		if failure := rows[row](b, ctx); ctx.Err() != nil {
			return ctx.Err()
		} else if failure != nil {
			err = errors.Join(err, fmt.Errorf("%s: %w", row, failure))
		}
	}
	return errors.Join(err, b.failure())
}
