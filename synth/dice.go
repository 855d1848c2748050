package synth

import (
	"math/rand/v2"
	"strings"
)

func either[T any](first bool, a, b T) T {
	if first {
		return a
	}
	return b
}

// dice makes the seeded choices.
type dice struct{ *rand.Rand }

func newDice(seed uint64) dice { return dice{rand.New(rand.NewPCG(seed, 0x6b61726c))} }

func (d dice) chance(p float64) bool { return d.Float64() < p }

// pick returns one of the options, or the zero value when there are none.
func pick[T any](d dice, options []T) (choice T) {
	if len(options) > 0 {
		choice = options[d.IntN(len(options))]
	}
	return choice
}

// weighted picks in proportion to weight. It returns the zero value when no option has any.
func weighted[T any](d dice, options []T, weight func(T) float64) (choice T) {
	total := 0.0
	for _, option := range options {
		if w := weight(option); w > 0 {
			if total += w; d.Float64()*total < w {
				choice = option
			}
		}
	}
	return choice
}

// say fills a pattern: it picks one branch of each "{a|b}", which may nest, and puts the arguments for $1 to $9.
func (d dice) say(pattern string, args ...string) string {
	for {
		end := strings.IndexByte(pattern, '}')
		if end < 0 {
			break
		}
		start := strings.LastIndexByte(pattern[:end], '{')
		pattern = pattern[:start] + pick(d, strings.Split(pattern[start+1:end], "|")) + pattern[end+1:]
	}
	for i, arg := range args {
		pattern = strings.ReplaceAll(pattern, "$"+string(rune('1'+i)), arg)
	}
	return strings.ReplaceAll(strings.Join(strings.Fields(pattern), " "), " ,", ",")
}
