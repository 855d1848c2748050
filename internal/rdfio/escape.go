package rdfio

import (
	"cmp"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// stringEscapes are the characters that may follow a backslash in a string, and escapedAs what each stands for.
const (
	stringEscapes = `tbnrf"'\`
	escapedAs     = "\t\b\n\r\f\"'\\"
)

// unescape replaces \uXXXX, \UXXXXXXXX and the short escapes, which are stringEscapes or none. It leaves any other
// backslash as it is, and returns the rest of s from the first such one as bad.
func unescape(s, short string) (text, bad string) {
	if !strings.Contains(s, `\`) {
		return s, ""
	}
	out := make([]byte, 0, len(s))
	for {
		i := strings.IndexByte(s, '\\')
		if i < 0 {
			return string(append(out, s...)), bad
		}
		out, s = append(out, s[:i]...), s[i:]
		if r, size := codePoint(s); utf8.ValidRune(r) {
			out, s = utf8.AppendRune(out, r), s[size:]
		} else if len(s) > 1 && strings.IndexByte(short, s[1]) >= 0 {
			out, s = append(out, escapedAs[strings.IndexByte(short, s[1])]), s[2:]
		} else {
			out, s, bad = append(out, '\\'), s[1:], cmp.Or(bad, s)
		}
	}
}

// codePoint returns the character that s starts by escaping, or an invalid one, and the escape's length.
// Two UTF-16 halves, as Java writes them, are one character.
func codePoint(s string) (r rune, size int) {
	switch {
	case strings.HasPrefix(s, `\U`):
		return hexValue(s[2:], 8), 10
	case !strings.HasPrefix(s, `\u`):
		return -1, 0
	}
	if r = hexValue(s[2:], 4); utf16.IsSurrogate(r) && strings.HasPrefix(s[6:], `\u`) {
		if pair := utf16.DecodeRune(r, hexValue(s[8:], 4)); pair != utf8.RuneError {
			return pair, 12
		}
	}
	return r, 6
}

// hexValue returns the number that the first n bytes of s spell in hexadecimal, or -1.
func hexValue(s string, n int) rune {
	if len(s) < n {
		return -1
	}
	value, err := strconv.ParseUint(s[:n], 16, 31)
	if err != nil {
		return -1
	}
	return rune(value)
}
