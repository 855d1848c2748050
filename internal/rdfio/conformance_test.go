package rdfio

import (
	"archive/tar"
	"errors"
	"fmt"
	"io"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/klauspost/compress/gzip"
	"github.com/zeebo/xxh3"

	"karl/query"
)

// canonical returns a graph's distinct triples in order, with each blank node named by a hash of its surroundings.
func canonical(triples []triple) []string {
	names := map[query.Term]uint64{}
	spell := func(t triple) (line string) {
		for _, term := range t {
			if term.Kind == query.KindBlank {
				line += fmt.Sprintf("_:%x ", names[term])
			} else {
				line += fmt.Sprintf("%d%q^^%s@%s ", term.Kind, term.Value, term.Datatype, term.Lang)
			}
		}
		return line
	}
	distinct := map[triple]bool{}
	for _, t := range triples {
		distinct[t] = true
	}
	for range 8 {
		next := map[query.Term]uint64{}
		for t := range distinct {
			next[t[0]] += xxh3.HashString("subject " + spell(t))
			next[t[2]] += xxh3.HashString("object " + spell(t))
		}
		names = next
	}
	var lines []string
	for t := range distinct {
		lines = append(lines, spell(t))
	}
	slices.Sort(lines)
	return lines
}

// TestOrdinaryFiles needs ../shared.
func TestOrdinaryFiles(t *testing.T) {
	paths, _ := filepath.Glob(sharedData(t, "rdf-cases") + "/*.[to][tw]l")
	if len(paths) == 0 {
		t.Fatal("no cases")
	}
	read := func(path string) []string {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		return canonical(mustRead(t, path, string(text)))
	}
	for _, path := range paths {
		if diff := cmp.Diff(read(strings.TrimSuffix(path, filepath.Ext(path))+".expected.nt"), read(path)); diff != "" {
			t.Errorf("%s:\n%s", path, diff)
		}
	}
}

// TestW3C needs ../shared. It runs the positive and evaluation tests, and logs how many negative ones are refused.
func TestW3C(t *testing.T) {
	const manifest = "http://www.w3.org/2001/sw/DataAccess/tests/test-manifest#"
	files := untar(t, sharedData(t, "w3c-rdf-tests.tar.gz"))
	const root = "https://w3c.github.io/rdf-tests/rdf/rdf11/"
	read := func(iri string) (triples []triple, err error) {
		text, found := files[strings.TrimPrefix(iri, root)]
		if !found {
			t.Fatalf("no file %s", iri)
		}
		return triples, parsers[path.Ext(iri)](&document{text: strings.NewReader(text), base: iri, emit: func(s, p, o query.Term) error {
			triples = append(triples, triple{s, p, o})
			return nil
		}})
	}
	for _, suite := range []string{"rdf-n-triples", "rdf-turtle", "rdf-xml"} {
		listing, err := read(root + suite + "/manifest.ttl")
		if err != nil {
			t.Fatal(err)
		}
		field := map[[2]string]string{}
		for _, t := range listing {
			field[[2]string{t[0].Value, t[1].Value}] = t[2].Value
		}
		var positive, passed, negative, refused int
		for _, entry := range listing {
			test, action := entry[0].Value, entry[2].Value
			if entry[1].Value != manifest+"action" {
				continue
			}
			got, err := read(action)
			if strings.Contains(field[[2]string{test, query.Type}], "Negative") {
				if negative++; err != nil {
					refused++
				}
				continue
			}
			if result := field[[2]string{test, manifest + "result"}]; result != "" && err == nil {
				want, wantErr := read(result)
				if diff := cmp.Diff(canonical(want), canonical(got)); diff != "" || wantErr != nil {
					err = errors.Join(wantErr, errors.New(diff))
				}
			}
			if positive++; err == nil {
				passed++
			} else {
				t.Errorf("%s: %v", action, err)
			}
		}
		if positive == 0 {
			t.Errorf("%s has no tests", suite)
		}
		t.Logf("%s: %d of %d positive tests pass, %d of %d negative ones are refused", suite, passed, positive, refused, negative)
	}
}

func untar(t *testing.T, name string) map[string]string {
	f, err := os.Open(name)
	if err != nil {
		t.Fatal(err)
	}
	defer f.Close()
	z, err := gzip.NewReader(f)
	if err != nil {
		t.Fatal(err)
	}
	files := map[string]string{}
	for archive := tar.NewReader(z); ; {
		header, err := archive.Next()
		if errors.Is(err, io.EOF) {
			return files
		} else if err != nil {
			t.Fatal(err)
		}
		text, _ := io.ReadAll(archive)
		files[path.Clean(header.Name)] = string(text)
	}
}
