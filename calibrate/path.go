package calibrate

import (
	"os"
	"strings"

	"karl/kb"
)

// pathOf finds the mapped file of an index.
func pathOf(index *kb.KB) string {
	maps, _ := os.ReadFile("/proc/self/maps")
	for line := range strings.Lines(string(maps)) {
		if _, path, _ := strings.Cut(strings.TrimSpace(line), " /"); strings.HasSuffix(path, indexSuffix) {
			if other, err := kb.Open("/" + path); err == nil && other.Close() == nil && other.Version() == index.Version() {
				return "/" + path
			}
		}
	}
	return ""
}
