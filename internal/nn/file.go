package nn

import (
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"unsafe"

	"karl/internal/torch"
)

// File is the content of a safetensors file: named arrays, and text under names.
type File struct {
	Arrays map[string]Array
	Meta   map[string]string
}

// Array is a stored tensor.
type Array struct {
	Type  string // "F32", "F16", or one that karl does not read
	Shape []int
	Data  []byte // little-endian
}

const metaKey = "__metadata__"

type headerEntry struct {
	Type    string `json:"dtype"`
	Shape   []int  `json:"shape"`
	Offsets [2]int `json:"data_offsets"`
}

// NewFile returns an empty file.
func NewFile() *File { return &File{Arrays: map[string]Array{}, Meta: map[string]string{}} }

// Decode reads safetensors. The arrays share data's memory.
func Decode(data []byte) (*File, error) {
	if len(data) < 8 || binary.LittleEndian.Uint64(data) > uint64(len(data)-8) {
		return nil, errors.New("it is not a safetensors file, or is cut short")
	}
	start := 8 + binary.LittleEndian.Uint64(data)
	var header map[string]json.RawMessage
	if err := json.Unmarshal(data[8:start], &header); err != nil {
		return nil, fmt.Errorf("its header is damaged: %w", err)
	}
	f, body := NewFile(), data[start:]
	for name, raw := range header {
		var entry headerEntry
		var into any = &entry
		if name == metaKey {
			into = &f.Meta
		}
		if err := json.Unmarshal(raw, into); err != nil {
			return nil, fmt.Errorf("its header is damaged at %q: %w", name, err)
		}
		from, to := entry.Offsets[0], entry.Offsets[1]
		if from < 0 || to < from || to > len(body) {
			return nil, fmt.Errorf("it is cut short at %q", name)
		}
		if name != metaKey {
			f.Arrays[name] = Array{entry.Type, entry.Shape, body[from:to]}
		}
	}
	return f, nil
}

// Encode writes safetensors. Equal files give equal bytes.
func (f *File) Encode() []byte {
	header := map[string]any{metaKey: f.Meta}
	var body []byte
	for _, name := range slices.Sorted(maps.Keys(f.Arrays)) {
		a := f.Arrays[name]
		header[name] = headerEntry{a.Type, a.Shape, [2]int{len(body), len(body) + len(a.Data)}}
		body = append(body, a.Data...)
	}
	text, _ := json.Marshal(header) // strings and numbers always encode
	for len(text)%8 != 0 {
		text = append(text, ' ')
	}
	return slices.Concat(binary.LittleEndian.AppendUint64(nil, uint64(len(text))), text, body)
}

// Put stores a value as JSON text.
func (f *File) Put(name string, value any) {
	text, _ := json.Marshal(value) // callers store plain data
	f.Meta[name] = string(text)
}

// Get reads what Put stored.
func (f *File) Get(name string, value any) error {
	if err := json.Unmarshal([]byte(f.Meta[name]), value); err != nil {
		return fmt.Errorf("its %q entry is missing or damaged: %w", name, err)
	}
	return nil
}

// ArrayOf copies a tensor out, in half precision or in full.
func ArrayOf(t torch.Tensor, half bool) Array {
	if half {
		return Array{"F16", t.Shape(), Cast[byte](t.Halves())}
	}
	return Array{"F32", t.Shape(), Cast[byte](t.Floats())}
}

// Tensor copies the array into a scope, as floats. An array of another type than F16 is taken to be F32.
func (a Array) Tensor(s *torch.Scope) torch.Tensor {
	if a.Type == "F16" {
		return s.Halves(Cast[uint16](a.Data), a.Shape...)
	}
	return s.Floats(Cast[float32](a.Data), a.Shape...)
}

// Cast views the memory of a slice as elements of another type.
func Cast[To, From byte | uint16 | float32](data []From) []To {
	var from From
	var to To
	n := uintptr(len(data)) * unsafe.Sizeof(from) / unsafe.Sizeof(to)
	return unsafe.Slice((*To)(unsafe.Pointer(unsafe.SliceData(data))), n)
}
