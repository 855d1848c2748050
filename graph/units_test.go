package graph

import "testing"

func TestSplitUnit(t *testing.T) {
	for label, want := range map[string][2]string{
		"runtime (s)":         {"runtime", "s"},
		"height (μ)":          {"height", "m"},
		"weight kg":           {"weight", "kg"},
		"duration in minutes": {"duration", "min"},
		"number of days":      {"number of days", ""},
		"order (taxonomy)":    {"order (taxonomy)", ""},
		"hours":               {"hours", ""},
	} {
		if name, unit := SplitUnit(label); [2]string{name, unit.Symbol} != want {
			t.Errorf("%q: got %q and %q, want %q", label, name, unit.Symbol, want)
		}
	}
}
