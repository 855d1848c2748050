package glove

import (
	"archive/zip"
	"context"
	"fmt"
	"io"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/zeebo/xxh3"

	"karl/internal/fetch"
)

// DefaultName names the vectors to use when the user has chosen none.
const DefaultName = "glove.6B.50d"

const (
	hubRepo   = "stanfordnlp/glove"
	extension = ".vectors" // of a converted file
)

// archives holds, for each name, the file on the hub that contains it.
var archives = map[string]string{
	"glove.6B.50d":           "glove.6B.zip",
	"glove.6B.100d":          "glove.6B.zip",
	"glove.6B.200d":          "glove.6B.zip",
	"glove.6B.300d":          "glove.6B.zip",
	"glove.42B.300d":         "glove.42B.300d.zip",
	"glove.840B.300d":        "glove.840B.300d.zip",
	"glove.twitter.27B.25d":  "glove.twitter.27B.zip",
	"glove.twitter.27B.50d":  "glove.twitter.27B.zip",
	"glove.twitter.27B.100d": "glove.twitter.27B.zip",
	"glove.twitter.27B.200d": "glove.twitter.27B.zip",
}

// Load opens the vectors that source stands for, which is one of:
//
//	glove.6B.50d                   a name, fetched from the Hugging Face hub
//	FILE.txt, FILE.zip             Stanford's text, or a zip with one such file
//	glove.6B.zip#glove.6B.50d.txt  one file of a zip that has several
//	FILE.vectors                   a file that Load converted earlier
//
// Downloads and converted files are kept in cacheDir; a file that changes is converted again.
// progress may be nil.
func Load(ctx context.Context, source, cacheDir string, progress io.Writer) (*Vectors, error) {
	if strings.EqualFold(filepath.Ext(source), extension) {
		return open(source)
	}
	from, converted, err := locate(source, cacheDir)
	if err != nil {
		return nil, err
	}
	if v, err := open(converted); err == nil { // a damaged or outdated one is made again
		return v, nil
	}
	if archive := archives[source]; archive != "" {
		if err := fetch.File(ctx, fetch.Request{URL: fetch.HubURL(hubRepo, archive), Path: from.path, Progress: progress}); err != nil {
			return nil, fmt.Errorf("cannot fetch %s; the path of a GloVe file works too: %w", source, err)
		}
	}
	if progress != nil {
		_, _ = fmt.Fprintf(progress, "Converting %s to %s\n", source, converted)
	}
	if err := from.read(func(r io.Reader) error { return convert(ctx, r, converted) }); err != nil {
		return nil, fmt.Errorf("%s: %w", from.path, err)
	}
	return open(converted)
}

// textFile is a file of Stanford's text, or a member of a zip.
type textFile struct{ path, member string }

// locate returns where the text of source is, and where its converted form belongs.
func locate(source, cacheDir string) (from textFile, converted string, err error) {
	if archive := archives[source]; archive != "" {
		return textFile{filepath.Join(cacheDir, archive), source + ".txt"}, filepath.Join(cacheDir, source+extension), nil
	}
	from.path = source
	if i := strings.LastIndexByte(source, '#'); i >= 0 && isZip(source[:i]) {
		from = textFile{source[:i], source[i+1:]}
	}
	info, err := os.Stat(from.path)
	if err != nil {
		return from, "", fmt.Errorf("%w; the vectors known by name are %s", err, strings.Join(slices.Sorted(maps.Keys(archives)), ", "))
	}
	absolute, err := filepath.Abs(source)
	key := xxh3.HashString(fmt.Sprintln(absolute, info.Size(), info.ModTime().UnixNano()))
	return from, filepath.Join(cacheDir, fmt.Sprintf("%016x%s", key, extension)), err
}

func isZip(name string) bool { return strings.EqualFold(filepath.Ext(name), ".zip") }

// read hands the text to use.
func (t textFile) read(use func(io.Reader) error) error {
	open := func() (io.ReadCloser, error) { return os.Open(t.path) }
	if isZip(t.path) {
		archive, err := zip.OpenReader(t.path)
		if err != nil {
			return err
		}
		defer archive.Close()
		member, err := t.choose(archive.File)
		if err != nil {
			return err
		}
		open = member.Open
	}
	text, err := open()
	if err != nil {
		return err
	}
	defer text.Close()
	return use(text)
}

// choose returns the member that t names or, if it names none, the only text file.
func (t textFile) choose(members []*zip.File) (*zip.File, error) {
	var (
		names []string
		last  *zip.File
	)
	for _, m := range members {
		if m.Name == t.member {
			return m, nil
		}
		if strings.EqualFold(path.Ext(m.Name), ".txt") && !strings.HasPrefix(path.Base(m.Name), ".") {
			names, last = append(names, m.Name), m
		}
	}
	if len(names) != 1 || t.member != "" {
		return nil, fmt.Errorf("its text files are %q; choose one as %s#NAME", names, filepath.Base(t.path))
	}
	return last, nil
}
