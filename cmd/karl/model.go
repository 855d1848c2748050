package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"karl/answer"
	"karl/internal/bert"
	"karl/internal/torch"
	"karl/models"
)

// bertOptions keeps encoders in the user's cache whatever the data folder, since they are the same for every graph.
func (f localFlags) bertOptions() (bert.Options, error) {
	device, err := torch.ParseDevice(f.Device)
	dir := filepath.Join(f.DataDir, "encoders")
	if cache, missing := os.UserCacheDir(); missing == nil {
		dir = filepath.Join(cache, "karl", "encoders")
	}
	return bert.Options{Cache: dir, Device: device, Progress: os.Stderr}, err
}

// modelFlags name a trained model.
type modelFlags struct {
	Model   string `default:"shipped" placeholder:"PATH" help:"A model file from karl train. Default: the shipped model."`
	Encoder string `placeholder:"DIR" help:"A folder with the model's BERT checkpoint, in place of the download."`
}

func (f modelFlags) openModel(ctx context.Context, local localFlags) (*answer.Model, error) {
	file, err := readModel(f.Model)
	if err != nil {
		return nil, err
	}
	return local.loadModel(ctx, f.Model, file, f.Encoder)
}

func readModel(path string) ([]byte, error) {
	if path == "shipped" {
		return models.KARL, nil
	}
	file, err := os.ReadFile(path)
	if err != nil {
		return nil, fmt.Errorf("model: %w", err)
	}
	return file, nil
}

func (f localFlags) loadModel(ctx context.Context, name string, file []byte, encoder string) (*answer.Model, error) {
	options, err := f.bertOptions()
	if err != nil {
		return nil, err
	}
	return answer.LoadModel(ctx, name, file, encoder, options)
}

// answering loads a model to answer with. Of its parts, only the encoder is faster on a GPU.
func (f sourceFlags) answering(ctx context.Context, name string, file []byte) (*answer.Model, error) {
	options, err := f.bertOptions()
	if err != nil {
		return nil, err
	}
	options.EncoderOnly = strings.EqualFold(f.Device, "auto")
	model, err := answer.LoadModel(ctx, name, file, f.Encoder, options)
	if err == nil && f.Threshold != nil {
		model.Ranker.Threshold = *f.Threshold
	}
	return model, err
}

// modelPath returns the file that --model stands for, or "shipped".
func (f sourceFlags) modelPath() (string, error) {
	if f.Model == "live" {
		version, err := f.shelf().LiveModel()
		if version == "" {
			return "shipped", err
		}
		return f.shelf().ModelPath(version), nil
	}
	if _, err := os.Stat(f.shelf().ModelPath(f.Model)); err == nil && plainName.MatchString(f.Model) {
		return f.shelf().ModelPath(f.Model), nil
	}
	return f.Model, nil
}
