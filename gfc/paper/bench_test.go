package paper

import (
	"bytes"
	"encoding/json"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"karl/dataset"
	"karl/gfc"
	"karl/internal/bert"
	"karl/internal/nn"
	"karl/internal/torch"
	"karl/kb"
)

// scored is a question with the scores of a model, as scripts/follow_peer.py reads it.
type scored struct {
	Topic   string      `json:"topic"`
	Answers []string    `json:"answers"`
	R       [][]float32 `json:"r"`
	A       []float32   `json:"a"`
}

func scoresOf(b *testing.B, m *Model, all []*example) []scored {
	b.Helper()
	var list []scored
	check(b, torch.Run(torch.Mode{}, func(s *torch.Scope) {
		r, a := m.forward(s, all, nil).split()
		for i, e := range all {
			list = append(list, scored{Topic: e.Topic, R: r[i], A: a[i]})
			for _, answer := range e.Answers {
				list[i].Answers = append(list[i].Answers, answer.Value)
			}
		}
	}))
	return list
}

// timing is the time for one question, and the mean loss.
type timing struct{ Seconds, Loss float64 }

func runPeer(b *testing.B, python, graph string, m *Model, questions []scored) (peer timing) {
	b.Helper()
	var names []string
	for _, iri := range m.Relations {
		names = append(names, iri[strings.LastIndex(iri, "/")+1:])
	}
	cmd := exec.CommandContext(b.Context(), python, "../../scripts/follow_peer.py")
	cmd.Stdin = bytes.NewReader(must(json.Marshal(map[string]any{"graph": graph, "relations": names, "questions": questions})))
	cmd.Stderr = os.Stderr
	check(b, json.Unmarshal(must(cmd.Output()), &peer))
	return peer
}

// BenchmarkFollow times three hops with their loss and gradient, on 128 of MetaQA's 3-hop dev questions, beside
// torch.sparse.mm, each on one thread. With the scores of a trained model it fails unless both give the same loss and
// follow is 20 times faster. An untrained model's scores reach the limits of the walk. make bench-gfc runs it.
func BenchmarkFollow(b *testing.B) {
	const count, floor = 128, 20
	data, model, python := os.Getenv("KARL_TEST_METAQA"), os.Getenv("KARL_TEST_METAQA_MODEL"), os.Getenv("KARL_TEST_PYTORCH")
	if data == "" || model == "" || python == "" {
		b.Skip("needs MetaQA's folder, a model of it and a Python with PyTorch: run make bench-gfc")
	}
	graph := filepath.Join(data, "kb.txt")
	g := must(kb.Load(b.Context(), []string{graph}, b.TempDir(), kb.Options{}))
	defer g.Close()
	trained := must(Open(b.Context(), model, "", bert.Options{}))
	defer trained.Close()
	untrained := &Model{Header: trained.Header}
	untrained.params = must(nn.Init(torch.CPU, 1, untrained.construct))
	defer untrained.Close()

	all := must(examples(sample(must(dataset.Load(filepath.Join(data, "3-hop", "qa_dev.txt"))), count)))
	check(b, trained.encoder.prepare(b.Context(), all))
	peer := runPeer(b, python, graph, trained, scoresOf(b, trained, all))
	walker := must(gfc.NewWalker(b.Context(), g, trained.Relations, gfc.Limits{Floor: training.Floor, TopicAnswers: true}))
	for _, m := range []*Model{trained, untrained} {
		b.Run(map[*Model]string{trained: "trained", untrained: "untrained"}[m], func(b *testing.B) {
			questions := scoresOf(b, m, all)
			var own timing
			for b.Loop() {
				own.Loss = 0
				for i, q := range questions {
					walk := must(walker.Walk(b.Context(), all[i].topics, q.R))
					own.Loss += float64(must(walk.Loss(b.Context(), q.A, all[i].gold)).Value) / count
				}
			}
			own.Seconds = b.Elapsed().Seconds() / float64(b.N*count)
			b.ReportMetric(1e6*own.Seconds, "µs/question")
			b.ReportMetric(1e6*peer.Seconds, "peer-µs/question")
			b.ReportMetric(peer.Seconds/own.Seconds, "times-faster")
			if m == trained && (peer.Seconds < floor*own.Seconds || math.Abs(own.Loss-peer.Loss) > 0.01*peer.Loss) {
				b.Errorf("follow has %+v, and its peer %+v", own, peer)
			}
		})
	}
}
