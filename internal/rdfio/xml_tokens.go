package rdfio

import (
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"html"
	"io"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/html/charset"
)

// maxGrowth is how many times as long entities may make a file.
const maxGrowth = 20

var (
	entityDeclaration = regexp.MustCompile(`<!ENTITY\s+([^\s%]+)\s+(?:"([^"]*)"|'([^']*)'|(SYSTEM|PUBLIC))`)
	entityReference   = regexp.MustCompile(`&[^&;\s]+;`)
)

// xmlTokens reads the elements and text of an XML document, within the limits of size and depth.
type xmlTokens struct {
	decoder *xml.Decoder
	source  io.Reader
	longest int // the length of the longest entity
	size    int // the most bytes that what was read since the last tag can expand to
	excess  int // the most bytes that entities can have added so far, less what maxGrowth allows
	depth   int
}

func newXMLTokens(r io.Reader) *xmlTokens {
	x := &xmlTokens{source: r}
	x.decoder = xml.NewDecoder(x)
	x.decoder.Entity = map[string]string{}
	x.decoder.CharsetReader = func(label string, r io.Reader) (io.Reader, error) {
		if strings.HasPrefix(strings.ToLower(label), "utf-16") { // its byte order mark had it decoded
			return r, nil
		}
		return charset.NewReaderLabel(label, r)
	}
	return x
}

// Read feeds the decoder, and stops before a token can outgrow the limit.
func (x *xmlTokens) Read(p []byte) (int, error) {
	n, err := x.source.Read(p)
	added := x.longest * bytes.Count(p[:n], []byte("&"))
	if x.excess += added - maxGrowth*n; x.excess > maxText {
		return 0, x.errorf("entities may make the file more than %d times as long", maxGrowth)
	}
	if x.size += n + added; x.size > maxText {
		return 0, x.errorf("a tag or text, with its entities, is longer than %d MiB", maxText>>20)
	}
	return n, err
}

func (x *xmlTokens) errorf(format string, args ...any) error {
	line, _ := x.decoder.InputPos()
	return &syntaxError{line, fmt.Sprintf(format, args...), true}
}

// token returns the next xml.StartElement, xml.EndElement or xml.CharData, and nil at the end of the document.
func (x *xmlTokens) token() (xml.Token, error) {
	for {
		token, err := x.decoder.Token()
		if broken, ok := errors.AsType[*xml.SyntaxError](err); ok {
			return nil, x.errorf("broken XML: %.200s", strings.Replace(broken.Msg, "invalid UTF-8", notUTF8, 1))
		} else if errors.Is(err, io.EOF) {
			return nil, nil
		} else if err != nil {
			return nil, err
		}
		switch token := token.(type) {
		case xml.Directive:
			if x.depth > 0 {
				return nil, x.errorf("broken XML: a DOCTYPE inside an element")
			}
			if err := x.declare(string(token)); err != nil {
				return nil, err
			}
		case xml.StartElement:
			if x.depth++; x.depth > maxDepth {
				return nil, x.errorf("elements are nested more than %d deep", maxDepth)
			}
			return token, nil
		case xml.EndElement:
			x.depth--
			return token, nil
		case xml.CharData:
			return token, nil
		}
	}
}

// child returns the next element inside the current one, or nil at its end, with the text that came first.
func (x *xmlTokens) child() (element *xml.StartElement, text string, err error) {
	x.size = 0
	var passed []byte
	for {
		token, err := x.token()
		switch token := token.(type) {
		case xml.CharData:
			passed = append(passed, token...)
		case xml.StartElement:
			return &token, string(passed), nil
		default:
			return nil, string(passed), err
		}
	}
}

// element is child where no text may be.
func (x *xmlTokens) element() (*xml.StartElement, error) {
	element, text, err := x.child()
	if text = strings.TrimSpace(text); text != "" && err == nil {
		return nil, x.errorf("expected an RDF/XML element, found %.40q", text)
	}
	return element, err
}

// markup returns all that is inside the current element, as XML with the same meaning.
func (x *xmlTokens) markup() (string, error) {
	var out strings.Builder
	encoder := xml.NewEncoder(&out)
	for depth := x.depth; out.Len() <= maxText; {
		token, err := x.token()
		if err != nil {
			return "", err
		}
		if x.depth < depth {
			err := encoder.Close()
			return out.String(), err
		}
		if start, ok := token.(xml.StartElement); ok {
			start.Attr = slices.DeleteFunc(start.Attr, isNamespaceDeclaration) // the encoder writes its own
			token = start
		}
		if err := encoder.EncodeToken(token); err != nil {
			return "", x.errorf("broken XML: %v", err)
		}
	}
	return "", x.errorf("a literal is longer than %d MiB", maxText>>20)
}

func isNamespaceDeclaration(a xml.Attr) bool {
	return a.Name.Space == "xmlns" || a.Name == xml.Name{Local: "xmlns"}
}

// declare takes in a DOCTYPE's entities. Each may use those before it, and none may name another file.
func (x *xmlTokens) declare(doctype string) error {
	for _, match := range entityDeclaration.FindAllStringSubmatch(doctype, -1) {
		name, value := match[1], match[2]+match[3]
		if match[4] != "" {
			return x.errorf("the entity %.40q is external, and those are not read", name)
		}
		if len(value) <= maxStem {
			value = entityReference.ReplaceAllStringFunc(value, func(reference string) string {
				if text, known := x.decoder.Entity[reference[1:len(reference)-1]]; known {
					return text
				}
				return html.UnescapeString(reference)
			})
		}
		if x.size += len(value); len(value) > maxStem || x.size > maxText {
			return x.errorf("the entity %.40q is too long: each may have %d bytes, and all %d MiB", name, maxStem, maxText>>20)
		}
		x.decoder.Entity[name], x.longest = value, max(x.longest, len(value))
	}
	return nil
}
