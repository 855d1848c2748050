package gfc_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"karl/gfc"
	"karl/graph"
	"karl/kb"
	"karl/query"
)

const (
	worldSize      = 10
	worldRelations = 3
	worldWays      = 2 * worldRelations
)

func thing(n int) query.Term { return query.IRI(fmt.Sprint("http://example.org/e", n)) }

func link(n int) string { return fmt.Sprint("http://example.org/r", n) }

func links() []string { return []string{link(0), link(1), link(2)} }

// triple is a subject, a relation and an object, by number.
type triple [3]int

func nTriples(triples []triple) string {
	var text strings.Builder
	for _, t := range triples {
		fmt.Fprintln(&text, thing(t[0]), query.IRI(link(t[1])), thing(t[2]), ".")
	}
	return text.String()
}

func indexOf(t testing.TB, text string) *kb.KB {
	t.Helper()
	k, err := kb.LoadBytes(t.Context(), "graph.nt", []byte(text), t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { k.Close() })
	return k
}

func randomTriples(seed uint64, n int) []triple {
	random := rand.New(rand.NewPCG(seed, 0))
	var triples []triple
	for len(triples) < n {
		if t := (triple{random.IntN(worldSize), random.IntN(worldRelations), random.IntN(worldSize)}); !slices.Contains(triples, t) {
			triples = append(triples, t)
		}
	}
	return triples
}

// got returns a call's value. An error fails the test.
func got[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func walkOn(t testing.TB, g graph.Graph, limits gfc.Limits, topics []query.Term, r [][]float32) *gfc.Walk {
	t.Helper()
	return got(got(gfc.NewWalker(t.Context(), g, links(), limits)).Walk(t.Context(), topics, r))
}

// problem is a question with its scores. The last row of scores is a; the others are r.
type problem struct {
	topics, gold []int
	scores       [][]float64
}

func drawProblem(t *rapid.T) problem {
	some := rapid.SliceOfNDistinct(rapid.IntRange(0, worldSize-1), 1, 3, rapid.ID)
	p := problem{topics: some.Draw(t, "topics"), gold: some.Draw(t, "gold")}
	score, hops := rapid.Map(rapid.IntRange(1, 64), func(n int) float64 { return float64(n) / 64 }), rapid.IntRange(1, 3).Draw(t, "hops")
	p.scores = rapid.SliceOfN(rapid.SliceOfN(score, worldWays, worldWays), hops, hops).Draw(t, "r")
	a := rapid.SliceOfN(score, hops, hops).Draw(t, "a")
	for i := range a {
		a[i] /= 4
	}
	p.scores = append(p.scores, a)
	return p
}

func (p problem) narrow() (r [][]float32, a []float32) {
	for _, row := range p.scores {
		r = append(r, each(row, func(x float64) float32 { return float32(x) }))
	}
	return r[:len(r)-1], r[len(r)-1]
}

func each[A, B any](list []A, f func(A) B) []B {
	mapped := make([]B, len(list))
	for i, item := range list {
		mapped[i] = f(item)
	}
	return mapped
}

// dense is the reified KB as three matrices, with a row for each triple and one for its inverse.
type dense struct{ subject, relation, object [][]float64 }

func oneHot(n int, at ...int) []float64 {
	row := make([]float64, n)
	for _, i := range at {
		row[i] = 1
	}
	return row
}

func newDense(triples []triple) (d dense) {
	for _, t := range triples {
		for _, t := range []triple{t, {t[2], t[1] + worldRelations, t[0]}} {
			d.subject = append(d.subject, oneHot(worldSize, t[0]))
			d.relation = append(d.relation, oneHot(worldWays, t[1]))
			d.object = append(d.object, oneHot(worldSize, t[2]))
		}
	}
	return d
}

func dot(a, b []float64) (sum float64) {
	for i := range a {
		sum += a[i] * b[i]
	}
	return sum
}

// follow returns (e·Mₛᵀ ⊙ r·Mᵣᵀ)·Mₒ.
func (d dense) follow(e, r []float64) []float64 {
	next := make([]float64, worldSize)
	for row, objects := range d.object {
		for o, x := range objects {
			next[o] += dot(e, d.subject[row]) * dot(r, d.relation[row]) * x
		}
	}
	return next
}

// solve returns ŷ and the loss. The divisors that cap the scores at 1 are set by the first call that is given them,
// and are constants from then on.
func (d dense) solve(p problem, divisors map[[2]int]float64) (y []float64, loss float64) {
	e, y, a := oneHot(worldSize, p.topics...), make([]float64, worldSize), p.scores[len(p.scores)-1]
	for t := range a {
		e = d.follow(e, p.scores[t])
		for o := range e {
			if divisors[[2]int{t, o}] == 0 {
				divisors[[2]int{t, o}] = max(e[o], 1)
			}
			if e[o] /= divisors[[2]int{t, o}]; t == 0 || !slices.Contains(p.topics, o) {
				y[o] += a[t] * e[o]
			}
		}
	}
	for o, gold := range oneHot(worldSize, p.gold...) {
		loss += (1 + 9*gold) * (y[o] - gold) * (y[o] - gold) / float64(10*len(p.gold))
	}
	return y, loss
}

func near(a float32, b float64) bool { return math.Abs(float64(a)-b) <= 1e-5+1e-4*math.Abs(b) }

// checkProblems runs a property on random questions over sparse and dense graphs.
func checkProblems(t *testing.T, property func(*rapid.T, dense, problem, *gfc.Walk)) {
	t.Helper()
	for seed, size := range []int{4, 15, 60} {
		triples := randomTriples(uint64(seed), size)
		k, d := indexOf(t, nTriples(triples)), newDense(triples)
		rapid.Check(t, func(rt *rapid.T) {
			p := drawProblem(rt)
			r, _ := p.narrow()
			property(rt, d, p, walkOn(t, k, gfc.Limits{}, each(p.topics, thing), r))
		})
	}
}

func TestFollowAgreesWithTheThreeMatrices(t *testing.T) {
	checkProblems(t, func(rt *rapid.T, d dense, p problem, walk *gfc.Walk) {
		_, a := p.narrow()
		want, loss := d.solve(p, map[[2]int]float64{})
		scores, last := map[query.Term]float32{}, float32(1)
		for _, answer := range got(walk.Answers(t.Context(), a, 0)) {
			if answer.Score > last {
				rt.Fatalf("%v comes after a score of %v", answer, last)
			}
			scores[answer.Term], last = answer.Score, answer.Score
		}
		for o := range want {
			if !near(scores[thing(o)], want[o]) {
				rt.Fatalf("entity %d scores %v, want %v", o, scores[thing(o)], want[o])
			}
		}
		if value := got(walk.Loss(t.Context(), a, each(p.gold, thing))).Value; !near(value, loss) {
			rt.Fatalf("the loss is %v, want %v", value, loss)
		}
	})
}

func TestGradientAgreesWithFiniteDifferences(t *testing.T) {
	const step = 1e-6
	checkProblems(t, func(rt *rapid.T, d dense, p problem, walk *gfc.Walk) {
		_, a := p.narrow()
		loss, divisors := got(walk.Loss(t.Context(), a, each(p.gold, thing))), map[[2]int]float64{}
		d.solve(p, divisors)
		for i, row := range append(loss.R, loss.A) {
			for j, slope := range row {
				x := p.scores[i][j]
				p.scores[i][j] = x + step
				_, above := d.solve(p, divisors)
				p.scores[i][j] = x - step
				_, below := d.solve(p, divisors)
				p.scores[i][j] = x
				if want := (above - below) / (2 * step); !near(slope, want) {
					rt.Fatalf("the slope of score %d of row %d is %v, want %v", j, i, slope, want)
				}
			}
		}
	})
}
