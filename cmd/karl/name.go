package main

import (
	"cmp"
	"fmt"
	"net/url"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/zeebo/xxh3"

	"karl/calibrate"
)

const sampleName = "sample"

var (
	plainName = regexp.MustCompile(`^[[:alnum:]][\w.-]{0,63}$`)
	plainWord = regexp.MustCompile(`[[:alnum:]]{1,24}`)
)

func (f sourceFlags) checkName() error {
	if f.GraphName != "" && f.isSample() {
		return badFlag("--graph-name needs --graph or --endpoint, or the sample would be taken for that graph")
	}
	return nil
}

// name is the graph's name. By default it depends on where the graph is, and not on what it holds.
func (f sourceFlags) name() string {
	if f.GraphName != "" || f.isSample() {
		return cmp.Or(f.GraphName, sampleName)
	}
	hint, parts := "", f.paths()
	if len(parts) > 0 {
		hint = filepath.Base(parts[0])
	}
	if u, err := url.Parse(strings.TrimSpace(f.Endpoint)); err == nil && f.Endpoint != "" {
		hint, parts = u.Hostname(), append(parts, u.Host, u.Path, u.RawQuery, f.EndpointGraph)
	}
	return cmp.Or(plainWord.FindString(hint), "graph") + "-" + digest(parts)
}

func (f sourceFlags) paths() []string {
	paths := make([]string, len(f.Graph))
	for i, path := range f.Graph {
		absolute, _ := filepath.Abs(path) // without a working folder, the graph cannot be opened either
		paths[i] = cmp.Or(absolute, path)
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}

func digest(parts []string) string {
	return fmt.Sprintf("%012x", xxh3.HashString(strings.Join(parts, "\x00"))>>16)
}

func (f sourceFlags) shelf() calibrate.Shelf {
	return calibrate.Shelf(filepath.Join(f.DataDir, "graphs", f.name()))
}
