package gfc_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"pgregory.net/rapid"

	"karl/endpoint"
	"karl/gfc"
	"karl/graph"
	"karl/internal/sparqltest"
	"karl/query"
)

// along returns scores that take one way at each hop.
func along(ways ...int) [][]float32 {
	return each(ways, func(way int) []float32 {
		r := make([]float32, worldWays)
		r[way] = 1
		return r
	})
}

func labelsOf(scored []gfc.Scored) string {
	return strings.Join(slices.Sorted(slices.Values(each(scored, func(s gfc.Scored) string { return s.Label }))), " ")
}

func TestSteppingBack(t *testing.T) {
	// The films e0 and e1 have the director e2, and the actors e3 and e4.
	k := indexOf(t, nTriples([]triple{{0, 0, 2}, {1, 0, 2}, {0, 1, 3}, {1, 1, 4}}))
	for _, c := range []struct {
		limits gfc.Limits
		ways   []int
		want   string
	}{
		{gfc.Limits{}, []int{0, 3}, "e1"},
		{gfc.Limits{TopicAnswers: true}, []int{0, 3}, "e0 e1"},
		{gfc.Limits{}, []int{0, 3, 1}, "e3 e4"},
		{gfc.Limits{NoStepBack: true}, []int{0, 3, 1}, "e4"},
		{gfc.Limits{NoStepBack: true}, []int{0, 3, 0}, ""},
	} {
		a := make([]float32, len(c.ways))
		a[len(a)-1] = 1
		walk := walkOn(t, k, c.limits, []query.Term{thing(0)}, along(c.ways...))
		if answers := labelsOf(got(walk.Answers(t.Context(), a, 0.5))); answers != c.want {
			t.Errorf("%+v along %v: got %q, want %q", c.limits, c.ways, answers, c.want)
		}
	}
}

func TestLimitsKeepTheHeaviestEdges(t *testing.T) {
	triples := []triple{{0, 1, 1}, {1, 2, 2}}
	for n := 100; n < 600; n++ {
		triples = append(triples, triple{0, 0, n}, triple{n, 2, n + 1000})
	}
	k, r := indexOf(t, nTriples(triples)), [][]float32{{0.1, 0.9, 0, 0, 0, 0}, {0, 0, 1, 0, 0, 0}}
	for limits, want := range map[gfc.Limits][2]int{
		{}: {501, 501}, {Frontier: 10}: {11, 10}, {Edges: 20}: {20, 20}, {Floor: 0.2}: {1, 1},
	} {
		walk := walkOn(t, k, limits, []query.Term{thing(0)}, r)
		for hop, a := range [][]float32{{1, 0}, {0, 1}} {
			if answers := got(walk.Answers(t.Context(), a, 0)); len(answers) != want[hop] || answers[0].Term != thing(hop+1) {
				t.Errorf("%+v: hop %d reached %d entities, want %d; the best is %v", limits, hop+1, len(answers), want[hop], answers[0])
			}
		}
	}
}

// reachedAlong follows ways through triples, and leaves the topics out after two hops or more.
func reachedAlong(d dense, topics, ways []int) (n int) {
	e := oneHot(worldSize, topics...)
	for _, way := range ways {
		e = d.follow(e, oneHot(worldWays, way))
	}
	for o, score := range e {
		if score > 0 && (len(ways) == 1 || !slices.Contains(topics, o)) {
			n++
		}
	}
	return n
}

func TestPathsAreTheBestThatReachSomething(t *testing.T) {
	const n = 5
	checkProblems(t, func(rt *rapid.T, d dense, p problem, walk *gfc.Walk) {
		r, a := p.narrow()
		var want []float32
		var search func(ways []int, product float32)
		search = func(ways []int, product float32) {
			if len(ways) > 0 && reachedAlong(d, p.topics, ways) > 0 {
				want = append(want, a[len(ways)-1]*product)
			}
			for way := 0; way < worldWays && len(ways) < len(r); way++ {
				search(append(slices.Clip(ways), way), product*r[len(ways)][way])
			}
		}
		search(nil, 1)
		slices.Sort(want)
		slices.Reverse(want)
		paths := got(walk.Paths(t.Context(), a, n))
		if scores := each(paths, func(p gfc.Path) float32 { return p.Score }); !slices.Equal(scores, want[:min(n, len(want))]) {
			rt.Fatalf("got the scores %v, want the first of %v", scores, want)
		}
		for _, path := range paths {
			last, ways := path.Steps[len(path.Steps)-1], each(path.Steps, func(s gfc.Step) int { return s.Way })
			if want := reachedAlong(d, p.topics, ways); last.Reached != want || len(last.Entities) != min(want, 5) {
				rt.Fatalf("%v ends with %+v, want %d entities", ways, last, want)
			}
		}
	})
}

func TestWalkFailures(t *testing.T) {
	k, topics := indexOf(t, nTriples([]triple{{0, 0, 1}})), []query.Term{thing(0)}
	walker := got(gfc.NewWalker(t.Context(), k, []string{"", "http://example.org/absent", link(0)}, gfc.Limits{}))
	if answers := got(got(walker.Walk(t.Context(), []query.Term{thing(7)}, along(2, 5))).Answers(t.Context(), []float32{1, 0}, 0)); answers != nil {
		t.Errorf("an unknown topic led to %v", answers)
	}
	if _, err := walker.Walk(t.Context(), topics, [][]float32{{1}}); err == nil {
		t.Error("too few scores were taken")
	}
	ended, end := context.WithCancel(t.Context())
	end()
	if _, err := walker.Walk(ended, topics, along(2)); !errors.Is(err, context.Canceled) {
		t.Errorf("after the context's end: %v", err)
	}
	k.Close()
	if _, err := walker.Walk(t.Context(), topics, along(2)); !errors.Is(err, graph.ErrUnavailable) {
		t.Errorf("on a closed index: %v", err)
	}
}

func TestEndpointsWalkAsTheLocalGraphDoes(t *testing.T) {
	literals := []query.Term{query.Literal("7", query.XSD+"integer"), query.Tagged("grün \"x\" }", "en"), query.Literal("plain", "")}
	text := nTriples(randomTriples(1, 25))
	for n := range worldSize {
		text += fmt.Sprintln(thing(n), query.IRI(link(n%2)), literals[n%len(literals)], ".")
		text += fmt.Sprintln(thing(n), query.IRI(query.Label), query.Tagged(fmt.Sprint("Thing ", n), "en"), ".")
	}
	file := filepath.Join(t.TempDir(), "graph.nt")
	if err := os.WriteFile(file, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	local := indexOf(t, text)
	for name, start := range map[string]func(testing.TB, ...string) sparqltest.Server{"Oxigraph": sparqltest.Oxigraph, "Virtuoso": sparqltest.Virtuoso} {
		t.Run(name, func(t *testing.T) {
			server := start(t, file)
			client := got(endpoint.New(endpoint.Config{URL: server.URL, DefaultGraph: server.DefaultGraph}))
			rapid.Check(t, func(rt *rapid.T) {
				p := drawProblem(rt)
				r, a := p.narrow()
				topics := append(each(p.topics[1:], thing), rapid.SampledFrom(append(literals, thing(p.topics[0]))).Draw(rt, "topic"))
				limits, before := gfc.Limits{Floor: rapid.SampledFrom([]float32{0, 0.2}).Draw(rt, "floor")}, client.RoundTrips()
				want, walk := walkOn(t, local, limits, topics, r), walkOn(t, client, limits, topics, r)
				if trips := client.RoundTrips() - before; trips > int64(len(r)) {
					rt.Fatalf("%d hops took %d round trips", len(r), trips)
				}
				answers := func(w *gfc.Walk) map[graph.Value]float32 {
					scores := map[graph.Value]float32{}
					for _, answer := range got(w.Answers(t.Context(), a, 0)) {
						scores[answer.Value] = answer.Score
					}
					return scores
				}
				loss := func(w *gfc.Walk) gfc.Loss { return got(w.Loss(t.Context(), a, each(p.gold, thing))) }
				approximately := cmpopts.EquateApprox(1e-4, 1e-6)
				if diff := cmp.Diff(answers(want), answers(walk), approximately) + cmp.Diff(loss(want), loss(walk), approximately); diff != "" {
					rt.Fatal(diff)
				}
			})
		})
	}
}
