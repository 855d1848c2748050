package answer

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/zeebo/xxh3"

	"karl/gfc"
	"karl/graph"
	"karl/internal/bert"
	"karl/internal/nn"
	"karl/linker"
	"karl/nl2sparql"
	"karl/schema"
)

// modelFormat is the version of the model file: safetensors, with a Header and a checksum among its metadata.
// Format 1 is the same without a Fallback, approved queries or aliases.
const modelFormat = 2

const headerEntry, formatEntry = "karl", "format"

// Header is all of a model but its weights.
type Header struct {
	Encoder    string // a name on the Hugging Face hub, or a folder
	Translator nl2sparql.Config
	Ranker     Ranker
	Fallback   *Fallback `json:",omitempty"` // nil where the model has no GFC
	Trained    []uint32  // the sorted fingerprints of the questions from files that it was trained on
	Approved   Approved  `json:",omitempty"`
}

// Fallback is all of a model's GFC but its weights.
type Fallback struct {
	gfc.Config
	// The rankers of its readings: after KARL, with what that made of the question, and without it.
	// Only KARL's threshold counts.
	Ranker, Alone Ranker
}

// PriorFallback returns a GFC's shape with the rankers that a fit starts from.
func PriorFallback(config gfc.Config) Fallback {
	return Fallback{config, priorPathRanker(), priorPathRanker()}
}

// Model is everything that is learned. It is safe for concurrent use.
type Model struct {
	Header
	Version string // the checksum of its file

	BERT       *bert.Model
	Labels     *schema.Labels
	Tagger     *linker.Tagger
	Translator *nl2sparql.Model
	GFC        *gfc.Model // nil without a Fallback

	TaggerParams, TranslatorParams, GFCParams *nn.Params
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
	if err == nil && m.Fallback != nil {
		m.GFCParams, err = params(m.constructGFC)
	}
	return err
}

func (m *Model) constructGFC(b nn.Builder) {
	m.GFC = gfc.New(b.In("gfc"), m.Fallback.Config, m.BERT, m.Header.Translator.Relations)
}

// AddGFC gives the model a new GFC, in place of any that it has. The weights that are named and shaped as the
// translator's, which are those that read BERT and score relations, start as those; the rest are random.
func (m *Model) AddGFC(config gfc.Config, seed uint64) error {
	fallback, file := PriorFallback(config), nn.NewFile()
	m.Fallback = &fallback
	random, err := nn.Init(m.BERT.Device, seed, m.constructGFC)
	if err != nil {
		return err
	}
	defer random.Free()
	if err := errors.Join(random.Save(file), m.TranslatorParams.Save(file)); err != nil {
		return err
	}
	for name, array := range file.Arrays {
		if part, ok := strings.CutPrefix(name, "gfc."); ok && slices.Equal(file.Arrays["translator."+part].Shape, array.Shape) {
			file.Arrays[name] = file.Arrays["translator."+part]
		}
	}
	if m.GFCParams != nil {
		m.GFCParams.Free()
	}
	m.GFCParams, err = nn.Load(m.BERT.Device, file, m.constructGFC)
	return err
}

func (m *Model) params() []*nn.Params {
	return slices.DeleteFunc([]*nn.Params{m.TaggerParams, m.TranslatorParams, m.GFCParams}, func(p *nn.Params) bool { return p == nil })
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
	if format < 1 || format > modelFormat {
		return nil, fmt.Errorf("it has format %d, and this karl reads formats 1 to %d", format, modelFormat)
	}
	if m.Version, err = file.Unseal(); err != nil {
		return nil, err
	}
	if err := file.Get(headerEntry, &m.Header); err != nil {
		return nil, err
	}
	if m.Header.Translator.DecoderLayers < 1 { // no missing weight would show that
		return nil, errors.New("its header gives the decoder no layer")
	}
	return file, nil
}

// Encode returns the model's file, with the label embeddings of the graph that it is likeliest to serve.
func (m *Model) Encode(catalog *schema.Catalog) ([]byte, error) {
	file := nn.NewFile()
	file.Put(formatEntry, modelFormat)
	file.Put(headerEntry, m.Header)
	err := m.Labels.Save(file, catalog)
	for _, p := range m.params() {
		err = errors.Join(err, p.Save(file))
	}
	if err != nil {
		return nil, err
	}
	return file.Seal(), nil
}

// Fingerprint identifies a question, however it is typed.
func Fingerprint(question string) uint32 { return uint32(xxh3.HashString(graph.Fold(question))) }

// WasTrainedOn reports whether a question was in the model's training files.
func (m *Model) WasTrainedOn(question string) bool {
	_, found := slices.BinarySearch(m.Trained, Fingerprint(question))
	return found
}

// Free releases the weights, but not the encoder's, which a model from Reload shares.
func (m *Model) Free() {
	for _, p := range m.params() {
		p.Free()
	}
}

// Close releases the weights, the encoder's too.
func (m *Model) Close() {
	m.Free()
	m.BERT.Close()
}
