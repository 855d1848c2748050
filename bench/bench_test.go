package main

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/klauspost/compress/zstd"

	"karl/graph"
	"karl/kb"
	"karl/query"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestCopiesHaveOwnNamesAndShareHubs(t *testing.T) {
	const city, hub = "<" + query.DBR + "Port_Elizabeth_(city)>", "<" + query.DBR + "South_Africa>"
	text := city + " <" + query.Label + "> \"Port Elizabeth (city)\"@en .\n" +
		city + " <" + query.DBO + "founded> \"1820\"^^<" + query.XSD + "gYear> .\n" +
		strings.Repeat(city+" <"+query.DBO+"country> "+hub+" .\n", hubLinks)
	z, _ := zstd.NewWriter(nil)
	file, dir, again := filepath.Join(t.TempDir(), "graph.nt.zst"), t.TempDir(), t.TempDir()
	check(t, os.WriteFile(file, z.EncodeAll([]byte(text), nil), 0o600))
	check(t, generate([]string{file}, dir, 3, 1))
	check(t, generate([]string{file}, again, 3, 1))

	first, _ := os.ReadFile(copyPath(dir, 2))
	if second, _ := os.ReadFile(copyPath(again, 2)); !bytes.Equal(first, second) {
		t.Error("one seed gave two graphs")
	}
	k, err := kb.Load(t.Context(), []string{dir}, t.TempDir(), kb.Options{})
	check(t, err)
	defer k.Close()
	q, err := query.Parse("SELECT ?x { ?x dbo:country dbr:South_Africa ; dbo:founded ?year } ORDER BY ?year")
	check(t, err)
	cities, err := k.Run(t.Context(), q)
	check(t, err)
	if len(cities.Values) != 3 || cities.Values[0].Label != "Port Elizabeth (city)" {
		t.Fatalf("the hub has %v, not the original and two copies", cities.Values)
	}
	for _, c := range cities.Values {
		if c.Label != graph.LocalName(c.Term.Value) {
			t.Errorf("%s has the label %q", c.Term.Value, c.Label)
		}
	}
}

func TestOnlyFloorsFailARun(t *testing.T) {
	r := report{out: t.Output()}
	r.race("short of its target", time.Second, figure{Seconds: 2}, goal{2, 5})
	r.aim("over its aim", 2, 1, " s")
	r.require("at its limit", 16, 16, " GB")
	check(t, r.failure())
	r.race("slow", time.Second, figure{Seconds: 1.9}, goal{2, 5})
	r.require("large", 17, 16, " GB")
	if err := r.failure(); err == nil || !strings.HasSuffix(err.Error(), ": slow; large") {
		t.Errorf("got %v, want the two missed floors", err)
	}
}
