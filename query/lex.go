package query

import (
	"cmp"
	"regexp"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// token is a term or, where term is absent, a keyword in upper case or a punctuation mark.
type token struct {
	term   Term
	word   string
	offset int
}

const (
	localChar = `(?:[\w:\-\x{B7}\x{C0}-\x{EFFFF}]|%[0-9A-Fa-f]{2}|\\[[:punct:]])`
	maxPrefix = 256 // bytes; bounded, since every keyword is first tried as a prefix
)

// lexeme is a pattern, with the bytes that a match can start with, or "" for any. They spare most tries of it.
type lexeme struct {
	starts  string
	pattern *regexp.Regexp
}

func atStart(starts, pattern string) lexeme {
	return lexeme{starts, regexp.MustCompile(`^(?:` + pattern + `)`)}
}

// The tokens that most queries are made of are read without patterns, which would take most of a small query's time.
var (
	lexSpace    = atStart("\t\f\r#\xef", `(?:[\s\x{FEFF}]|#[^\r\n]*)*`)
	lexIRI      = atStart("<", `<((?:[^\x00-\x20`+regexp.QuoteMeta(notInIRI)+`]|\\[uU])*)>`)
	lexLocal    = atStart("", localChar+`(?:\.*`+localChar+`)*`)
	lexNumber   = atStart("+-.0123456789", `[+-]?(?:[0-9]+\.?[0-9]*[eE][+-]?[0-9]+|[0-9]*\.[0-9]+(?:[eE][+-]?[0-9]+)?|[0-9]+)`)
	lexString   = atStart(`"'`, `(?s)"""((?:[^\\]|\\.)*?)"""|'''((?:[^\\]|\\.)*?)'''|"((?:[^"\\\n\r]|\\.)*)"|'((?:[^'\\\n\r]|\\.)*)'`)
	lexLang     = atStart("@", `@(`+langPattern+`)`)
	lexDatatype = atStart("", `\s*\^\^\s*`)
	lexEscape   = regexp.MustCompile(`(?s)\\(?:u[0-9A-Fa-f]{4}|U[0-9A-Fa-f]{8}|.)`)
)

type lexer struct {
	text     string
	offset   int
	declared map[string]string
}

// lex splits text into tokens, the last of them empty. It applies PREFIX declarations and drops them.
func lex(text string) []token {
	l := lexer{text: text, declared: map[string]string{}}
	tokens := make([]token, 0, 16)
	depth := 0
	for l.skipSpace(); l.offset < len(text); l.skipSpace() {
		if len(tokens) == 0 && l.declaration() {
			continue
		}
		t := l.token()
		switch t.word {
		case "{", "(":
			depth++
		case "}", ")":
			depth = max(depth-1, 0)
		}
		if depth > MaxDepth {
			refuse("nesting deeper than %d", MaxDepth)
		}
		tokens = append(tokens, t)
	}
	return append(tokens, token{offset: len(text)})
}

func (l *lexer) rest() string { return l.text[l.offset:] }

// advance consumes n bytes and returns them.
func (l *lexer) advance(n int) string {
	l.offset += n
	return l.text[l.offset-n : l.offset]
}

// take consumes a match and returns its groups, or nil.
func (l *lexer) take(x lexeme) []string {
	rest := l.rest()
	if rest == "" || x.starts != "" && strings.IndexByte(x.starts, rest[0]) < 0 {
		return nil
	}
	m := x.pattern.FindStringSubmatch(rest)
	if m != nil {
		l.offset += len(m[0])
	}
	return m
}

func (l *lexer) skipSpace() {
	l.offset = len(l.text) - len(strings.TrimLeft(l.rest(), " \n"))
	l.take(lexSpace)
}

// declaration applies PREFIX name: <iri>, if that comes next.
func (l *lexer) declaration() bool {
	start := l.offset
	if strings.EqualFold(l.word(), "PREFIX") && span(l.rest(), unicode.IsSpace) > 0 {
		l.skipSpace()
		prefix, named := l.prefix()
		l.skipSpace()
		if iri, ok := l.bracketed(); ok && named {
			l.declared[prefix] = iri
			return true
		}
	}
	l.offset = start
	return false
}

func (l *lexer) token() token {
	t := token{offset: l.offset}
	if t.term = l.term(); !t.term.IsZero() {
		return t
	}
	switch word := strings.ToUpper(l.word()); word {
	case "":
		r, _ := utf8.DecodeRuneInString(l.rest())
		failAt(l.offset, "unexpected %q", r)
	case "A":
		t.term = IRI(Type)
	case "TRUE", "FALSE":
		t.term = Boolean(word == "TRUE")
	default:
		t.word = word
	}
	return t
}

// word consumes a keyword or a punctuation mark. It is empty if neither comes next.
func (l *lexer) word() string {
	rest := l.rest()
	switch rest[:min(2, len(rest))] {
	case "&&", "||", "!=", "<=", ">=":
		return l.advance(2)
	}
	switch {
	case strings.IndexByte("{}()[].,;*/|^!=<>+?-", rest[0]) >= 0:
		return l.advance(1)
	case unicode.IsLetter(rune(rest[0])):
		return l.advance(span(rest, isWordChar))
	}
	return ""
}

func (l *lexer) term() Term {
	if name := l.name("?", "$"); name != "" {
		return Var(name)
	}
	if iri, ok := l.iri(); ok {
		return IRI(iri)
	}
	if m := l.take(lexString); m != nil {
		return l.literal(l.unescape(strings.Join(m[1:], "")))
	}
	if m := l.take(lexNumber); m != nil {
		return Numeral(m[0])
	}
	if name := l.name("_:"); name != "" {
		return Term{Kind: KindBlank, Value: name}
	}
	return Term{}
}

// name consumes one of the marks with the name after it, and returns that name, or "".
func (l *lexer) name(marks ...string) string {
	for _, mark := range marks {
		if rest, ok := strings.CutPrefix(l.rest(), mark); ok && span(rest, isNameChar) > 0 {
			l.offset += len(mark)
			return l.advance(span(rest, isNameChar))
		}
	}
	return ""
}

// iri reads an IRI in full or as a prefixed name, if one comes next.
func (l *lexer) iri() (string, bool) {
	if iri, ok := l.bracketed(); ok {
		return iri, true
	}
	start := l.offset
	prefix, ok := l.prefix()
	if !ok {
		return "", false
	}
	namespace, local := cmp.Or(l.declared[prefix], Namespace(prefix)), strings.Join(l.take(lexLocal), "")
	if namespace == "" && prefix == "bif" {
		refuse("bif:%s", local)
	}
	if namespace == "" {
		failAt(start, "the prefix %s: is not declared", prefix)
	}
	return namespace + strings.ReplaceAll(local, `\`, ""), true
}

func (l *lexer) bracketed() (string, bool) {
	if rest, ok := strings.CutPrefix(l.rest(), "<"); ok { // most have no escape, and need no pattern
		if n := span(rest, isIRIChar); strings.HasPrefix(rest[n:], ">") {
			l.offset += n + 2
			return rest[:n], true
		}
	}
	if m := l.take(lexIRI); m != nil {
		return l.unescape(m[1]), true
	}
	return "", false
}

// prefix consumes a prefix, which may be empty, and its colon.
func (l *lexer) prefix() (string, bool) {
	rest := l.rest()
	n := span(rest[:min(len(rest), maxPrefix)], isPrefixChar)
	if first, _ := utf8.DecodeRuneInString(rest); n > 0 && !unicode.IsLetter(first) || !strings.HasPrefix(rest[n:], ":") {
		return "", false
	}
	return l.advance(n + 1)[:n], true
}

// literal reads the language tag or datatype that may follow a string.
func (l *lexer) literal(text string) Term {
	if m := l.take(lexLang); m != nil {
		return Tagged(text, m[1])
	}
	if l.take(lexDatatype) == nil {
		return Literal(text, "")
	}
	datatype, ok := l.iri()
	if !ok {
		failAt(l.offset, "expected a datatype")
	}
	return Literal(text, datatype)
}

func (l *lexer) unescape(text string) string {
	return lexEscape.ReplaceAllStringFunc(text, func(escape string) string {
		if i := strings.Index(escapeLetters, escape[1:]); i >= 0 {
			return escapedChars[i : i+1]
		}
		code, err := strconv.ParseUint(escape[2:], 16, 32)
		if err != nil || code > unicode.MaxRune {
			failAt(l.offset, "bad escape %q", escape)
		}
		return string(rune(code))
	})
}
