// Package glove gives GloVe word vectors. It reads Stanford's text once and keeps it in a file that opens at once.
package glove

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"os"

	"github.com/blevesearch/vellum"
	"github.com/edsrzf/mmap-go"
	"github.com/zeebo/xxh3"
)

// A converted file is, in little-endian order:
//
//	magic, version uint32
//	rows × width float32
//	an FST from each word to its row
//	width uint32, rows uint32
//	the XXH3 hash of all that, uint64
const (
	magic       = "karl-vectors"
	version     = 1
	headerSize  = len(magic) + 4
	trailerSize = 16
)

var (
	le         = binary.LittleEndian
	errDamaged = errors.New("the file is damaged")
)

// Vectors maps words to vectors of one width. It is safe for concurrent use.
type Vectors struct {
	mapped mmap.MMap
	rows   []byte
	words  *vellum.FST
	width  int
}

// open maps a converted file into memory.
func open(path string) (*Vectors, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	mapped, err := mmap.Map(file, mmap.RDONLY, 0)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	v := &Vectors{mapped: mapped}
	if err := v.read(); err != nil {
		return nil, errors.Join(fmt.Errorf("%s: %w", path, err), v.Close())
	}
	return v, nil
}

func (v *Vectors) read() (err error) {
	data := v.mapped
	if len(data) < headerSize+trailerSize || !bytes.HasPrefix(data, []byte(magic)) {
		return errDamaged
	}
	if got := le.Uint32(data[len(magic):]); got != version {
		return fmt.Errorf("the file has format version %d, and karl reads version %d", got, version)
	}
	body, trailer := data[headerSize:len(data)-trailerSize], data[len(data)-trailerSize:]
	width, rows := uint64(le.Uint32(trailer)), uint64(le.Uint32(trailer[4:]))
	if le.Uint64(trailer[8:]) != xxh3.Hash(data[:len(data)-8]) || width*rows > uint64(len(body))/4 {
		return errDamaged
	}
	v.width, v.rows = int(width), body[:4*width*rows]
	v.words, err = vellum.Load(body[len(v.rows):])
	return err
}

// Width returns how many numbers a vector has.
func (v *Vectors) Width() int { return v.width }

// Vector returns a copy of the vector of word, spelled exactly so, or nil if there is none.
func (v *Vectors) Vector(word string) []float32 {
	row, ok, err := v.words.Get([]byte(word))
	if err != nil || !ok {
		return nil
	}
	data := v.rows[4*v.width*int(row):]
	vector := make([]float32, v.width)
	for i := range vector {
		vector[i] = math.Float32frombits(le.Uint32(data[4*i:]))
	}
	return vector
}

// Close unmaps the file. v must not be used afterwards.
func (v *Vectors) Close() error { return v.mapped.Unmap() }
