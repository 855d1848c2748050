package answer_test

import (
	"bytes"
	"fmt"
	"testing"

	"github.com/zeebo/xxh3"

	"karl/answer"
	"karl/internal/nn"
	"karl/nl2sparql"
)

// FuzzModelFile gives a tiny model's file another header, overwrites a part of it, and mends its checksum. The model is
// then refused, or else a question to it returns.
func FuzzModelFile(f *testing.F) {
	shipped := shippedModel(f)
	graphs := answer.Graphs{Local: index(f, "graph.nt", []byte("<urn:x:Peru> <urn:x:capital> <urn:x:Lima> .\n"))}
	tiny := must(answer.NewModel(shipped.BERT, nl2sparql.Config{Width: 8, Heads: 2, Inner: 8, EncoderLayers: 1, DecoderLayers: 1, Fused: true}, 1))
	s := must(answer.NewService(f.Context(), tiny, graphs))
	sound := must(tiny.Encode(s.Catalog))
	s.Close()
	tiny.Free()
	header := must(nn.Decode(sound)).Meta["karl"]
	f.Add(header, uint16(0), []byte{})
	f.Add(header, uint16(0), []byte{0xff, 0xff, 0xff})
	f.Add(header, uint16(60000), []byte{0xff, 0x7f, 0xff, 0x7f})
	f.Add(`{"Translator": {"Width": 8, "Heads": 0, "Inner": 8, "EncoderLayers": 1, "DecoderLayers": 1}}`, uint16(0), []byte{})
	f.Add(`{"Translator": {"Width": 8, "Heads": 2, "Inner": 8, "EncoderLayers": 1, "Fused": true}}`, uint16(0), []byte{})
	f.Add(`{"Translator": {"Width": -8, "Heads": 3, "EncoderLayers": 999999999, "DecoderLayers": 1}}`, uint16(0), []byte{})

	f.Fuzz(func(t *testing.T, header string, at uint16, patch []byte) {
		file := must(nn.Decode(sound))
		file.Meta["karl"] = header
		data := bytes.Clone(file.Encode())
		copy(data[int(at)%len(data):], patch)
		if file, err := nn.Decode(data); err == nil && file.Meta != nil {
			delete(file.Meta, "checksum")
			file.Meta["checksum"] = fmt.Sprintf("%016x", xxh3.Hash(file.Encode()))
			data = file.Encode()
		}
		model, err := shipped.Reload(data)
		if err != nil {
			return
		}
		defer model.Free()
		s, err := answer.NewService(t.Context(), model, graphs)
		if err != nil {
			return
		}
		defer s.Close()
		_, _ = s.Ask(t.Context(), answer.Request{Question: "What is the capital of Peru?"})
	})
}
