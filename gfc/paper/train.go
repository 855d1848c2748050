package paper

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/google/renameio/v2"
	"github.com/zeebo/xxh3"

	"karl/dataset"
	"karl/gfc"
	"karl/internal/bert"
	"karl/internal/nn"
	"karl/internal/torch"
	"karl/kb"
)

// Settings are the choices that a trained model depends on.
type Settings struct {
	Encoder string // a BERT checkpoint, or empty for the BiGRU
	Width   int    // even
	Hops    int    // 0 for the most that a question has, or 2 where none says
	Epochs  int
	Rate    float64
	Seed    uint64
}

// Options say what to train on and where to write.
type Options struct {
	Settings
	Graph          *kb.KB
	Questions, Dev []dataset.Question // Dev may be empty
	BERT           bert.Options       // its device is also the BiGRU's
	Work, Out      string             // the folder for the checkpoint, and the model file
	Log            io.Writer
}

const (
	maxDev = 3_000
	// returning is the share of questions that must have their topic as an answer for paths to be let back.
	returning = 0.005
)

// run is one training.
type run struct {
	Options
	model      *Model
	train, dev []*example
	walker     *gfc.Walker
	began      time.Time
	best       struct {
		Hits  float64
		Model []byte
	}
}

// Train writes the model of the epoch with the best Hits@1 on Dev. After an interruption, the same options go on from
// the checkpoint and give the same model.
func Train(ctx context.Context, o Options) error {
	r := &run{Options: o, model: &Model{}, began: time.Now()}
	defer r.model.Close()
	if err := errors.Join(os.MkdirAll(o.Work, 0o755), os.MkdirAll(filepath.Dir(o.Out), 0o755)); err != nil {
		return err
	}
	if err := r.choose(ctx); err != nil {
		return err
	}
	if err := r.build(ctx); err != nil {
		return err
	}
	// A step, and the scoring after an epoch, run to their end, so that the checkpoint is whole.
	whole := context.WithoutCancel(ctx)
	checkpoint := filepath.Join(o.Work, fmt.Sprintf("gfc-v%d-%016x.checkpoint", format, r.fingerprint()))
	err := nn.Course[lesson]{
		Params: r.model.params, Rate: o.Rate, Epochs: o.Epochs, Seed: o.Seed, Batches: r.lessons,
		Loss: func(s *torch.Scope, l lesson, noise *nn.Noise) torch.Tensor {
			return r.loss(whole, s, l, noise)
		},
		After: func(int) error { return r.keepBest(whole) }, State: &r.best, Checkpoint: checkpoint, Logf: r.logf,
	}.Run(ctx)
	if err != nil {
		return err
	}
	if err := renameio.WriteFile(o.Out, r.best.Model, 0o644); err != nil {
		return err
	}
	r.logf("wrote %s", o.Out)
	return os.Remove(checkpoint)
}

func (r *run) logf(format string, args ...any) {
	fmt.Fprintf(r.Log, "%6s  %s\n", time.Since(r.began).Round(time.Second), fmt.Sprintf(format, args...))
}

// choose picks the examples to train on, and those of Dev to score.
func (r *run) choose(ctx context.Context) error {
	all, err := examples(r.Questions)
	if err != nil {
		return err
	}
	if r.train, err = inGraph(ctx, r.Graph, all); err != nil {
		return err
	}
	if r.train = slices.DeleteFunc(r.train, func(e *example) bool { return len(e.gold) == 0 }); len(r.train) == 0 {
		return errors.New("no question has answers to learn from")
	}
	r.logf("training on %d questions; %d more have no answers or a topic that the graph lacks", len(r.train), len(all)-len(r.train))
	r.dev, err = examples(sample(r.Dev, maxDev))
	return err
}

// sample returns up to n evenly spaced questions.
func sample(questions []dataset.Question, n int) []dataset.Question {
	some := make([]dataset.Question, min(len(questions), n))
	for i := range some {
		some[i] = questions[i*len(questions)/len(some)]
	}
	return some
}

// build makes the untrained model, and readies the examples and the graph for it.
func (r *run) build(ctx context.Context) error {
	schema, err := r.Graph.Schema(ctx)
	if err != nil {
		return err
	}
	m, longest, returns := r.model, 0, 0.0
	for _, e := range r.train {
		if longest = max(longest, e.Hops); e.Hops != 1 && slices.Contains(e.gold, e.topics[0]) {
			returns++
		}
	}
	m.Header = Header{Encoder: r.Encoder, Width: r.Width, Hops: cmp.Or(r.Hops, longest, 2), Returns: returns >= returning*float64(len(r.train))}
	if m.Hops < longest {
		return fmt.Errorf("some questions have %d hops, and the model is to have %d", longest, m.Hops)
	}
	for _, relation := range schema.Relations {
		m.Relations = append(m.Relations, relation.IRI)
	}
	if r.Encoder == "" {
		m.Words = vocabulary(r.train)
	}
	r.logf("%d hops over %d relations; paths may step back: %t", m.Hops, len(m.Relations), m.Returns)
	if err := m.openBERT(ctx, r.Encoder, r.BERT); err != nil {
		return err
	}
	if m.params, err = nn.Init(r.BERT.Device, r.Seed, m.construct); err != nil {
		return err
	}
	if r.walker, err = m.walker(ctx, r.Graph, training); err != nil {
		return err
	}
	return m.encoder.prepare(ctx, slices.Concat(r.train, r.dev))
}

// fingerprint tells apart runs that must not share a checkpoint.
func (r *run) fingerprint() uint64 {
	hash := xxh3.New()
	fmt.Fprintln(hash, r.Settings, r.Graph.Version(), len(r.train))
	for _, e := range slices.Concat(r.train, r.dev) {
		fmt.Fprintln(hash, e.Text, e.TopicAt, e.Topic, e.Hops, e.gold)
	}
	return hash.Sum64()
}

// keepBest keeps the model unless an earlier epoch's did better on Dev.
func (r *run) keepBest(ctx context.Context) error {
	outcomes, err := r.model.evaluate(ctx, r.Graph, r.dev)
	if err != nil {
		return err
	}
	hits := Summarise(outcomes).HitsAt1
	if len(r.dev) > 0 {
		r.logf("Hits@1 on %d dev questions: %.4f", len(r.dev), hits)
	}
	if hits >= r.best.Hits {
		r.best.Hits = hits
		r.best.Model, err = r.model.encode()
	}
	return err
}
