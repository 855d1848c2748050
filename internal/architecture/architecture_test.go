// Package architecture_test checks the package graph against docs/architecture.md.
package architecture_test

import (
	"go/build"
	"io/fs"
	"os"
	"path"
	"regexp"
	"strings"
	"testing"
)

const root = "../.."

// rows returns the row of the table in which each package, or pattern of packages, stands.
func rows(t *testing.T) map[string]int {
	page, err := os.ReadFile(root + "/docs/architecture.md")
	if err != nil {
		t.Fatal(err)
	}
	found := map[string]int{}
	for row, cell := range regexp.MustCompile("(?m)^\\| `([^|]*)` \\|").FindAllStringSubmatch(string(page), -1) {
		for name := range strings.SplitSeq(cell[1], "`, `") {
			found[name] = row + 1
		}
	}
	return found
}

// imports returns what each package imports outside its tests.
func imports(t *testing.T) map[string][]string {
	found := map[string][]string{}
	err := fs.WalkDir(os.DirFS(root), ".", func(dir string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.IsDir() {
			return err
		}
		if name := entry.Name(); dir != "." && name[0] == '.' || name == "node_modules" || name == "testdata" {
			return fs.SkipDir
		}
		if p, _ := build.ImportDir(path.Join(root, dir), 0); len(p.GoFiles)+len(p.CgoFiles) > 0 {
			found[dir] = p.Imports
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return found
}

func TestPackagesImportOnlyFromBelow(t *testing.T) {
	table, packages := rows(t), imports(t)
	rowOf := func(name string) int { return max(table[name], table[path.Dir(name)+"/*"]) }
	for name := range table {
		if _, ok := packages[name]; !ok && !strings.HasSuffix(name, "/*") {
			t.Errorf("the table lists %s, which is no package", name)
		}
	}
	for name, imported := range packages {
		if rowOf(name) == 0 {
			t.Errorf("%s is not in the table", name)
		}
		for _, other := range imported {
			if local, ok := strings.CutPrefix(other, "karl/"); ok && rowOf(local) <= rowOf(name) {
				t.Errorf("%s imports %s, which is not below it", name, local)
			}
			if strings.HasPrefix(other, "github.com/sugarme/gotch") && name != "internal/torch" {
				t.Errorf("%s imports gotch", name)
			}
		}
	}
}
