package kb

import (
	"strings"
	"time"

	"karl/query"
)

// readDate returns the year of a date, and the Unix time at which it starts. A date without a zone is in UTC.
func readDate(t query.Term) (year int, instant float64, ok bool) {
	var separators string // those before the month, day, hour, minute and second
	switch t.Datatype {
	case query.XSD + "gYear":
	case query.XSD + "gYearMonth":
		separators = "-"
	case query.XSD + "date", query.XSD + "dateTime":
		separators = "--T::"
	default:
		return 0, 0, false
	}
	text, negative := strings.CutPrefix(t.Value, "-")
	year, rest := leadingNumber(text)
	if digits := len(text) - len(rest); digits == 0 || digits > 9 || rest != "" && !strings.ContainsAny(rest[:1], "-+Z") {
		return 0, 0, false
	}
	if negative {
		year = -year
	}
	parts := [5]int{1, 1}
	for i := 0; i < len(separators) && rest != "" && rest[0] == separators[i]; i++ {
		parts[i], rest = leadingNumber(rest[1:])
	}
	instant = float64(time.Date(year, time.Month(parts[0]), parts[1], parts[2], parts[3], parts[4], 0, time.UTC).Unix())
	if fraction, ok := strings.CutPrefix(rest, "."); ok {
		for scale := 0.1; fraction != "" && isDigit(fraction[0]); scale, fraction = scale/10, fraction[1:] {
			instant += scale * float64(fraction[0]-'0')
		}
		rest = fraction
	}
	if len(rest) == len("+00:00") && rest[3] == ':' { // and not the "-01-01" that some stores pad a year with
		hours, _ := leadingNumber(rest[1:])
		minutes, _ := leadingNumber(rest[4:])
		offset := float64(3600*hours + 60*minutes)
		if rest[0] == '-' {
			offset = -offset
		}
		instant -= offset
	}
	return year, instant, true
}

func isDigit(b byte) bool { return '0' <= b && b <= '9' }

func leadingNumber(text string) (n int, rest string) {
	for ; text != "" && isDigit(text[0]); text = text[1:] {
		n = 10*n + int(text[0]-'0')
	}
	return n, text
}
