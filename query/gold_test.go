package query_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"testing"

	"karl/query"
)

// TestGoldQueries needs the benchmarks in ../shared, beside the repository.
func TestGoldQueries(t *testing.T) {
	paths, _ := filepath.Glob("../../shared/data/dbpedia/answerable/*.json")
	if len(paths) == 0 {
		t.Skip("needs ../shared/data/dbpedia/answerable")
	}
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			gold, refused := goldQueries(t, path), 0
			for _, text := range gold {
				q, err := query.Parse(text)
				if err != nil {
					refused++
					t.Log(err)
					continue
				}
				if again, err := query.Parse(q.String()); !query.Equal(q, again) {
					t.Errorf("%s\nwas printed as\n%s\nwhich reads back differently: %v", text, q, err)
				}
			}
			t.Logf("read %d of %d", len(gold)-refused, len(gold))
			floor := 0.98
			if filepath.Base(path) == "qald9.test.json" {
				floor = 0.95 // 5 of its 108 queries need CONTAINS, REGEX or arithmetic, which the tree lacks
			}
			if float64(len(gold)-refused) < floor*float64(len(gold)) {
				t.Errorf("read less than %v of them", floor)
			}
		})
	}
}

func goldQueries(t *testing.T, path string) (texts []string) {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	var file struct {
		Questions []struct{ Query struct{ SPARQL string } }
	}
	if err := json.Unmarshal(data, &file); err != nil {
		t.Fatal(err)
	}
	for _, q := range file.Questions {
		if q.Query.SPARQL != "" {
			texts = append(texts, q.Query.SPARQL)
		}
	}
	return texts
}
