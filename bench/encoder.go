package main

import (
	"context"
	"os"
	"path/filepath"
	"slices"

	"karl/internal/bert"
)

const encoderBatch = 32

// encoder times BERT from text to hidden states, for one question and for a batch.
func (b *bench) encoder(ctx context.Context) error {
	questions, err := b.sample()
	if err != nil {
		return err
	}
	cache, _ := os.UserCacheDir()
	model, err := bert.Load(ctx, bert.MiniLM, bert.Options{Cache: filepath.Join(cache, "karl", "encoders"), Progress: os.Stderr})
	if err != nil {
		return err
	}
	defer model.Close()
	read := func(texts []string) error {
		_, err := model.Read(ctx, texts, nil)
		return err
	}
	if err := read(questions); err != nil { // to warm up
		return err
	}
	questions = slices.Repeat(questions, 3) // one pass is too short to outlast a slow moment
	batches := slices.Collect(slices.Chunk(slices.Repeat(questions, encoderBatch), encoderBatch))
	batches = batches[:min(len(batches), 11)]
	single, err := timeEach(slices.Collect(slices.Chunk(questions, 1)), read)
	if err != nil {
		return err
	}
	batched, err := timeEach(batches, read)
	if err != nil {
		return err
	}
	peers, err := b.peer(ctx, "encoder.py", map[string]any{"questions": questions, "batches": batches})
	if err != nil {
		return err
	}
	b.race("One question, transformers", single.median(), peers["transformers one"], goal{2, 2})
	b.race("One question, ONNX Runtime", single.median(), peers["onnx one"], goal{target: 1})
	b.race("32 questions, transformers", batched.median(), peers["transformers batch"], goal{target: 1})
	b.race("32 questions, ONNX Runtime", batched.median(), peers["onnx batch"], goal{target: 1})
	return nil
}
