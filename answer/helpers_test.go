package answer_test

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"karl/answer"
	"karl/internal/bert"
	"karl/internal/bert/berttest"
	"karl/kb"
	"karl/models"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

var shipped struct {
	sync.Once
	model *answer.Model
}

func shippedModel(t testing.TB) *answer.Model {
	shipped.Do(func() {
		shipped.model = must(answer.LoadModel(context.Background(), "shipped", models.KARL, "", bert.Options{Cache: berttest.Cache(t)}))
	})
	return shipped.model
}

func serve(t testing.TB, graphs answer.Graphs) *answer.Service {
	s := must(answer.NewService(t.Context(), shippedModel(t), graphs))
	t.Cleanup(s.Close)
	return s
}

func index(t testing.TB, name string, data []byte) *kb.KB {
	k := must(kb.LoadBytes(t.Context(), name, data, t.TempDir()))
	t.Cleanup(func() { k.Close() })
	return k
}

func sample(t testing.TB) *kb.KB { return index(t, models.SampleName, models.Sample) }

// sharedData returns a path under ../shared/data, and skips the test without it.
func sharedData(t testing.TB, path string) string {
	path = filepath.Join("..", "..", "shared", "data", path)
	if _, err := os.Stat(path); err != nil {
		t.Skip("needs ../shared")
	}
	return path
}

// indexShared indexes a graph of ../shared/data, in the folder where kb's tests keep theirs.
func indexShared(t testing.TB, path string) *kb.KB {
	k := must(kb.Load(t.Context(), []string{sharedData(t, path)}, filepath.Join(must(os.UserCacheDir()), "karl", "test"), kb.Options{}))
	t.Cleanup(func() { k.Close() })
	return k
}

// labels returns an answer's labels in alphabetical order, or its reason where it has none.
func labels(a *answer.Answer) string {
	if a.Source == answer.None {
		return string(a.Reason)
	}
	var all []string
	for _, v := range a.Values {
		all = append(all, v.Label)
	}
	slices.Sort(all)
	return strings.Join(all, "|")
}

func wantAnswers(t *testing.T, s *answer.Service, cases map[string]string) {
	t.Helper()
	for question, want := range cases {
		if a := must(s.Ask(t.Context(), answer.Request{Question: question})); labels(a) != want {
			t.Errorf("%q: got %s, want %s; read as %q with %.2f", question, labels(a), want, a.Words, a.Confidence)
		}
	}
}
