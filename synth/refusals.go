package synth

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"karl/dataset"
)

// foreignShare is the share of refusals that are not in English.
const foreignShare = 0.3

var fillerSlot = regexp.MustCompile(`<[a-z]+>`)

// Refusals writes n distinct inputs that must get no answer: dataset.KindOffTopic and dataset.KindForeign.
func Refusals(n int, seed uint64) []dataset.Question {
	d := newDice(seed)
	patterns := map[string][]string{}
	for kind, file := range map[string]string{dataset.KindOffTopic: "off-topic.txt", dataset.KindForeign: "foreign.txt"} {
		patterns[kind] = split(strings.Join(rows(file), ";;"), ";;")
	}
	fillers := map[string][]string{}
	for _, row := range rows("fillers.txt") {
		slot, list, _ := strings.Cut(row, " ")
		fillers[slot] = append(fillers[slot], split(list, ",")...)
	}
	fill := func(slot string) string {
		switch slot {
		case "<n>":
			return strconv.Itoa(2 + d.IntN(either(d.chance(0.6), 30, 2000)))
		case "<mash>":
			return d.mash()
		}
		return pick(d, fillers[slot])
	}
	var questions []dataset.Question
	seen := map[string]bool{}
	for len(questions) < n {
		kind := either(d.chance(foreignShare), dataset.KindForeign, dataset.KindOffTopic)
		text := fillerSlot.ReplaceAllStringFunc(d.say(pick(d, patterns[kind])), fill)
		if kind == dataset.KindOffTopic && d.chance(0.04) {
			text = d.say(chatter) + " " + text
		}
		if text, _ = d.casual(text); text != "" && !seen[text] {
			seen[text] = true
			questions = append(questions, dataset.Question{ID: fmt.Sprintf("refusal-%d", len(questions)+1), Text: text, Kind: kind})
		}
	}
	return questions
}

// mash returns a run of keys struck at random.
func (d dice) mash() string {
	keys := pick(d, []string{"asdfghjkl", "qwertyuiop", "zxcvbnm,.", "sdfjklweiocvnm", "abcdefghijklmnopqrstuvwxyz", "1234567890qwe", "!?#*&%a"})
	run := make([]byte, 3+d.IntN(9))
	for i := range run {
		run[i] = keys[d.IntN(len(keys))]
	}
	return string(run)
}
