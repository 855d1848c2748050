package paper

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"

	"karl/internal/bert"
	"karl/internal/nn"
)

// format is the version of the model file: safetensors, with a Header and a checksum among its metadata.
const format = 1

const formatEntry, headerEntry = "gfc_paper_format", "gfc_paper"

func (m *Model) encode() ([]byte, error) {
	file := nn.NewFile()
	file.Put(formatEntry, format)
	file.Put(headerEntry, m.Header)
	if err := m.params.Save(file); err != nil {
		return nil, err
	}
	return file.Seal(), nil
}

func read(path string) (file *nn.File, version int, err error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, 0, err
	}
	if file, err = nn.Decode(data); err == nil && file.Get(formatEntry, &version) != nil {
		err = errors.New("it is not from karl train gfc")
	}
	return file, version, err
}

// IsModel reports whether Train wrote the file at path.
func IsModel(path string) bool {
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() { // a pipe can be read only once
		return false
	}
	_, _, err = read(path)
	return err == nil
}

// Open reads a model file. A model that was trained on BERT opens the given encoder or, where that is empty, its own.
func Open(ctx context.Context, path, encoder string, o bert.Options) (*Model, error) {
	m := &Model{}
	if err := m.open(ctx, path, encoder, o); err != nil {
		return nil, fmt.Errorf("model %s cannot be used: %w", path, err)
	}
	return m, nil
}

func (m *Model) open(ctx context.Context, path, encoder string, o bert.Options) error {
	file, version, err := read(path)
	if err != nil {
		return err
	}
	if version != format {
		return fmt.Errorf("it has format %d, and this karl reads format %d", version, format)
	}
	if m.Version, err = file.Unseal(); err != nil {
		return err
	}
	if err := file.Get(headerEntry, &m.Header); err != nil {
		return err
	}
	if err := m.openBERT(ctx, cmp.Or(encoder, m.Encoder), o); err != nil {
		return err
	}
	if m.params, err = nn.Load(o.Device, file, m.construct); err != nil {
		m.Close()
	}
	return err
}

// openBERT opens the named checkpoint, unless the model has the BiGRU.
func (m *Model) openBERT(ctx context.Context, name string, o bert.Options) (err error) {
	if m.Encoder != "" {
		m.bert, err = bert.Load(ctx, name, o)
	}
	return err
}
