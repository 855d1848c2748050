package rdfio

import (
	"fmt"
	"strings"
)

const (
	letters  = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
	digits   = "0123456789"
	notInIRI = "<>\"{}|^`\\"
)

var (
	iriBytes     = allBut('!', notInIRI)
	segmentBytes = allBut('!', notInIRI+"%/?#[]\x7f")
	schemeBytes  = setOf(letters + digits + "+-.")
	letterBytes  = setOf(letters)
)

// percentEncode spells each byte of s that is not allowed as %XX.
func percentEncode(s string, allowed *byteSet) string {
	if allowed.holdsAll(s) {
		return s
	}
	var out []byte
	for _, c := range []byte(s) {
		if allowed.holds(c) {
			out = append(out, c)
		} else {
			out = fmt.Appendf(out, "%%%02X", c)
		}
	}
	return string(out)
}

// escapeName spells a name as one segment of an IRI's path, which graph.LocalName reads back.
func escapeName(name string) string {
	return percentEncode(strings.ReplaceAll(name, " ", "_"), &segmentBytes)
}

func isAbsolute(iri string) bool {
	n := schemeBytes.span(iri)
	return n < len(iri) && iri[n] == ':' && letterBytes.holds(iri[0])
}

// resolve resolves a reference against an absolute IRI as RFC 3986 does. net/url would also respell it.
func resolve(base, ref string) string {
	if isAbsolute(ref) {
		return ref
	}
	base, _ = cutBefore(base, "#")
	if ref == "" || ref[0] == '#' {
		return base + ref
	}
	base, _ = cutBefore(base, "?")
	path, tail := cutBefore(ref, "?#")
	if path == "" {
		return base + tail
	}
	colon := strings.IndexByte(base, ':') + 1
	authority, basePath := cutAuthority(base[colon:])
	switch {
	case strings.HasPrefix(path, "//"):
		authority, path = cutAuthority(path)
	case path[0] == '/':
	case authority != "" && basePath == "":
		path = "/" + path
	default:
		path = basePath[:strings.LastIndexByte(basePath, '/')+1] + path
	}
	return base[:colon] + authority + removeDots(path) + tail
}

func cutBefore(s, marks string) (before, from string) {
	if i := strings.IndexAny(s, marks); i >= 0 {
		return s[:i], s[i:]
	}
	return s, ""
}

func cutAuthority(s string) (authority, path string) {
	if !strings.HasPrefix(s, "//") {
		return "", s
	}
	host, path := cutBefore(s[2:], "/")
	return s[:2+len(host)], path
}

// removeDots applies a path's "." and ".." segments.
func removeDots(path string) string {
	var kept []string
	dots := false
	for segment := range strings.SplitSeq(path, "/") {
		if dots = segment == "." || segment == ".."; !dots {
			kept = append(kept, segment)
		} else if segment == ".." && (len(kept) > 1 || len(kept) == 1 && kept[0] != "") {
			kept = kept[:len(kept)-1]
		}
	}
	if dots {
		kept = append(kept, "")
	}
	return strings.Join(kept, "/")
}
