package dataset

import (
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"karl/query"
)

var (
	topicMark = regexp.MustCompile(`\[(.+)\]`)
	hopsMark  = regexp.MustCompile(`(?i)(?:^|[^0-9])([1-9])[-_]?hop`)
)

// readTabbed reads a question from each line, in MetaQA's form or in PathQuestion's. Topics and answers are names,
// so they become plain literals.
func readTabbed(path string) ([]Question, error) {
	lines, err := readLines(beside(path))
	if err != nil {
		return nil, err
	}
	var questions []Question
	hops := hopsOf(path)
	for i, line := range lines {
		if strings.TrimSpace(line) == "" {
			continue
		}
		text, rest, tabbed := strings.Cut(line, "\t")
		q := Question{ID: strconv.Itoa(len(questions) + 1), Text: strings.TrimSpace(text), HasAnswers: true, Hops: hops}
		switch cells := strings.Split(strings.TrimSpace(rest), "\t"); {
		case tabbed && q.Text != "" && len(cells) == 1:
			q.readMetaQA(cells[0])
		case q.Text != "" && len(cells) == 2 && strings.Contains(cells[1], "#"):
			err = q.readPathQuestion(cells[0], cells[1])
		default:
			err = errors.New(`expected a question, one tab, and answers with "|" between them`)
		}
		if err != nil {
			return nil, fmt.Errorf("line %d: %w", i+1, err)
		}
		questions = append(questions, q)
	}
	return questions, nil
}

// hopsOf returns the number of hops that the name of a file or of the two folders above it gives, as MetaQA's
// 2-hop/vanilla/qa_test.txt does, or else 0.
func hopsOf(path string) int {
	if absolute, err := filepath.Abs(path); err == nil {
		path = absolute
	}
	for range 3 {
		if mark := hopsMark.FindStringSubmatch(filepath.Base(path)); mark != nil {
			return int(mark[1][0] - '0')
		}
		path = filepath.Dir(path)
	}
	return 0
}

// readMetaQA reads the topic of "question [topic]", and "answer|answer".
func (q *Question) readMetaQA(answers string) {
	if at := topicMark.FindStringIndex(q.Text); at != nil {
		topic := q.Text[at[0]+1 : at[1]-1]
		q.Text = q.Text[:at[0]] + topic + q.Text[at[1]:]
		q.setTopic(topic, at[0])
	}
	q.addAnswers(answers, "|")
}

// readPathQuestion reads "answer(answer/answer/)" and "topic#relation#entity#…#<end>#answer".
func (q *Question) readPathQuestion(answers, path string) error {
	steps := strings.Split(strings.TrimSpace(path), "#")
	if end := slices.Index(steps, "<end>"); end > 0 {
		steps = steps[:end]
	}
	all, ok := strings.CutPrefix(strings.TrimSpace(answers), steps[len(steps)-1]+"(")
	if !ok {
		_, all, ok = strings.Cut(strings.TrimSpace(answers), "(")
	}
	at := strings.Index(" "+q.Text+" ", " "+steps[0]+" ")
	if at < 0 {
		at = strings.Index(q.Text, steps[0])
	}
	if !ok || at < 0 || steps[0] == "" || len(steps) < 3 {
		return errors.New(`expected a question that names its topic, "answer(answer/answer/)" and "topic#relation#answer", with tabs between`)
	}
	q.Hops = len(steps) / 2
	q.setTopic(steps[0], at)
	q.addAnswers(strings.TrimSuffix(all, ")"), "/")
	return nil
}

func (q *Question) setTopic(name string, at int) {
	q.Topic, q.TopicAt, q.Mentions = name, at, map[query.Term]string{query.Literal(name, ""): name}
}

func (q *Question) addAnswers(list, separator string) {
	for answer := range strings.SplitSeq(list, separator) {
		if answer = strings.TrimSpace(answer); answer != "" {
			q.Answers = append(q.Answers, query.Literal(answer, ""))
		}
	}
}
