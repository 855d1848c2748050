package main

import (
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
)

const seed = 1

// deal shuffles the lines of a file, and writes them into dir as files that get the given tenths of them.
// Lines with one key go to the same file.
func deal(path, dir string, key func(line string) string, names []string, tenths ...int) error {
	text, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	var keys []string
	groups := map[string]string{}
	for line := range strings.Lines(strings.TrimSpace(string(text)) + "\n") {
		k := key(line)
		if groups[k] == "" {
			keys = append(keys, k)
		}
		groups[k] += line
	}
	rand.New(rand.NewPCG(seed, 0)).Shuffle(len(keys), func(i, j int) { keys[i], keys[j] = keys[j], keys[i] })
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return err
	}
	dealt := 0
	for i, name := range names {
		var part strings.Builder
		for _, k := range keys[len(keys)*dealt/10 : len(keys)*(dealt+tenths[i])/10] {
			part.WriteString(groups[k])
		}
		dealt += tenths[i]
		if err := os.WriteFile(filepath.Join(dir, name), []byte(part.String()), 0o644); err != nil {
			return err
		}
	}
	return nil
}

func wholeLine(line string) string { return line }

// topicAndRelations is the key of a line of PathQuestion that leaves out the entities on the way, so that no path is
// in two files, nor two paths that differ only in those.
func topicAndRelations(line string) string {
	path, _, _ := strings.Cut(line[strings.LastIndex(line, "\t")+1:], "#<end>")
	var key []string
	for i, step := range strings.Split(path, "#") {
		if i == 0 || i%2 == 1 {
			key = append(key, step)
		}
	}
	return strings.Join(key, "#")
}
