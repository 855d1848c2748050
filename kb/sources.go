package kb

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"karl/internal/rdfio"
	"karl/query"
)

// source is one RDF document.
type source struct {
	size  int64
	stamp string // changes when the document does
	read  func(ctx context.Context, o rdfio.Options, emit func(s, p, o query.Term) error) (skipped int, err error)
}

func bytesSource(name string, data []byte, stamp string) source {
	return source{int64(len(data)), stamp, func(ctx context.Context, o rdfio.Options, emit func(s, p, o query.Term) error) (int, error) {
		return rdfio.Read(ctx, name, bytes.NewReader(data), o, emit)
	}}
}

// fileSources returns the files that paths name, and the RDF files in and under the folders that they name.
func fileSources(paths []string) ([]source, error) {
	if len(paths) == 0 {
		return nil, errors.New("no RDF files to index")
	}
	var sources []source
	var seen []string
	for _, path := range paths {
		files, err := rdfFiles(path)
		if err != nil {
			return nil, err
		}
		for _, file := range files {
			info, statErr := os.Stat(file)
			absolute, err := filepath.Abs(file)
			if err := errors.Join(statErr, err); err != nil {
				return nil, err
			}
			at, repeated := slices.BinarySearch(seen, absolute)
			if repeated {
				continue
			}
			seen = slices.Insert(seen, at, absolute)
			sources = slices.Insert(sources, at, source{
				size:  info.Size(),
				stamp: fmt.Sprint(absolute, " ", info.Size(), " ", info.ModTime().UnixNano()),
				read: func(ctx context.Context, o rdfio.Options, emit func(s, p, o query.Term) error) (int, error) {
					return rdfio.ReadFile(ctx, file, o, emit)
				},
			})
		}
	}
	return sources, nil
}

func rdfFiles(path string) ([]string, error) {
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return nil, err
	case isIndex(path):
		return nil, fmt.Errorf("%s is an index, which cannot be combined with other files or indexed again", path)
	case !info.IsDir():
		return []string{path}, nil
	}
	var files []string
	err = fs.WalkDir(os.DirFS(path), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil {
			return fmt.Errorf("%s: %w", path, err)
		}
		hidden := name != "." && strings.HasPrefix(entry.Name(), ".")
		if hidden && entry.IsDir() {
			return fs.SkipDir
		}
		if !hidden && !entry.IsDir() && rdfio.Supported(name) {
			files = append(files, filepath.Join(path, name))
		}
		return nil
	})
	if err == nil && len(files) == 0 {
		err = fmt.Errorf("%s: the folder has no RDF files", path)
	}
	return files, err
}

func isIndex(path string) bool {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return false
	}
	f, err := os.Open(path)
	if err != nil {
		return false
	}
	defer f.Close()
	return startsAsIndex(f)
}
