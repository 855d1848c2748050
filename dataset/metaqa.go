package dataset

import (
	"fmt"
	"io/fs"
	"regexp"
	"strconv"
	"strings"

	"karl/query"
)

var topicMark = regexp.MustCompile(`\[(.+)\]`)

// readMetaQA reads lines of "question [topic]<TAB>answer|answer". The topic and the answers are
// names, so they become plain literals.
func readMetaQA(folder fs.FS, name string) ([]Question, error) {
	lines, err := readLines(folder, name)
	if err != nil {
		return nil, err
	}
	var questions []Question
	for i, line := range lines {
		if strings.TrimSpace(line) == "" {
			continue
		}
		text, answers, ok := strings.Cut(line, "\t")
		text = strings.TrimSpace(text)
		if !ok || text == "" || strings.Contains(strings.TrimSpace(answers), "\t") {
			return nil, fmt.Errorf(`line %d: expected a question, one tab, and answers with "|" between them`, i+1)
		}
		q := Question{ID: strconv.Itoa(len(questions) + 1), Text: topicMark.ReplaceAllString(text, "$1"), HasAnswers: true}
		if topic := topicMark.FindStringSubmatch(text); topic != nil {
			q.Mentions = map[query.Term]string{query.Literal(topic[1], ""): topic[1]}
		}
		for answer := range strings.SplitSeq(answers, "|") {
			if answer = strings.TrimSpace(answer); answer != "" {
				q.Answers = append(q.Answers, query.Literal(answer, ""))
			}
		}
		questions = append(questions, q)
	}
	return questions, nil
}
