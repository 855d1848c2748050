package main

import (
	"cmp"
	"context"
	"os"
	"path/filepath"

	"karl/answer"
	"karl/dataset"
	"karl/internal/bert"
	"karl/nl2sparql"
	"karl/train"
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
	Out  string   `required:"" placeholder:"FILE" help:"The model file to write."`
	Dev  []string `placeholder:"FILE" sep:"none" help:"Questions to choose the epoch by and fit any confidence to; may be repeated."`
	Work string   `placeholder:"DIR" help:"Folder for checkpoints. Default: training, in the data folder."`
	Seed uint64   `default:"1" help:"The same seed and data give the same model."`
}

func (f trainFlags) work() string { return cmp.Or(f.Work, filepath.Join(f.DataDir, "training")) }

func loadQuestions(paths []string) ([]dataset.Question, error) {
	var all []dataset.Question
	for _, path := range paths {
		questions, err := dataset.Load(path)
		if err != nil {
			return nil, err
		}
		all = append(all, questions...)
	}
	return all, nil
}

// servedFlags are shared by the kinds that train the served model.
type servedFlags struct {
	trainFlags
	Synthetic int `default:"42000" help:"How many questions to write from the graph."`
	Worlds    int `default:"150" help:"How many made-up graphs to train on too."`
	Refusals  int `default:"2000" help:"How many off-topic and foreign questions to write."`
}

func (f servedFlags) options(ctx context.Context) (o train.Options, err error) {
	o = train.Options{
		Synthetic: f.Synthetic, Worlds: f.Worlds, Refusals: f.Refusals, Seed: f.Seed,
		Work: f.work(), Out: f.Out, Log: os.Stderr,
	}
	if min(f.Synthetic, f.Worlds, f.Refusals) < 0 {
		return o, badFlag("a number of questions or graphs cannot be negative")
	}
	if err := os.MkdirAll(filepath.Dir(f.Out), 0o755); err != nil {
		return o, err
	}
	if o.Dev, err = loadQuestions(f.Dev); err != nil {
		return o, err
	}
	o.Graph, err = f.openKB(ctx)
	return o, err
}

// lessonFlags say what a model is to learn from.
type lessonFlags struct {
	servedFlags
	Questions []string `arg:"" optional:"" help:"Files of questions with their queries: QALD, LC-QuAD or NSpM."`
	Templates string   `placeholder:"FILE" help:"DBNQA's templates, to fill in from the graph."`
	Filled    int      `default:"2000" help:"How many templates to fill in."`
	Swapped   int      `default:"3000" help:"How many questions to make by swapping the entities of those given."`
	Chains    int      `help:"How many more questions of two and three hops to write."`
	Sample    int      `default:"2000" help:"How many questions to write from the sample graph."`
	PerWorld  int      `default:"144" help:"How many to write from each made-up graph."`
}

func (c lessonFlags) lessons(ctx context.Context, epochs int, rate float64) (train.Options, error) {
	if epochs < 1 || !(rate > 0) || min(c.Chains, c.Filled, c.Swapped, c.Sample, c.PerWorld) < 0 {
		return train.Options{}, badFlag("--epochs and --rate must be above 0, and no number of questions below it")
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
		if o.Reward, err = c.rewardSpace(ctx, c.Reward); err != nil {
			return err
		}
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

type trainFallbackCmd struct {
	lessonFlags
	modelFlags
	Anew   bool    `help:"Replace the model's GFC, and do not go on from it."`
	Epochs int     `default:"3" help:"Passes over the questions."`
	Rate   float64 `default:"0.0015" help:"The highest learning rate."`
}

func (c trainFallbackCmd) Run(ctx context.Context) error {
	o, err := c.lessons(ctx, c.Epochs, c.Rate)
	if err != nil {
		return err
	}
	if o.From, err = c.openModel(ctx, c.localFlags); err != nil {
		return err
	}
	o.Encoder = o.From.BERT
	return train.Fallback(ctx, o, c.Anew)
}

type trainConfidenceCmd struct {
	servedFlags
	modelFlags
}

func (c trainConfidenceCmd) Run(ctx context.Context) error {
	if len(c.Dev) == 0 {
		return badFlag("--dev is needed: the questions to fit the confidence to")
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
