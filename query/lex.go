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
	nameChar  = `[\pL\pN\pM_\x{B7}]`
	localChar = `(?:[\w:\-\x{B7}\x{C0}-\x{EFFFF}]|%[0-9A-Fa-f]{2}|\\[[:punct:]])`
	prefixed  = `(\pL[\pL\pN_\-]{0,63})?:` // bounded, since every keyword is first tried as a prefix
	iriRef    = "<((?:[^<>\"{}|^`\\\\\\x00-\\x20]|\\\\[uU])*)>"
)

// lexeme is a pattern, with the bytes that a match can start with, or "" for any. They spare most tries of it.
type lexeme struct {
	starts  string
	pattern *regexp.Regexp
}

func atStart(starts, pattern string) lexeme {
	return lexeme{starts, regexp.MustCompile(`^(?:` + pattern + `)`)}
}

var (
	lexSpace       = atStart("\t\f\r#\xef", `(?:[\s\x{FEFF}]|#[^\r\n]*)*`)
	lexDeclaration = atStart("Pp", `(?i:PREFIX)\s+`+prefixed+`\s*`+iriRef)
	lexIRI         = atStart("<", iriRef)
	lexPrefixed    = atStart("", prefixed+`((?:`+localChar+`(?:\.*`+localChar+`)*)?)`)
	lexVariable    = atStart("?$", `[?$](`+nameChar+`+)`)
	lexBlank       = atStart("_", `_:(`+nameChar+`+)`)
	lexNumber      = atStart("+-.0123456789", `[+-]?(?:[0-9]+\.?[0-9]*[eE][+-]?[0-9]+|[0-9]*\.[0-9]+(?:[eE][+-]?[0-9]+)?|[0-9]+)`)
	lexString      = atStart(`"'`, `(?s)"""((?:[^\\]|\\.)*?)"""|'''((?:[^\\]|\\.)*?)'''|"((?:[^"\\\n\r]|\\.)*)"|'((?:[^'\\\n\r]|\\.)*)'`)
	lexLang        = atStart("@", `@(`+langPattern+`)`)
	lexDatatype    = atStart("", `\s*\^\^\s*`)
	lexWord        = atStart("", `[A-Za-z]\w*|&&|\|\||[!<>]=|[{}()\[\].,;*/|^!=<>+?-]`)
	lexEscape      = regexp.MustCompile(`(?s)\\(?:u[0-9A-Fa-f]{4}|U[0-9A-Fa-f]{8}|.)`)
)

type lexer struct {
	text     string
	offset   int
	declared map[string]string
}

// lex splits text into tokens, the last of them empty. It applies PREFIX declarations and drops them.
func lex(text string) []token {
	l := lexer{text: text, declared: map[string]string{}}
	var tokens []token
	depth := 0
	for l.skipSpace(); l.offset < len(text); l.skipSpace() {
		if len(tokens) == 0 {
			if m := l.take(lexDeclaration); m != nil {
				l.declared[m[1]] = l.unescape(m[2])
				continue
			}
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

// take consumes a match and returns its groups, or nil.
func (l *lexer) take(x lexeme) []string {
	rest := l.text[l.offset:]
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
	l.offset = len(l.text) - len(strings.TrimLeft(l.text[l.offset:], " \n"))
	l.take(lexSpace)
}

func (l *lexer) token() token {
	t := token{offset: l.offset}
	if t.term = l.term(); !t.term.IsZero() {
		return t
	}
	m := l.take(lexWord)
	if m == nil {
		r, _ := utf8.DecodeRuneInString(l.text[l.offset:])
		failAt(l.offset, "unexpected %q", r)
	}
	switch word := strings.ToUpper(m[0]); word {
	case "A":
		t.term = IRI(Type)
	case "TRUE", "FALSE":
		t.term = Boolean(word == "TRUE")
	default:
		t.word = word
	}
	return t
}

func (l *lexer) term() Term {
	if m := l.take(lexVariable); m != nil {
		return Var(m[1])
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
	if m := l.take(lexBlank); m != nil {
		return Term{Kind: KindBlank, Value: m[1]}
	}
	return Term{}
}

func (l *lexer) iri() (string, bool) {
	start := l.offset
	if rest, ok := strings.CutPrefix(l.text[l.offset:], "<"); ok { // most have no escape, and need no pattern
		if end := strings.IndexFunc(rest, endsPlainIRI); end >= 0 && rest[end] == '>' {
			l.offset += end + 2
			return rest[:end], true
		}
	}
	if m := l.take(lexIRI); m != nil {
		return l.unescape(m[1]), true
	}
	m := l.take(lexPrefixed)
	if m == nil {
		return "", false
	}
	namespace := cmp.Or(l.declared[m[1]], Namespace(m[1]))
	if namespace == "" && m[1] == "bif" {
		refuse("bif:%s", m[2])
	}
	if namespace == "" {
		failAt(start, "the prefix %s: is not declared", m[1])
	}
	return namespace + strings.ReplaceAll(m[2], `\`, ""), true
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

func endsPlainIRI(r rune) bool { return r <= ' ' || strings.ContainsRune("<>\"{}|^`\\", r) }
