// Package rdfio reads graph files as streams of triples: N-Triples, N-Quads, Turtle, RDF/XML and plain separated
// triples, each as it is or compressed with gzip, bzip2 or zstd. A file's name says which.
package rdfio

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"karl/query"
)

// The limits on a file. Past them it is refused.
const (
	maxText  = 32 << 20 // bytes in one line or literal
	maxStem  = 2 << 10  // bytes in what is repeated at each use: a prefix, a base, a namespace or an XML entity
	maxDepth = 256      // brackets or XML elements inside each other
)

// Options says how to read.
type Options struct {
	// Skip passes over broken lines and counts them. Damaged compression, broken XML and a limit still end the read.
	Skip bool
	// Progress, when set, is told now and then how much of the file is read, on the goroutine that calls emit.
	Progress func(compressedBytesRead int64)
}

// parsers has the parser for each extension.
var parsers = map[string]func(*document) error{
	".nt": parseNTriples, ".ntriples": parseNTriples, ".nq": parseNQuads, ".nquads": parseNQuads,
	".ttl": parseTurtle, ".turtle": parseTurtle, ".n3": parseTurtle,
	".rdf": parseXML, ".rdfs": parseXML, ".owl": parseXML, ".xml": parseXML,
	".txt": parsePlain, ".tsv": parsePlain,
}

// companions are the names, less extension, of files that lie beside graphs and hold none.
var companions = []string{"readme", "license", "licence", "notice", "catalog-v001"}

// splitName takes "dir/Graph.NT.gz" apart into "graph", ".nt" and ".gz".
func splitName(path string) (stem, format, compression string) {
	stem = strings.ToLower(filepath.Base(path))
	if ext := filepath.Ext(stem); decompressors[ext] != nil {
		stem, compression = strings.TrimSuffix(stem, ext), ext
	}
	format = filepath.Ext(stem)
	return strings.TrimSuffix(stem, format), format, compression
}

// Supported reports whether a file's name is that of a graph file. README.txt and its like are not.
func Supported(path string) bool {
	stem, format, _ := splitName(path)
	return parsers[format] != nil && !slices.Contains(companions, stem)
}

// ReadFile is Read on the file at path.
func ReadFile(ctx context.Context, path string, o Options, emit func(s, p, o query.Term) error) (skipped int, err error) {
	f, err := os.Open(path)
	if err != nil {
		return 0, err
	}
	defer f.Close()
	return Read(ctx, path, f, o, emit)
}

// Read calls emit with each triple of r in order, on the caller's goroutine, and returns how many broken lines it
// skipped. The name gives the format and the compression. Every error names the file and wraps its cause, which may
// be emit's or the context's error; a broken line's reads "name:line: what is wrong".
//
// A term's strings may be parts of a large chunk of the file. They stay valid, but keep that chunk in memory: clone
// what is kept. A blank node's label means something only within its file.
func Read(ctx context.Context, name string, r io.Reader, o Options, emit func(s, p, o query.Term) error) (skipped int, err error) {
	_, format, compression := splitName(name)
	parse := parsers[format]
	if parse == nil {
		return 0, fmt.Errorf("%s: the name must end in .nt, .nq, .ttl, .rdf, .owl, .tsv or .txt, "+
			"and then may have .gz, .bz2 or .zst", name)
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	text, release, err := openText(ctx, r, compression, o.Progress)
	if err != nil {
		return 0, fmt.Errorf("%s: %w", name, err)
	}
	defer release()
	d := &document{text: text, base: "file:///" + escapeName(filepath.Base(name)), emit: emit, skip: o.Skip}
	err = parse(d)
	if broken, ok := errors.AsType[*syntaxError](err); ok {
		err = fmt.Errorf("%s:%d: %w", name, broken.line, err)
	} else if err != nil {
		err = fmt.Errorf("%s: %w", name, err)
	}
	return d.skipped, err
}

// document is a file that is being read.
type document struct {
	text    io.Reader
	base    string // what relative IRIs are resolved against
	emit    func(s, p, o query.Term) error
	skip    bool
	skipped int
	blanks  int
}

// syntaxError is a fault in a file's text.
type syntaxError struct {
	line    int
	message string
	final   bool // reading cannot go on after it
}

func (e *syntaxError) Error() string { return e.message }

// forgive reports whether reading goes on after err, and counts it if so.
func (d *document) forgive(err error) bool {
	broken, ok := errors.AsType[*syntaxError](err)
	if !ok || broken.final || !d.skip {
		return false
	}
	d.skipped++
	return true
}

// newBlank returns a blank node with a label that no file may use.
func (d *document) newBlank() query.Term {
	d.blanks++
	return blank(strconv.Itoa(-d.blanks))
}

// list emits an RDF collection of the items that next gives until it gives an absent term, and returns its head.
func (d *document) list(next func() (query.Term, error)) (query.Term, error) {
	first, rest, end := query.IRI(query.RDF+"first"), query.IRI(query.RDF+"rest"), query.IRI(query.RDF+"nil")
	var head, last query.Term
	for {
		item, err := next()
		if err != nil {
			return head, err
		}
		cell := end
		if !item.IsZero() {
			cell = d.newBlank()
		}
		if head.IsZero() {
			head = cell
		} else if err := d.emit(last, rest, cell); err != nil {
			return head, err
		}
		if item.IsZero() {
			return head, nil
		}
		if err := d.emit(cell, first, item); err != nil {
			return head, err
		}
		last = cell
	}
}

func blank(label string) query.Term { return query.Term{Kind: query.KindBlank, Value: label} }
