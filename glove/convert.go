package glove

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/blevesearch/vellum"
	"github.com/google/renameio/v2"
	"github.com/zeebo/xxh3"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// maxLine is the most bytes in one word's line. Stanford's widest have about 3,000.
const maxLine = 1 << 20

// convert turns lines of "word 0.1 -0.2 ..." into the file at path, which appears only once it is whole.
func convert(ctx context.Context, text io.Reader, path string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	file, err := renameio.NewPendingFile(path, renameio.WithTempDir(filepath.Dir(path)), renameio.WithPermissions(0o644))
	if err != nil {
		return err
	}
	defer file.Cleanup() //nolint:errcheck // it only removes an unfinished file
	hash := xxh3.New()
	out := bufio.NewWriterSize(io.MultiWriter(file, hash), 1<<20) // keeps the first error for Flush
	_, _ = out.Write(le.AppendUint32([]byte(magic), version))
	rows, width, err := writeRows(ctx, out, text)
	if err != nil {
		return err
	}
	if err := writeWords(out, rows); err != nil {
		return err
	}
	_, _ = out.Write(le.AppendUint32(le.AppendUint32(nil, uint32(width)), uint32(len(rows))))
	if err := out.Flush(); err != nil {
		return err
	}
	if _, err := file.Write(le.AppendUint64(nil, hash.Sum64())); err != nil {
		return err
	}
	return file.CloseAtomicallyReplace()
}

// writeRows writes the vectors and returns each word's row. A repeated word keeps its first vector.
func writeRows(ctx context.Context, out io.Writer, text io.Reader) (rows map[string]uint64, width int, err error) {
	rows = map[string]uint64{}
	lines := bufio.NewScanner(transform.NewReader(text, unicode.BOMOverride(transform.Nop)))
	lines.Buffer(nil, maxLine)
	for n := 1; lines.Scan() && ctx.Err() == nil; n++ {
		// Only ASCII blanks divide fields: a no-break space is a word in some of Stanford's files.
		fields := strings.FieldsFunc(lines.Text(), func(r rune) bool { return r == ' ' || r == '\t' })
		if len(fields) == 0 {
			continue
		}
		if width == 0 {
			width = len(fields) - 1
		}
		word, row, err := parseRow(fields, width)
		if err != nil {
			return nil, 0, fmt.Errorf("line %d: %w", n, err)
		}
		if _, repeated := rows[word]; repeated {
			continue
		}
		rows[strings.Clone(word)] = uint64(len(rows))
		if _, err := out.Write(row); err != nil {
			return nil, 0, err
		}
	}
	switch err := errors.Join(ctx.Err(), lines.Err()); {
	case errors.Is(err, bufio.ErrTooLong):
		return nil, 0, fmt.Errorf("a line is longer than %d bytes", maxLine)
	case err == nil && len(rows) == 0:
		return nil, 0, errors.New("it holds no vectors")
	default:
		return rows, width, err
	}
}

// parseRow reads the last width fields as numbers. The rest is the word, which may have spaces.
func parseRow(fields []string, width int) (word string, row []byte, err error) {
	start := len(fields) - width
	if start < 1 || width == 0 {
		return "", nil, fmt.Errorf("expected a word and %d numbers", max(width, 1))
	}
	if _, extra := number(fields[start-1]); extra && start > 1 {
		return "", nil, fmt.Errorf("it has more numbers than the first line, which has %d; remove any header", width)
	}
	row = make([]byte, 0, 4*width)
	for _, field := range fields[start:] {
		x, ok := number(field)
		if !ok {
			return "", nil, fmt.Errorf("%.20q is not a number", field)
		}
		row = le.AppendUint32(row, math.Float32bits(x))
	}
	return strings.Join(fields[:start], " "), row, nil
}

func number(field string) (float32, bool) {
	x, err := strconv.ParseFloat(field, 32)
	return float32(x), err == nil && !math.IsNaN(x) && !math.IsInf(x, 0)
}

func writeWords(out io.Writer, rows map[string]uint64) error {
	builder, err := vellum.New(out, nil)
	if err != nil {
		return err
	}
	for _, word := range slices.Sorted(maps.Keys(rows)) {
		if err := builder.Insert([]byte(word), rows[word]); err != nil {
			return err
		}
	}
	return builder.Close()
}
