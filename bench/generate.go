package main

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"

	"github.com/klauspost/compress/zstd"

	"karl/query"
)

// hubLinks is the number of links to an entity from which all copies share it, as all of DBpedia shares its countries.
const hubLinks = 1000

var resource = []byte("<" + query.DBR)

// generate writes copies of a graph into dir, one compressed file each. The first is the graph itself.
// The others respell the longest word of each entity and text and change a digit of each number and date, and
// keep the relations, the classes and the links to hubs. So the names multiply, and hubs and classes grow.
func generate(files []string, dir string, copies int, seed uint64) (err error) {
	links := map[string]int{}
	err = eachLine(files, func(line []byte) {
		if _, object := splitTriple(line); bytes.HasPrefix(object, resource) {
			links[string(object)]++
		}
	})
	if err != nil {
		return err
	}
	random := rand.New(rand.NewPCG(seed, 0))
	writers, ciphers := make([]*bufio.Writer, copies), make([]cipher, copies)
	for i := range copies {
		file, createErr := os.Create(copyPath(dir, i))
		if createErr != nil {
			return createErr
		}
		z, _ := zstd.NewWriter(file, zstd.WithEncoderLevel(zstd.SpeedFastest), zstd.WithEncoderConcurrency(1))
		writers[i], ciphers[i] = bufio.NewWriterSize(z, 1<<16), newCipher(i, random) // a writer keeps its first error
		defer func() { err = errors.Join(err, writers[i].Flush(), z.Close(), file.Close()) }()
	}
	var original []byte
	return eachLine(files, func(line []byte) {
		subject, object := splitTriple(line)
		first, second := variablePart(subject), variablePart(object)
		if links[string(object)] >= hubLinks {
			second = nil
		}
		original = append(append(original[:0], first...), second...)
		for i, w := range writers {
			ciphers[i].apply(first, original)
			ciphers[i].apply(second, original[len(first):])
			_, _ = w.Write(line)
			_ = w.WriteByte('\n')
		}
	})
}

func copyPath(dir string, nth int) string {
	return filepath.Join(dir, fmt.Sprintf("copy-%02d.nt.zst", nth))
}

// splitTriple returns the first and last terms of a line of N-Triples, as parts of it.
func splitTriple(line []byte) (subject, object []byte) {
	space := []byte(" ")
	subject, rest, _ := bytes.Cut(line, space)
	_, object, _ = bytes.Cut(rest, space)
	return subject, bytes.TrimSuffix(object, []byte(" ."))
}

// variablePart returns the part of a term that differs between copies, which may be empty.
func variablePart(term []byte) []byte {
	if name, ok := bytes.CutPrefix(term, resource); ok {
		return longestWord(name)
	}
	end := bytes.LastIndexByte(term, '"')
	if end <= 0 || bytes.IndexByte(term, '\\') >= 0 {
		return nil
	}
	if text := term[1:end]; !bytes.HasPrefix(term[end:], []byte(`"^^`)) {
		return longestWord(text)
	} else if len(text) > 3 && '0' <= text[3] && text[3] <= '9' {
		return text[3:4] // of a date, the year's last digit
	}
	return nil
}

// longestWord returns the first of the longest runs of ASCII letters before any qualifier in brackets.
func longestWord(name []byte) (longest []byte) {
	start := 0
	for i, c := range name {
		switch {
		case c == '(' && longest != nil:
			return longest
		case c|0x20 < 'a' || c|0x20 > 'z':
			start = i + 1
		case i+1-start > len(longest):
			longest = name[start : i+1]
		}
	}
	return longest
}

// cipher swaps vowels for vowels, consonants for consonants and digits for digits.
type cipher [256]byte

// newCipher returns the cipher of one copy. That of the first changes nothing.
func newCipher(nth int, random *rand.Rand) (c cipher) {
	for digit := range 10 {
		c['0'+digit] = byte('0' + (digit+nth)%10)
	}
	for _, letters := range []string{"aeiou", "bcdfghjklmnpqrstvwxyz"} {
		for from, to := range random.Perm(len(letters)) {
			if nth == 0 {
				to = from
			}
			c[letters[from]], c[letters[from]^0x20] = letters[to], letters[to]^0x20
		}
	}
	return c
}

func (c *cipher) apply(to, from []byte) {
	for i := range to {
		to[i] = c[from[i]]
	}
}

// eachLine visits the lines of files that are compressed with zstd. A visit may change its line.
func eachLine(files []string, visit func(line []byte)) error {
	for _, path := range files {
		err := decompress(path, func(text io.Reader) error {
			lines := bufio.NewScanner(text)
			for lines.Buffer(make([]byte, 1<<16), 1<<25); lines.Scan(); {
				visit(lines.Bytes())
			}
			return lines.Err()
		})
		if err != nil {
			return err
		}
	}
	return nil
}

func decompress(path string, read func(text io.Reader) error) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	z, _ := zstd.NewReader(file) // only an option can fail
	defer z.Close()
	if err := read(z); err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	return nil
}
