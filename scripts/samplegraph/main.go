// Command samplegraph builds the sample graph that karl embeds, from pinned data packages. It needs npm and pip.
//
//	go run ./scripts/samplegraph
package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"os"
	"path/filepath"

	"github.com/google/renameio/v2"
	"github.com/klauspost/compress/zstd"
)

func main() {
	out := flag.String("out", "models/sample.nt.zst", "the file to write")
	cache := flag.String("cache", filepath.Join(os.TempDir(), "karl-samplegraph"), "the folder that keeps the packages")
	flag.Parse()
	log.SetFlags(0)
	if err := run(context.Background(), *cache, *out); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context, cache, out string) error {
	data, err := load(ctx, cache)
	if err != nil {
		return err
	}
	b := newBuilder()
	b.addOntology()
	countries := b.addCountries(data)
	if err := b.addCities(data, countries); err != nil {
		return err
	}
	b.addFilms(data.films)
	if unused := b.fixes.unused(); unused != nil {
		return fmt.Errorf("these lines of fixes.tsv match nothing: %q", unused)
	}
	encoder, err := zstd.NewWriter(nil, zstd.WithEncoderLevel(zstd.SpeedBestCompression))
	if err != nil {
		return err
	}
	log.Printf("%s: %d triples", out, len(b.lines))
	return renameio.WriteFile(out, encoder.EncodeAll(b.nTriples(), nil), 0o644)
}
