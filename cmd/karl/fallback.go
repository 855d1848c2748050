package main

import (
	"context"

	"karl/train"
)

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
