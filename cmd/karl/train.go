package main

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"

	"karl/answer"
	"karl/dataset"
	"karl/glove"
	"karl/internal/bert"
	"karl/nl2sparql"
	"karl/train"
	"karl/vectorspace"
)

type trainCmd struct {
	GFC        trainGFCCmd        `cmd:"" name:"gfc" help:"Train GFC as its paper does: from answers, with the topic entity given."`
	Karl       trainKARLCmd       `cmd:"" help:"Train the linker, the translator and the confidence."`
	Fallback   trainFallbackCmd   `cmd:"" help:"Train the GFC that a model falls back on, and the confidence."`
	Confidence trainConfidenceCmd `cmd:"" help:"Fit only the confidence of a trained model."`
}

// trainFlags are shared by the kinds of training.
type trainFlags struct {
	localFlags
	Out       string   `required:"" placeholder:"FILE" help:"The model file to write."`
	Dev       []string `placeholder:"FILE" sep:"none" help:"Questions to choose the epoch by and fit the confidence to; may be repeated."`
	Work      string   `placeholder:"DIR" help:"Folder for checkpoints. Default: training, in the data folder."`
	Seed      uint64   `default:"1" help:"The same seed and data give the same model."`
	Synthetic int      `default:"42000" help:"How many questions to write from the graph."`
	Worlds    int      `default:"150" help:"How many made-up graphs to train on too."`
	Refusals  int      `default:"2000" help:"How many off-topic and foreign questions to write."`
}

func (f trainFlags) options(ctx context.Context) (train.Options, error) {
	o := train.Options{
		Synthetic: f.Synthetic, Worlds: f.Worlds, Refusals: f.Refusals, Seed: f.Seed,
		Work: cmp.Or(f.Work, filepath.Join(f.DataDir, "training")), Out: f.Out, Log: os.Stderr,
	}
	if min(f.Synthetic, f.Worlds, f.Refusals) < 0 {
		return o, errors.New("a number of questions or graphs cannot be negative")
	}
	if err := os.MkdirAll(filepath.Dir(f.Out), 0o755); err != nil {
		return o, err
	}
	for _, path := range f.Dev {
		questions, err := dataset.Load(path)
		if err != nil {
			return o, err
		}
		o.Dev = append(o.Dev, questions...)
	}
	var err error
	o.Graph, err = f.openKB(ctx)
	return o, err
}

// lessonFlags say what a model is to learn from.
type lessonFlags struct {
	trainFlags
	Questions []string `arg:"" optional:"" help:"Files of questions with their queries: QALD, LC-QuAD or NSpM."`
	Templates string   `placeholder:"FILE" help:"DBNQA's templates, to fill in from the graph."`
	Filled    int      `default:"2000" help:"How many templates to fill in."`
	Swapped   int      `default:"3000" help:"How many questions to make by swapping the entities of those given."`
	Chains    int      `help:"How many more questions of two and three hops to write."`
	Sample    int      `default:"2000" help:"How many questions to write from the sample graph."`
	PerWorld  int      `default:"144" help:"How many to write from each made-up graph."`
}

func (c lessonFlags) lessons(ctx context.Context, epochs int, rate float64) (train.Options, error) {
	if epochs < 1 || rate <= 0 || min(c.Chains, c.Filled, c.Swapped, c.Sample, c.PerWorld) < 0 {
		return train.Options{}, errors.New("--epochs and --rate must be above 0, and no number of questions below it")
	}
	o, err := c.options(ctx)
	if err != nil {
		return o, err
	}
	o.Chains, o.Filled, o.Swapped, o.Sample, o.PerWorld, o.Epochs, o.Rate = c.Chains, c.Filled, c.Swapped, c.Sample, c.PerWorld, epochs, rate
	for _, path := range c.Questions {
		questions, err := dataset.Load(path)
		if err != nil {
			return o, err
		}
		o.Questions = append(o.Questions, questions)
	}
	if c.Templates != "" {
		o.Templates, err = dataset.LoadTemplates(c.Templates)
	}
	return o, err
}

type trainKARLCmd struct {
	lessonFlags
	From    string  `placeholder:"PATH" help:"Go on from this model, or from \"shipped\", and not from random weights."`
	Encoder string  `placeholder:"NAME" help:"A BERT checkpoint: its name on the Hugging Face hub, or a folder. Default: ${encoder}, or that of --from."`
	Fusion  bool    `default:"true" negatable:"" help:"Attend to BERT's states."`
	Reward  string  `placeholder:"VECTORS" help:"Weight the loss by the vector-space reward, with these GloVe vectors: a file, or a name such as ${glove}."`
	Epochs  int     `default:"5" help:"Passes over the questions."`
	Rate    float64 `default:"0.0015" help:"The highest learning rate."`
}

func (c trainKARLCmd) Run(ctx context.Context) error {
	o, err := c.lessons(ctx, c.Epochs, c.Rate)
	if err != nil {
		return err
	}
	o.Config = nl2sparql.DefaultConfig()
	o.Config.Fused = c.Fusion
	if c.Reward != "" {
		vectors, err := glove.Load(ctx, c.Reward, filepath.Join(c.DataDir, "glove"), os.Stderr)
		if err != nil {
			return err
		}
		o.Reward = vectorspace.New(vectors)
	}
	if o.From, o.Encoder, err = c.start(ctx); err != nil {
		return err
	}
	return train.KARL(ctx, o)
}

// start opens the model to go on from, if there is one, and the encoder.
func (c trainKARLCmd) start(ctx context.Context) (*answer.Model, *bert.Model, error) {
	if c.From != "" {
		from, err := modelFlags{Model: c.From, Encoder: c.Encoder}.openModel(ctx, c.localFlags)
		if err != nil {
			return nil, nil, err
		}
		return from, from.BERT, nil
	}
	options, err := c.bertOptions()
	if err != nil {
		return nil, nil, err
	}
	encoder, err := bert.Load(ctx, cmp.Or(c.Encoder, bert.MiniLM), options)
	return nil, encoder, err
}

type trainConfidenceCmd struct {
	trainFlags
	modelFlags
}

func (c trainConfidenceCmd) Run(ctx context.Context) error {
	if len(c.Dev) == 0 {
		return errors.New("--dev is needed: the questions to fit the confidence to")
	}
	o, err := c.options(ctx)
	if err != nil {
		return err
	}
	model, err := c.openModel(ctx, c.localFlags)
	if err != nil {
		return err
	}
	return train.Confidence(ctx, model, o)
}
