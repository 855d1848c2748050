package query

import "fmt"

// The limits of Parse.
const (
	MaxLength = 64 << 10 // bytes of query text
	MaxDepth  = 32       // braces and parentheses open at once
)

// SyntaxError reports text that is not SPARQL.
type SyntaxError struct {
	Offset  int // in bytes
	Problem string
}

func (e *SyntaxError) Error() string {
	return fmt.Sprintf("SPARQL syntax error at byte %d: %s", e.Offset, e.Problem)
}

// UnsupportedError reports SPARQL that a Query cannot hold, or that is past a limit.
type UnsupportedError struct {
	Feature string // such as "OPTIONAL" or "REGEX"
}

func (e *UnsupportedError) Error() string { return "unsupported SPARQL: " + e.Feature }

// refusal carries an error up from deep in the lexer or parser. Parse recovers it.
type refusal struct{ error }

func failAt(offset int, format string, args ...any) {
	panic(refusal{&SyntaxError{offset, fmt.Sprintf(format, args...)}})
}

func refuse(format string, args ...any) {
	panic(refusal{&UnsupportedError{fmt.Sprintf(format, args...)}})
}
