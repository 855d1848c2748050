package answer

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/zeebo/xxh3"

	"karl/graph"
	"karl/internal/bert"
	"karl/internal/nn"
	"karl/linker"
	"karl/nl2sparql"
	"karl/schema"
)

// modelFormat is the version of the model file: safetensors, with a Header and a checksum among its metadata.
const modelFormat = 1

const headerEntry, formatEntry, checksumEntry = "karl", "format", "checksum"

// Header is all of a model but its weights.
type Header struct {
	Encoder    string // a name on the Hugging Face hub, or a folder
	Translator nl2sparql.Config
	Ranker     Ranker
	Trained    []uint32 // the sorted fingerprints of the questions from files that it was trained on
}

// Model is everything that is learned. It is safe for concurrent use.
type Model struct {
	Header
	Version string // the checksum of its file

	BERT       *bert.Model
	Labels     *schema.Labels
	Tagger     *linker.Tagger
	Translator *nl2sparql.Model

	TaggerParams, TranslatorParams *nn.Params
}

// NewModel makes an untrained model.
func NewModel(encoder *bert.Model, config nl2sparql.Config, seed uint64) (*Model, error) {
	m := &Model{Header: Header{Encoder: encoder.Name, Translator: config, Ranker: PriorRanker()}}
	return m, m.build(encoder, func(construct func(nn.Builder)) (*nn.Params, error) {
		return nn.Init(encoder.Device, seed, construct)
	})
}

func (m *Model) build(encoder *bert.Model, params func(construct func(nn.Builder)) (*nn.Params, error)) (err error) {
	m.BERT, m.Labels = encoder, schema.NewLabels(encoder)
	m.TaggerParams, err = params(func(b nn.Builder) { m.Tagger = linker.NewTagger(b.In("tagger"), encoder) })
	if err != nil {
		return err
	}
	m.TranslatorParams, err = params(func(b nn.Builder) {
		m.Translator = nl2sparql.New(b.In("translator"), m.Header.Translator, encoder)
	})
	return err
}

// LoadModel reads the content of the model file called name, and opens its encoder: the given one or, where that is
// empty, the one that it was trained on.
func LoadModel(ctx context.Context, name string, data []byte, encoder string, o bert.Options) (*Model, error) {
	unusable := func(err error) error { return fmt.Errorf("model %s cannot be used: %w", name, err) }
	m := &Model{}
	file, err := m.readHeader(data)
	if err != nil {
		return nil, unusable(err)
	}
	loaded, err := bert.Load(ctx, cmp.Or(encoder, m.Encoder), o)
	if err != nil {
		return nil, err
	}
	if err := m.readWeights(loaded, file); err != nil {
		loaded.Close()
		return nil, unusable(err)
	}
	return m, nil
}

// Reload reads another model over the same encoder.
func (m *Model) Reload(data []byte) (*Model, error) {
	other := &Model{}
	file, err := other.readHeader(data)
	if err != nil {
		return nil, err
	}
	return other, other.readWeights(m.BERT, file)
}

func (m *Model) readWeights(encoder *bert.Model, file *nn.File) error {
	err := m.build(encoder, func(construct func(nn.Builder)) (*nn.Params, error) { return nn.Load(encoder.Device, file, construct) })
	return cmp.Or(err, m.Labels.Load(file))
}

func (m *Model) readHeader(data []byte) (*nn.File, error) {
	file, err := nn.Decode(data)
	if err != nil {
		return nil, err
	}
	var format int
	if err := file.Get(formatEntry, &format); err != nil {
		return nil, errors.New("it is not a karl model")
	}
	if format != modelFormat {
		return nil, fmt.Errorf("it has format %d, and this karl reads format %d", format, modelFormat)
	}
	m.Version = file.Meta[checksumEntry]
	if delete(file.Meta, checksumEntry); checksum(file) != m.Version {
		return nil, errors.New("it is damaged: its checksum does not match")
	}
	return file, file.Get(headerEntry, &m.Header)
}

// Encode returns the model's file, with the label embeddings of the graph that it is likeliest to serve.
func (m *Model) Encode(catalog *schema.Catalog) ([]byte, error) {
	file := nn.NewFile()
	file.Put(formatEntry, modelFormat)
	file.Put(headerEntry, m.Header)
	if err := errors.Join(m.TaggerParams.Save(file), m.TranslatorParams.Save(file), m.Labels.Save(file, catalog)); err != nil {
		return nil, err
	}
	file.Meta[checksumEntry] = checksum(file)
	return file.Encode(), nil
}

func checksum(file *nn.File) string { return fmt.Sprintf("%016x", xxh3.Hash(file.Encode())) }

// Fingerprint identifies a question, however it is typed.
func Fingerprint(question string) uint32 { return uint32(xxh3.HashString(graph.Fold(question))) }

// WasTrainedOn reports whether a question was in the model's training files.
func (m *Model) WasTrainedOn(question string) bool {
	_, found := slices.BinarySearch(m.Trained, Fingerprint(question))
	return found
}

// Free releases the weights, but not the encoder's, which a model from Reload shares.
func (m *Model) Free() {
	m.TaggerParams.Free()
	m.TranslatorParams.Free()
}

// Close releases the weights, the encoder's too.
func (m *Model) Close() {
	m.Free()
	m.BERT.Close()
}
