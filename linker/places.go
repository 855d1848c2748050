package linker

import (
	_ "embed"
	"strings"

	"karl/graph"
)

//go:embed places.txt
var placeList string

// places gives the place that a demonym or an everyday short name stands for, which few graphs say themselves.
var places = func() map[string]string {
	all := map[string]string{}
	for line := range strings.Lines(placeList) {
		place, names, _ := strings.Cut(strings.TrimSpace(line), ": ")
		for name := range strings.SplitSeq(names, ", ") {
			folded := graph.Fold(name)
			all[folded] = place
			if strings.HasSuffix(folded, "an") || strings.HasSuffix(folded, "i") || strings.HasSuffix(folded, "er") {
				all[folded+"s"] = place
			}
		}
	}
	return all
}()
