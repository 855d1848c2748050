package kb

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"syscall"
	"unsafe"

	"github.com/google/renameio/v2"
	"github.com/zeebo/xxh3"
)

// An index file is the magic, the format version, the sections, and a checksum of all that. A section is its length
// in bytes and then an array as it lies in memory, padded to a multiple of a word.
const (
	magic = "karl-kb\n"
	// formatVersion changes with the layout, and with whatever decides the contents, such as graph.Fold and
	// graph.RangeOf.
	formatVersion = 2
	word          = 8
	checksumSize  = 16
)

var (
	errNotIndex = errors.New("not a karl index")
	errDamaged  = errors.New("the index is damaged or cut short; make it again with karl index")
)

// section is one of an index's arrays, seen as bytes.
type section struct {
	bytes []byte
	set   func([]byte)
}

func array[T any](a *[]T) section {
	size := int(unsafe.Sizeof(*new(T)))
	return section{
		bytes: unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(*a))), len(*a)*size),
		set:   func(b []byte) { *a = unsafe.Slice((*T)(unsafe.Pointer(unsafe.SliceData(b))), len(b)/size) },
	}
}

func (l *lists[T]) sections() []section { return []section{array(&l.starts), array(&l.items)} }
func (t *texts) sections() []section    { return []section{array(&t.ends), array(&t.bytes)} }
func (t *table) sections() []section {
	return append(t.texts.sections(), array(&t.tags), array(&t.slots))
}

// sections lists what the file holds, in order.
func (x *index) sections(header *[]byte) []section {
	return slices.Concat(
		[]section{
			array(header), array(&x.degrees), array(&x.labels), array(&x.predicates), array(&x.classes),
			array(&x.listed), array(&x.byValue), array(&x.names.entries), array(&x.names.alphabetical), array(&x.names.leaders),
		},
		x.terms.sections(), x.terms.forms.sections(), x.out.sections(), x.in.sections(), x.subjects.sections(),
		x.ancestors.sections(), x.implied.sections(),
		x.names.folded.sections(), x.names.words.sections(), x.names.postings.sections(), x.names.similar.sections(),
	)
}

func padding(size uint64) uint64 { return -size % word }

// createPending opens a file that takes path's place only once it is complete.
func createPending(path string) (*renameio.PendingFile, error) {
	return renameio.NewPendingFile(path, renameio.WithTempDir(filepath.Dir(path)), renameio.WithPermissions(0o644))
}

func (x *index) write(to io.Writer) error {
	header, err := json.Marshal(x.header)
	if err != nil {
		return err
	}
	hash := xxh3.New()
	w := bufio.NewWriter(io.MultiWriter(to, hash)) // keeps its first error for Flush
	_, _ = w.Write(binary.LittleEndian.AppendUint64([]byte(magic), formatVersion))
	for _, s := range x.sections(&header) {
		size := uint64(len(s.bytes))
		_, _ = w.Write(binary.LittleEndian.AppendUint64(nil, size))
		_, _ = w.Write(s.bytes)
		_, _ = w.Write(make([]byte, padding(size)))
	}
	if err := w.Flush(); err != nil {
		return err
	}
	sum := hash.Sum128().Bytes()
	_, err = to.Write(sum[:])
	return err
}

// verify checks a mapped index file and returns its checksum. It gives back each window once that is hashed, so that the
// pages which no question touches do not count as the process's memory.
func verify(file []byte) (string, error) {
	const window = 16 << 20
	end := len(file) - checksumSize
	if end < 2*word {
		return "", errDamaged
	}
	if v := binary.LittleEndian.Uint64(file[word:]); v != formatVersion {
		return "", fmt.Errorf("the index has format %d and this karl reads format %d; make it again with karl index",
			v, formatVersion)
	}
	hash := xxh3.New()
	for pages := range slices.Chunk(file[:end], window) {
		_, _ = hash.Write(pages)
		_ = syscall.Madvise(pages, syscall.MADV_DONTNEED) // they stay in the system's cache
	}
	if sum := hash.Sum128().Bytes(); !bytes.Equal(sum[:], file[end:]) {
		return "", errDamaged
	}
	return hex.EncodeToString(file[end:]), nil
}

func startsAsIndex(f io.ReaderAt) bool {
	start := make([]byte, len(magic))
	_, err := f.ReadAt(start, 0)
	return err == nil && bytes.Equal(start, []byte(magic))
}

// attach points the index's arrays into a verified file's bytes.
func (x *index) attach(file []byte) error {
	rest := file[2*word : len(file)-checksumSize]
	var header []byte
	for _, s := range x.sections(&header) {
		if len(rest) < word || len(rest)%word != 0 {
			return errDamaged
		}
		size := binary.LittleEndian.Uint64(rest)
		if rest = rest[word:]; size > uint64(len(rest)) {
			return errDamaged
		}
		s.set(rest[:size])
		rest = rest[size+padding(size):]
	}
	if len(rest) > 0 || json.Unmarshal(header, &x.header) != nil || int(x.Answerable) > len(x.predicates) {
		return errDamaged
	}
	return nil
}
