package bert

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/edsrzf/mmap-go"

	"karl/internal/fetch"
	"karl/internal/nn"
	"karl/internal/torch"
)

// The checkpoints that karl is tested with.
const (
	MiniLM = "sentence-transformers/all-MiniLM-L6-v2"
	Base   = "google-bert/bert-base-uncased"
)

// checksums pins the weights of the tested checkpoints: a model trained on one needs those very weights.
var checksums = map[[2]string]string{
	{MiniLM, weightsFile}: "53aa51172d142c89d9012cce15ae4d6cc0ca6895895114379cacb4fab128d9db",
	{Base, weightsFile}:   "68d45e234eb4a928074dfd868cead0219ab85354cc53d20e772753c6bb9169d3",
}

const (
	configFile     = "config.json"
	tokenizerFile  = "tokenizer_config.json"
	vocabularyFile = "vocab.txt"
	weightsFile    = "model.safetensors"
)

var hubName = regexp.MustCompile(`^\w[\w.-]*(/\w[\w.-]*)?$`)

// Options say where a checkpoint is kept and run.
type Options struct {
	Cache  string // the folder for downloads
	Device torch.Device
	// EncoderOnly leaves the models over the encoder on the CPU. They are so small that for one question a GPU spends
	// its time starting kernels, which concurrent questions then have to take turns at.
	EncoderOnly bool
	Progress    io.Writer
}

// Load opens the checkpoint in a folder or, where there is no such folder, the one of that name on the Hugging Face
// hub, which it downloads once.
func Load(ctx context.Context, name string, o Options) (*Model, error) {
	dir := name
	if info, err := os.Stat(dir); err != nil || !info.IsDir() {
		if !hubName.MatchString(name) {
			return nil, fmt.Errorf("encoder %s is neither a folder nor a name on the Hugging Face hub", name)
		}
		dir = filepath.Join(o.Cache, name)
		for _, file := range []string{configFile, tokenizerFile, vocabularyFile, weightsFile} {
			request := fetch.Request{
				URL: fetch.HubURL(name, file), Path: filepath.Join(dir, file), SHA256: checksums[[2]string{name, file}],
			}
			if file == weightsFile {
				request.Progress = o.Progress
			}
			if err := fetch.File(ctx, request); err != nil {
				return nil, fmt.Errorf("encoder %s: %w", name, err)
			}
		}
	}

	m, uncased := &Model{Name: name, Device: o.Device, reader: o.Device, queue: newQueue()}, struct {
		Is bool `json:"do_lower_case"`
	}{true}
	if o.Device != torch.CPU && o.Progress != nil {
		fmt.Fprintf(o.Progress, "Using the GPU %s; --device cpu does without it.\n", o.Device)
	}
	if o.EncoderOnly {
		m.Device = torch.CPU
	}
	err := read(dir, configFile, m.readConfig)
	if err == nil {
		err = read(dir, tokenizerFile, func(data []byte) error { return json.Unmarshal(data, &uncased) })
		if errors.Is(err, fs.ErrNotExist) {
			err = nil
		}
	}
	if err == nil {
		err = read(dir, vocabularyFile, func(data []byte) (err error) {
			m.Tokenizer, err = NewTokenizer(string(data), uncased.Is)
			return err
		})
	}
	if err == nil {
		err = read(dir, weightsFile, m.readWeights)
	}
	if err == nil {
		_, err = m.Read(ctx, []string{firstText}, nil)
	}
	return m, err
}

// firstText is read before any other, to pack the weights. It has many kinds of token, as torch.Byte needs.
const firstText = "In 1969, which U.S. city's oldest company (a bank) was founded by Anna Smith, and is it still there? List them."

// read maps one of a checkpoint's files, and names it in any error.
func read(dir, name string, use func([]byte) error) error {
	path := filepath.Join(dir, name)
	file, err := os.Open(path)
	if err != nil {
		return fmt.Errorf("encoder: %w", err)
	}
	defer file.Close()
	data, err := mmap.Map(file, mmap.RDONLY, 0)
	if err == nil {
		err = errors.Join(use(data), data.Unmap())
	}
	if err != nil {
		return fmt.Errorf("encoder file %s cannot be used: %w", path, err)
	}
	return nil
}

func (m *Model) readConfig(data []byte) error {
	m.Config = Config{Type: "bert", Activation: "gelu", Epsilon: 1e-12}
	if err := json.Unmarshal(data, &m.Config); err != nil {
		return err
	}
	if m.Type != "bert" || m.Activation != "gelu" {
		return fmt.Errorf("it describes %s with %s, and karl runs bert with gelu", m.Type, m.Activation)
	}
	return nil
}

// legacyNames maps the names in pre-training checkpoints, bert-base-uncased's among them, to BertModel's.
var legacyNames = strings.NewReplacer("LayerNorm.gamma", "LayerNorm.weight", "LayerNorm.beta", "LayerNorm.bias")

func (m *Model) readWeights(data []byte) error {
	stored, err := nn.Decode(data)
	if err != nil {
		return err
	}
	file := nn.NewFile()
	for name, array := range stored.Arrays {
		file.Arrays[legacyNames.Replace(strings.TrimPrefix(name, "bert."))] = array
	}
	for i := range min(m.Layers, len(file.Arrays)) {
		for _, kind := range []string{"weight", "bias"} {
			at := fmt.Sprintf("encoder.layer.%d.attention.self.", i)
			file.Arrays[at+kind] = stack(file.Arrays[at+"query."+kind], file.Arrays[at+"key."+kind], file.Arrays[at+"value."+kind])
		}
	}
	load := func(device torch.Device, construct func(nn.Builder)) error {
		params, err := nn.Load(device, file, construct)
		if err == nil {
			m.params = append(m.params, params)
		}
		return err
	}
	if err := load(m.reader, m.construct); err != nil || m.Device == m.reader {
		return err
	}
	return load(m.Device, m.constructVocabulary)
}

// stack joins three arrays along their first dimension. Where they are not alike, it returns no array.
func stack(a, b, c nn.Array) nn.Array {
	alike := func(other nn.Array) bool { return other.Type == a.Type && slices.Equal(other.Shape, a.Shape) }
	if len(a.Shape) == 0 || !alike(b) || !alike(c) {
		return nn.Array{}
	}
	return nn.Array{Type: a.Type, Shape: append([]int{3 * a.Shape[0]}, a.Shape[1:]...), Data: slices.Concat(a.Data, b.Data, c.Data)}
}
