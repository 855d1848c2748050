package train

import (
	"bufio"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/zeebo/xxh3"

	"karl/internal/bert"
	"karl/internal/nn"
)

// A file of states holds, for each text, its hash and the size of its states in 8 bytes each, and then the states.
// Its name has the format's version.
const statesName = "states-v1-%016x.bin"

// read gives every lesson its BERT states. BERT is frozen, so they are computed once and kept in the work folder.
func (r *run) read(ctx context.Context) error {
	path := filepath.Join(r.Work, fmt.Sprintf(statesName, xxh3.HashString(r.Encoder.Name)))
	data, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	stored, whole := map[uint64][]uint16{}, 0
	for rest := data; len(rest) >= 16 && binary.LittleEndian.Uint64(rest[8:]) <= uint64(len(rest)-16); rest = data[whole:] {
		size := int(binary.LittleEndian.Uint64(rest[8:]))
		stored[binary.LittleEndian.Uint64(rest)] = nn.Cast[uint16](rest[16 : 16+size])
		whole += 16 + size
	}
	var unread []*bert.Text
	distinct := map[string]*bert.Text{}
	for _, l := range r.lessons() {
		if l.text = distinct[l.Text]; l.text != nil {
			continue
		}
		l.text = &bert.Text{Raw: l.Text, Tokens: r.Encoder.Tokenize(l.Text), States: stored[xxh3.HashString(l.Text)]}
		if distinct[l.Text] = l.text; len(l.text.States) != len(l.text.Tokens)*2*r.Encoder.Width {
			unread = append(unread, l.text)
		}
	}

	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o644)
	if err != nil {
		return err
	}
	defer file.Close()
	if err := file.Truncate(int64(whole)); err != nil { // a run that was killed may have left half a record
		return err
	}
	out, done := bufio.NewWriter(file), r.progress("reading with BERT", len(unread))
	for chunk := range slices.Chunk(unread, 4096) {
		raw := make([]string, len(chunk))
		for i, text := range chunk {
			raw[i] = text.Raw
		}
		texts, err := r.Encoder.Read(ctx, raw, done)
		if err != nil {
			return err
		}
		for i, text := range texts {
			*chunk[i] = *text
			record := binary.LittleEndian.AppendUint64(nil, xxh3.HashString(text.Raw))
			record = binary.LittleEndian.AppendUint64(record, uint64(2*len(text.States)))
			if _, err := out.Write(append(record, nn.Cast[byte](text.States)...)); err != nil {
				return err
			}
		}
	}
	return out.Flush()
}
