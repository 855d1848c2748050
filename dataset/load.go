package dataset

import (
	"archive/zip"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"karl/query"
)

// MaxFileSize is the most bytes that one question file may hold, unpacked.
const MaxFileSize = 1 << 30

// Load reads the questions at path, by its extension:
//
//	.json            QALD or LC-QuAD
//	.txt, .tsv       MetaQA, WebQSP in the same form, or PathQuestion
//	.en, .sparql     that one NSpM pair
//	.zip, a folder   every NSpM pair inside
//
// A gold query that package query does not read leaves Query nil. A file without questions is an error.
func Load(path string) ([]Question, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	questions, err := load(path, info.IsDir())
	if err == nil && len(questions) == 0 {
		err = errors.New("it holds no questions")
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	for i, q := range questions {
		if q.SPARQL != "" {
			questions[i].Query, _ = query.Parse(q.SPARQL)
		}
	}
	return questions, nil
}

func load(path string, folder bool) ([]Question, error) {
	if folder {
		return readPairs(os.DirFS(path))
	}
	parent, name := beside(path)
	switch extension(name) {
	case ".json":
		return readJSON(parent, name)
	case ".txt", ".tsv":
		return readTabbed(path)
	case ".en", ".sparql":
		return readPair(parent, name)
	case ".zip":
		archive, err := zip.OpenReader(path)
		if err != nil {
			return nil, err
		}
		defer archive.Close()
		return readPairs(archive)
	}
	return nil, errors.New("a question file must end in .json, .txt, .tsv, .en, .sparql or .zip")
}

// beside returns the folder that holds path, and the name that path has there.
func beside(path string) (fs.FS, string) { return os.DirFS(filepath.Dir(path)), filepath.Base(path) }

func extension(name string) string { return strings.ToLower(filepath.Ext(name)) }

// readText returns a file's text as UTF-8, without a byte order mark.
func readText(folder fs.FS, name string) ([]byte, error) {
	file, err := folder.Open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	if info.Size() > MaxFileSize { // archive/zip fails an entry that outgrows its stated size
		return nil, fmt.Errorf("it is larger than %d MiB", MaxFileSize>>20)
	}
	text, err := io.ReadAll(transform.NewReader(file, unicode.BOMOverride(transform.Nop)))
	if err == nil && (!utf8.Valid(text) || bytes.IndexByte(text, 0) >= 0) {
		err = errors.New("it is not UTF-8 text; save it as UTF-8")
	}
	return text, err
}

var newlines = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// readLines returns a file's lines, without their ends.
func readLines(folder fs.FS, name string) ([]string, error) {
	text, err := readText(folder, name)
	return strings.Split(newlines.Replace(string(text)), "\n"), err
}

func readJSON(folder fs.FS, name string) ([]Question, error) {
	text, err := readText(folder, name)
	if err != nil {
		return nil, err
	}
	read := readQALD
	if bytes.HasPrefix(bytes.TrimSpace(text), []byte("[")) {
		read = readLCQuAD
	}
	questions, err := read(text)
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		err = fmt.Errorf("line %d: not valid JSON: %w", 1+bytes.Count(text[:syntax.Offset], []byte("\n")), err)
	}
	return questions, err
}
