// Package berttest gives tests a real BERT, downloaded once to where karl itself keeps it.
package berttest

import (
	"os"
	"path/filepath"
	"testing"

	"karl/internal/bert"
	"karl/internal/torch"
)

// Cache returns the folder of downloaded encoders.
func Cache(tb testing.TB) string {
	tb.Helper()
	dir, err := os.UserCacheDir()
	if err != nil {
		tb.Fatal(err)
	}
	return filepath.Join(dir, "karl", "encoders")
}

// Load opens a checkpoint for the length of a test, on a GPU where there is one.
func Load(tb testing.TB, name string) *bert.Model {
	tb.Helper()
	device, err := torch.ParseDevice("auto")
	if err != nil {
		tb.Fatal(err)
	}
	m, err := bert.Load(tb.Context(), name, bert.Options{Cache: Cache(tb), Device: device})
	if err != nil {
		tb.Fatal(err)
	}
	tb.Cleanup(m.Close)
	return m
}
