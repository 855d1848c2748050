package dataset

import (
	"cmp"
	"encoding/csv"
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
	header    = regexp.MustCompile(`(?i)^questions? answers?( paths?)?$`)
)

// readTabbed reads a question from each line, in MetaQA's form or in PathQuestion's. Topics and answers are names,
// so they become plain literals.
func readTabbed(path string) ([]Question, error) {
	lines, err := readLines(beside(path))
	if err != nil {
		return nil, err
	}
	var questions []Question
	hops, firstLine := hopsOf(path), 0
	for i, line := range lines {
		cells := cellsOf(line)
		if len(cells) == 0 || questions == nil && header.MatchString(strings.TrimSpace(strings.Join(cells, " "))) {
			continue
		}
		q := Question{ID: strconv.Itoa(len(questions) + 1), Text: cells[0], HasAnswers: true, Hops: hops}
		switch rest := slices.DeleteFunc(cells[1:], func(cell string) bool { return cell == "" }); {
		case q.Text != "" && len(cells) > 1 && len(rest) <= 1:
			q.readMetaQA(lineAt(rest, 0))
		case q.Text != "" && len(rest) == 2 && strings.Contains(rest[1], "#"):
			err = q.readPathQuestion(rest[0], rest[1])
		default:
			err = errors.New(`expected a question, one tab, and answers with "|" between them`)
		}
		if err != nil {
			return nil, fmt.Errorf("line %d: %w", i+1, err)
		}
		questions, firstLine = append(questions, q), cmp.Or(firstLine, i+1)
	}
	if startsWithTitle(questions) {
		return nil, fmt.Errorf("line %d: %.60q has no [topic], as the questions below it do: mark its topic, or remove it if it is a title",
			firstLine, questions[0].Text)
	}
	if len(questions) > 1 && !slices.ContainsFunc(questions, inOrder) {
		return nil, fmt.Errorf("line %d: the [topic] is after the tab: put the questions in the first column", firstLine)
	}
	return questions, nil
}

// inOrder reports whether a question and its answers seem to be in their own columns.
func inOrder(q Question) bool {
	return q.Topic != "" || len(q.Answers) == 0 || !topicMark.MatchString(q.Answers[0].Value)
}

// cellsOf cuts a line at its tabs, and undoes a spreadsheet's quotes. It returns nil where every cell is empty.
func cellsOf(line string) []string {
	cells := strings.Split(line, "\t")
	if strings.Contains(line, `"`) {
		row := csv.NewReader(strings.NewReader(line))
		row.Comma = '\t'
		if unquoted, err := row.Read(); err == nil { // else the quotes are part of the text
			cells = unquoted
		}
	}
	for i := range cells {
		cells[i] = strings.TrimSpace(cells[i])
	}
	if strings.Join(cells, "") == "" {
		return nil
	}
	return cells
}

// startsWithTitle reports whether only a few rows at the top lack a topic.
func startsWithTitle(questions []Question) bool {
	marked := slices.IndexFunc(questions, func(q Question) bool { return q.Topic != "" })
	return marked > 0 && marked < len(questions)-marked &&
		!slices.ContainsFunc(questions[marked:], func(q Question) bool { return q.Topic == "" })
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
	steps := strings.Split(path, "#")
	if end := slices.Index(steps, "<end>"); end > 0 {
		steps = steps[:end]
	}
	all, ok := strings.CutPrefix(answers, steps[len(steps)-1]+"(")
	if !ok {
		_, all, ok = strings.Cut(answers, "(")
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
