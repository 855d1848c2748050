package rdfio

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"strings"
	"unicode/utf8"
)

const (
	chunkSize = 256 << 10
	notUTF8   = "the text is not UTF-8: save the file as UTF-8"
)

var lineBytes = allBut(0, "\r\n")

// lines is a place in a text, of which one chunk of whole lines is in memory at a time.
// A line ends in LF, CRLF or CR.
type lines struct {
	r       *bufio.Reader
	scratch []byte
	chunk   string
	clean   bool  // chunk is valid UTF-8
	pos     int   // in chunk
	start   int   // where the line at pos starts
	line    int   // its number
	err     error // why there are no more chunks: io.EOF or a failure
}

func newLines(r io.Reader) lines {
	return lines{r: bufio.NewReader(r), scratch: make([]byte, chunkSize, 2*chunkSize), line: 1}
}

// more reports whether there is text left, and loads the next chunk if this one is used up.
func (l *lines) more() bool { return l.pos < len(l.chunk) || l.load() }

func (l *lines) load() bool {
	if l.err != nil {
		return false
	}
	n, err := io.ReadFull(l.r, l.scratch)
	text := l.scratch[:n]
	if err == io.ErrUnexpectedEOF { //nolint:errorlint // a wrapped one is a cut file, not a short last chunk
		err = io.EOF
	}
	for err == nil && len(text) < n+maxText && !l.endsLine(text[len(text)-1]) {
		var c byte
		if c, err = l.r.ReadByte(); err == nil {
			text = append(text, c)
		}
	}
	if len(text) == n+maxText {
		line := l.line + strings.Count(string(text[:n]), "\n")
		err = &syntaxError{line, fmt.Sprintf("the line is longer than %d MiB", maxText>>20), true}
	}
	if l.err = err; l.failure() != nil || len(text) == 0 {
		return false
	}
	l.chunk, l.clean, l.pos, l.start = string(text), utf8.Valid(text), 0, 0
	return true
}

// endsLine reports whether the byte that was read last is the last of a line.
func (l *lines) endsLine(c byte) bool {
	if c != '\r' {
		return c == '\n'
	}
	next, _ := l.r.Peek(1)
	return string(next) != "\n"
}

// failure returns what ended the text early, or nil.
func (l *lines) failure() error {
	if errors.Is(l.err, io.EOF) {
		return nil
	}
	return l.err
}

// rest returns what is left of the line, without its end.
func (l *lines) rest() string {
	rest := l.chunk[l.pos:]
	return rest[:lineBytes.span(rest)]
}

// nextLine moves to the start of the next line, and returns what it passed, without the line's end.
func (l *lines) nextLine() string {
	rest := l.rest()
	l.pos += len(rest)
	if strings.HasPrefix(l.chunk[l.pos:], "\r\n") {
		l.pos++
	}
	if l.pos < len(l.chunk) {
		l.pos++
		l.line++
	}
	l.start = l.pos
	return rest
}

func (l *lines) errorf(format string, args ...any) error {
	return &syntaxError{line: l.line, message: fmt.Sprintf(format, args...)}
}

// checkText returns an error if text, which is from the current chunk, is not UTF-8.
func (l *lines) checkText(text string) error {
	if l.clean || utf8.ValidString(text) {
		return nil
	}
	return l.errorf(notUTF8)
}
