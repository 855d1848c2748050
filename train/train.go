// Package train makes a model from graphs and questions.
package train

import (
	"context"
	"fmt"
	"io"
	"os"
	"runtime"
	"slices"
	"sync/atomic"
	"time"

	"github.com/google/renameio/v2"
	"golang.org/x/sync/errgroup"

	"karl/answer"
	"karl/dataset"
	"karl/graph"
	"karl/internal/bert"
	"karl/nl2sparql"
	"karl/schema"
	"karl/vectorspace"
)

// Options say what to train on, and how.
type Options struct {
	Graph     graph.Graph
	Questions [][]dataset.Question // by file
	Dev       []dataset.Question   // to choose the epoch and fit the confidence
	Templates []dataset.Template

	// How many questions to write: from Graph; by swapping the entities of Questions; from Templates; on the sample
	// graph; on each of so many made-up Worlds; and to refuse.
	Synthetic, Swapped, Filled, Sample, Worlds, PerWorld, Refusals int
	Chains                                                         int // and how many more of two and three hops, from Graph

	From    *answer.Model // a model to train further, whose encoder is Encoder; nil starts one of the shape Config
	Encoder *bert.Model
	Config  nl2sparql.Config
	Reward  *vectorspace.Space // nil weighs all questions alike
	Epochs  int
	Rate    float64
	Seed    uint64

	Work string // a folder for checkpoints and BERT's states; a run that finds its own checkpoint there resumes
	Out  string // the model file
	Log  io.Writer
}

// run is one training.
type run struct {
	Options
	model   *answer.Model
	corpora []*corpus
	id      string // of the data and the settings, which a checkpoint must share
	start   time.Time
	watch   Watcher // may be nil

	answerable []dataset.Question // of Dev
}

// stage is a step of a training.
type stage func(context.Context) error

// KARL trains the linker's tagger, the translator and the ranker, and writes the model.
func KARL(ctx context.Context, o Options) error {
	r := &run{Options: o, model: o.From, start: time.Now()}
	return r.perform(ctx, r.gather, r.shape, r.noteTrained, r.read, r.findNames, r.trainTagger, r.tag, r.catalogue, r.teach,
		r.trainTranslator, r.fitConfidence)
}

// perform goes through stages, and then closes the corpora.
func (r *run) perform(ctx context.Context, stages ...stage) error {
	defer func() {
		for _, c := range r.corpora {
			c.close()
		}
	}()
	err := os.MkdirAll(r.Work, 0o755)
	for i := 0; err == nil && i < len(stages); i++ {
		err = stages[i](ctx)
	}
	return err
}

// shape makes a model, unless there is one to train further.
func (r *run) shape(ctx context.Context) error {
	if r.model != nil {
		return nil
	}
	config, err := r.familiarConfig(ctx)
	if err == nil {
		r.model, err = answer.NewModel(r.Encoder, config, r.Seed)
	}
	return err
}

// fitConfidence fits the rankers of the model that was written, which may be an earlier epoch's.
func (r *run) fitConfidence(ctx context.Context) error {
	if len(r.Dev) == 0 {
		r.logf("no dev questions were given, so the confidence is not calibrated")
		return nil
	}
	data, err := os.ReadFile(r.Out)
	if err != nil {
		return err
	}
	written, err := r.model.Reload(data)
	if err != nil {
		return err
	}
	defer written.Free()
	return Confidence(ctx, written, r.Options)
}

// noteTrained adds the lessons that people wrote to those that the model says it was trained on.
func (r *run) noteTrained(context.Context) error {
	for _, l := range r.lessons() {
		if l.fromFile {
			r.model.Trained = append(r.model.Trained, answer.Fingerprint(l.Text))
		}
	}
	r.model.Trained = slices.Compact(slices.Sorted(slices.Values(r.model.Trained)))
	return nil
}

// save writes a model, with the labels of a catalog.
func save(model *answer.Model, catalog *schema.Catalog, path string) error {
	data, err := model.Encode(catalog)
	if err != nil {
		return err
	}
	return renameio.WriteFile(path, data, 0o644)
}

func (r *run) logf(format string, args ...any) {
	fmt.Fprintf(r.Log, "%8s  %s\n", time.Since(r.start).Round(time.Second), fmt.Sprintf(format, args...))
}

// progress returns a function to call with each amount of work done, which logs about twice a minute.
func (r *run) progress(what string, total int) func(n int) {
	var done, logged atomic.Int64
	logged.Store(time.Now().Unix())
	return func(n int) {
		count, now := done.Add(int64(n)), time.Now().Unix()
		if r.watch != nil {
			r.watch(what, int(count), total)
		}
		if last := logged.Load(); now-last >= 30 && logged.CompareAndSwap(last, now) {
			r.logf("%s: %d of %d", what, count, total)
		}
	}
}

// each is Each, with its progress logged.
func (r *run) each(ctx context.Context, what string, n int, f func(i int) error) error {
	done := r.progress(what, n)
	return Each(ctx, n, func(i int) error {
		defer done(1)
		return f(i)
	})
}

// Each calls f with every index below n, on all cores, until one fails.
func Each(ctx context.Context, n int, f func(i int) error) error {
	group, running := errgroup.WithContext(ctx)
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i := 0; i < n && running.Err() == nil; i++ {
		group.Go(func() error { return f(i) })
	}
	if err := group.Wait(); err != nil {
		return err
	}
	return ctx.Err()
}
