package calibrate_test

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"karl/calibrate"
	"karl/kb"
)

const examplePrefix = "@prefix : <http://example.org/> .\n"

func indexTurtle(t *testing.T, turtle string) *kb.KB {
	k := must(kb.LoadBytes(context.Background(), "graph.ttl", []byte(examplePrefix+turtle), t.TempDir()))
	t.Cleanup(func() { k.Close() })
	return k
}

// changesBetween compares two graphs by way of a stored snapshot.
func changesBetween(t *testing.T, was, is string) calibrate.Changes {
	var before calibrate.Snapshot
	if err := json.Unmarshal(must(json.Marshal(must(calibrate.TakeSnapshot(t.Context(), indexTurtle(t, was))))), &before); err != nil {
		t.Fatal(err)
	}
	now := indexTurtle(t, is)
	return must(calibrate.Compare(t.Context(), now, &before, must(calibrate.TakeSnapshot(t.Context(), now))))
}

func diffInWords(d calibrate.Diff) string {
	var parts []string
	for _, e := range d.Added {
		parts = append(parts, "+"+e.IRI)
	}
	for _, e := range d.Removed {
		parts = append(parts, "-"+e.IRI)
	}
	for _, r := range d.Renamed {
		parts = append(parts, r.From.IRI+">"+r.To.IRI)
	}
	return strings.ReplaceAll(strings.Join(parts, " "), "http://example.org/", "")
}

func TestARenameIsToldByItsFactsAndNotByItsName(t *testing.T) {
	c := changesBetween(t,
		`:ann a :Clerk ; :boss :bob ; :desk :d1 . :cy a :Clerk ; :boss :di ; :desk :d2 . :eve :boss :bob . :bob a :Chief .`,
		`:ann a :C7, :Staff ; :p1 :bob ; :desks :d8 . :cy a :C7, :Staff ; :p1 :di ; :desks :d9 . :eve a :Staff ; :p1 :di . :bob a :Chief, :Staff .`)
	if got := diffInWords(c.Relations) + "; " + diffInWords(c.Classes); got != "+desks -desk boss>p1; +Staff Clerk>C7" {
		t.Errorf("got %s", got)
	}
}

func TestExactlyTheRenamedRelationsAreFound(t *testing.T) {
	rapid.Check(t, func(rt *rapid.T) {
		var was, is strings.Builder
		want := map[string]string{}
		for r := range rapid.IntRange(1, 5).Draw(rt, "relations") {
			name := fmt.Sprint("r", r)
			if rapid.Bool().Draw(rt, "renamed") {
				name, want[name] = fmt.Sprint("new", 9-r), fmt.Sprint("new", 9-r)
			}
			for _, s := range rapid.SliceOfN(rapid.IntRange(0, 30), 1, 30).Draw(rt, "subjects") {
				fmt.Fprintf(&was, ":s%d :r%d :o%d .\n", s, r, s+40*r)
				fmt.Fprintf(&is, ":s%d :%s :o%d .\n", s, name, s+40*r)
			}
		}
		d, got := changesBetween(t, was.String(), is.String()).Relations, map[string]string{}
		for _, r := range d.Renamed {
			got[r.From.Label] = r.To.Label
		}
		if !maps.Equal(got, want) || len(d.Added)+len(d.Removed) > 0 {
			rt.Fatalf("got %s, want %v", diffInWords(d), want)
		}
	})
}

func TestASnapshotOfAnotherFormatIsRefused(t *testing.T) {
	k := indexTurtle(t, ":a :b :c .")
	_, err := calibrate.Compare(t.Context(), k, &calibrate.Snapshot{Format: 99}, must(calibrate.TakeSnapshot(t.Context(), k)))
	if err == nil || !strings.Contains(err.Error(), "format 99") {
		t.Errorf("got %v", err)
	}
}
