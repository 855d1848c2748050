package gfc_test

import (
	"os"
	"runtime"
	"slices"
	"testing"
	"time"

	"karl/gfc"
	"karl/graph"
	"karl/kb"
	"karl/query"
)

// BenchmarkHub walks three hops from dbr:United_States with every way of the DBpedia slice at full score, and finds the
// best paths. It fails above 100 ms or 32 MB a walk. make bench-gfc runs it.
func BenchmarkHub(b *testing.B) {
	const maxTime, maxBytes = 100 * time.Millisecond, 32 << 20
	index := os.Getenv("KARL_TEST_SLICE_INDEX")
	if index == "" {
		b.Skip("needs an index of the DBpedia slice: run make bench-gfc")
	}
	k := got(kb.Open(index))
	defer k.Close()
	relations := each(got(k.Schema(b.Context())).Relations, func(r graph.Relation) string { return r.IRI })
	walker := got(gfc.NewWalker(b.Context(), k, relations, gfc.Limits{NoStepBack: true}))
	r := slices.Repeat([][]float32{slices.Repeat([]float32{1}, 2*len(relations))}, 3)

	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	b.ReportAllocs()
	for b.Loop() {
		walk := got(walker.Walk(b.Context(), []query.Term{query.IRI(query.DBR + "United_States")}, r))
		if paths := got(walk.Paths(b.Context(), []float32{0.2, 0.3, 0.5}, 5)); len(paths) != 5 || len(paths[0].Steps) != 3 {
			b.Fatalf("got the paths %v", paths)
		}
	}
	runtime.ReadMemStats(&after)
	if took, bytes := b.Elapsed()/time.Duration(b.N), int(after.TotalAlloc-before.TotalAlloc)/b.N; took > maxTime || bytes > maxBytes {
		b.Errorf("a walk takes %s and %d bytes", took, bytes)
	}
}
