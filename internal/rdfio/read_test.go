package rdfio

import (
	"bytes"
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"
	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
	"golang.org/x/text/encoding/unicode"

	"karl/query"
)

type triple = [3]query.Term

func collect(name, text string, o Options) (triples []triple, skipped int, err error) {
	skipped, err = Read(context.Background(), name, strings.NewReader(text), o, func(s, p, o query.Term) error {
		triples = append(triples, triple{s, p, o})
		return nil
	})
	return triples, skipped, err
}

func mustRead(t testing.TB, name, text string) []triple {
	t.Helper()
	triples, _, err := collect(name, text, Options{})
	if err != nil {
		t.Fatal(err)
	}
	return triples
}

func discard(_, _, _ query.Term) error { return nil }

const (
	oneTriple = "<x:s> <x:p> <x:o> .\n"
	xmlOpen   = `<rdf:RDF xmlns:rdf="` + query.RDF + `" xmlns="x:">`
)

// xmlAbout returns an RDF/XML file that says something about <x:s>.
func xmlAbout(properties string) string {
	return xmlOpen + "\n<rdf:Description rdf:about='x:s'>\n" + properties + "\n</rdf:Description>\n</rdf:RDF>\n"
}

// samples has a file of each format, and the N-Triples that it means.
var samples = map[string]struct{ text, want string }{
	"a.nt": {
		"# comment\n<x:s> <x:p> \"Malm\\u00F6 \\uD83D\\uDE00\"@sv-SE . # more\n\n_:b <x:p> \"é\"^^<" + query.XSD + "string>.\n",
		"<x:s> <x:p> \"Malmö 😀\"@sv-se .\n_:b <x:p> \"é\" .",
	},
	"a.nq": {"<x:s> <x:p> <x:o> <x:g> .\n<x:s> <x:p> \"1\" _:g .\n<x:s> <x:q> <x:o> .\n",
		oneTriple + "<x:s> <x:p> \"1\" .\n<x:s> <x:q> <x:o> ."},
	"a.ttl": {
		"PREFIX : <x:>\n:s a :C ;\n  :p [ :q 1.5, true ], ( 'é' ) , \"\"\"two\nlines\"\"\"@en ;\n.\n<#me> :p :a\\,b.\n",
		fmt.Sprintf(`<x:s> <%[1]stype> <x:C> .
			_:a <x:q> "1.5"^^<%[2]sdecimal> .
			_:a <x:q> "true"^^<%[2]sboolean> .
			<x:s> <x:p> _:a .
			_:l <%[1]sfirst> "é" .
			_:l <%[1]srest> <%[1]snil> .
			<x:s> <x:p> _:l .
			<x:s> <x:p> "two\nlines"@en .
			<file:///a.ttl#me> <x:p> <x:a,b> .`, query.RDF, query.XSD),
	},
	"dump.ttl": {
		"# started\n<x:\"Weird_Al\"> <x:p> <x:a b\\c|`^{}> .\n# completed\n",
		"<x:%22Weird_Al%22> <x:p> <x:a%20b%5Cc%7C%60%5E%7B%7D> .",
	},
	"a.owl": {
		"<?xml version='1.0'?>\n<!DOCTYPE rdf:RDF [\n<!-- <!ENTITY no SYSTEM 'no'> -->\n<!ENTITY x 'x:'>\n<!ENTITY o \"&x;&#111;\">\n]>\n" +
			xmlAbout("<p rdf:resource='&o;'/><p xml:lang='EN'>é<!-- c --><![CDATA[<]]></p>\n<p><C xmlns:x='x:' x:q='v'/></p>"),
		oneTriple + "<x:s> <x:p> \"é<\"@en .\n<x:s> <x:p> _:c .\n_:c <x:q> \"v\" .\n_:c <" + query.Type + "> <x:C> .",
	},
	"a.txt": {"# films\nAC/DC|plays_in| Malmö \n\nAC/DC|tag|AC/DC\n", plainWant},
	"a.tsv": {"Subject\tRelation\tObject\n\"AC/DC\"\tplays\u00a0in\tMalmo\u0308\t\n\t\t\nAC/DC\ttag\tAC/DC\n", plainWant},
}

const plainWant = `<urn:karl:entity/AC%2FDC> <` + query.Label + `> "AC/DC" .
	<urn:karl:entity/Malmö> <` + query.Label + `> "Malmö" .
	<urn:karl:entity/AC%2FDC> <urn:karl:relation/plays_in> <urn:karl:entity/Malmö> .
	<urn:karl:entity/AC%2FDC> <urn:karl:relation/tag> <urn:karl:entity/AC%2FDC> .`

func TestFormatsHoweverSaved(t *testing.T) {
	for name, sample := range samples {
		utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(sample.text)
		for how, text := range map[string]string{
			"clean":        sample.text,
			"Windows":      "\uFEFF" + strings.ReplaceAll(sample.text, "\n", "\r\n"),
			"UTF-16":       utf16,
			"unterminated": strings.TrimSpace(sample.text),
			"blank lines":  "\n \n" + sample.text + "\n\n",
		} {
			got, want := mustRead(t, name, text), mustRead(t, "want.nt", sample.want)
			if diff := cmp.Diff(canonical(want), canonical(got)); diff != "" {
				t.Errorf("%s, %s:\n%s", name, how, diff)
			}
		}
	}
}

func TestXMLDeclaredEncoding(t *testing.T) {
	got := mustRead(t, "a.rdf", "<?xml version='1.0' encoding='ISO-8859-1'?>"+xmlAbout("<p>Malm\xf6</p>"))
	if got[0][2].Value != "Malmö" {
		t.Errorf("got %v", got)
	}
}

func TestCompression(t *testing.T) {
	var gz, zst bytes.Buffer
	z, _ := zstd.NewWriter(&zst)
	for _, w := range []io.WriteCloser{gzip.NewWriter(&gz), z} {
		_, _ = io.WriteString(w, oneTriple)
		w.Close()
	}
	bz2, _ := base64.StdEncoding.DecodeString("QlpoOTFBWSZTWUvpG+wAAAVZgAAQQAEAFQAAyEAgACI9QBoQAwiyUO1by4R4u5IpwoSCX0jfYA==") // oneTriple, from bzip2
	for name, data := range map[string]string{"A.NT.GZ": gz.String(), "a.nt.zst": zst.String(), "a.ttl.bz2": string(bz2)} {
		var read int64
		twice, _, err := collect(name, data+data, Options{Progress: func(n int64) { read = n }})
		if err != nil || len(twice) != 2 || read != int64(2*len(data)) {
			t.Errorf("%s: %d triples, progress %d, error %v", name, len(twice), read, err)
		}
		bad := []string{oneTriple, data[:len(data)/2] + "????" + data[len(data)/2+4:]}
		for n := 1; n < len(data); n++ {
			bad = append(bad, data[:n])
		}
		for _, data := range bad {
			if _, _, err := collect(name, data, Options{Skip: true}); !strings.HasPrefix(fmt.Sprint(err), name+": the file is damaged") {
				t.Errorf("%s with %q: %v", name, data, err)
			}
		}
	}
}

func TestBrokenLines(t *testing.T) {
	for _, name := range []string{"a.nt", "a.nq", "a.ttl"} {
		for _, broken := range []string{
			`<x:s> <x:p> <x:o>`, `<x:s> <x:p> .`, `<x:s> <x:p>`, `<x:s <x:p> <x:o> .`, `<x:s> <x:p> "open .`, `"s" <x:p> <x:o> .`,
			`<x:s> <x:p> "\q" .`, `<x:s> <x:p> "a"b" .`, `<x:s> <x:p> "a"@ .`, "<x:s> <x:p> \"\xf6\" .", `_: <x:p> <x:o> .`, `words`,
		} {
			for _, eol := range []string{"\n", "\r\n", "\r"} {
				text := strings.ReplaceAll(oneTriple+"\n"+broken+"\n"+oneTriple, "\n", eol)
				if _, _, err := collect(name, text, Options{}); !strings.HasPrefix(fmt.Sprint(err), name+":3: ") &&
					!strings.HasSuffix(fmt.Sprint(err), "begins on line 3") {
					t.Errorf("%s with %q: %v", name, broken, err)
				}
				if got, skipped, err := collect(name, text, Options{Skip: true}); len(got) != 2 || skipped != 1 || err != nil {
					t.Errorf("%s with %q: %d triples, %d skipped, %v", name, broken, len(got), skipped, err)
				}
			}
		}
	}
}

func TestSkipDropsTheRestOfATurtleStatement(t *testing.T) {
	got, skipped, err := collect("a.ttl", "  <x:a> <x:p> 1 ;\n    no:p 2 ;\n    <x:p> 3 .\n  <x:b> <x:p> 4 .\n", Options{Skip: true})
	if len(got) != 2 || got[1][2].Value != "4" || skipped != 1 || err != nil {
		t.Errorf("%v, %d skipped, %v", got, skipped, err)
	}
}

func TestLineNumbersAcrossChunks(t *testing.T) {
	const n = 3 * chunkSize / len(oneTriple)
	for _, eol := range []string{"\n", "\r\n", "\r"} {
		lines := strings.Repeat(oneTriple, n)
		text := strings.ReplaceAll(lines+`<x:s> <x:p> """`+lines+"\"\"\" .\n!", "\n", eol)
		got, _, err := collect("a.ttl", text, Options{})
		if len(got) != n+1 || len(got[n][2].Value) != len(lines) || !strings.HasPrefix(fmt.Sprint(err), fmt.Sprintf("a.ttl:%d: ", 2*n+2)) {
			t.Errorf("%q: %d triples, %v", eol, len(got), err)
		}
	}
}

func TestRefusals(t *testing.T) {
	laughs := "<!ENTITY e0 'ha'>"
	for i := range 12 {
		laughs += fmt.Sprintf("<!ENTITY e%d '%s'>", i+1, strings.Repeat(fmt.Sprintf("&e%d;", i), 10))
	}
	huge := strings.Repeat("a", maxText+chunkSize)
	for _, c := range []struct{ name, text, want string }{
		{"a.json", "{}", "a.json: the name must end in"},
		{"a.nt", oneTriple + huge + "a", "a.nt:2: the line is longer"},
		{"a.ttl", "<x:s> <x:p> " + strings.Repeat("(", 1e6), "nested more than"},
		{"a.ttl", "<x:s> " + strings.Repeat("<x:p> [", 1e5), "nested more than"},
		{"a.ttl", "\n<x:s> <x:p> '''open\n" + oneTriple, "a.ttl:2: a string has no closing"},
		{"a.ttl", strings.Repeat("@base <a/> .\n", maxStem), "base is longer"},
		{"a.owl", "<!DOCTYPE r [" + laughs + "]>" + xmlAbout("<p>&e12;</p>"), "is too long"},
		{"a.owl", "<!DOCTYPE r [<!ENTITY e '" + huge[:maxStem] + "'>]>" + xmlAbout(strings.Repeat("<p>&e;</p>", 1e5)), "times as long"},
		{"a.owl", xmlAbout("<p>" + huge + "</p>"), "longer than"},
		{"a.owl", "", "no root element"},
		{"a.owl", "<!DOCTYPE r [<!ENTITY e SYSTEM 'other.txt'>]>" + xmlAbout("<p>&e;</p>"), "is external"},
		{"a.owl", xmlOpen + strings.Repeat("<a>", 1e5), "nested more than"},
		{"a.owl", xmlAbout("<p>x</q>"), "a.owl:3: broken XML"},
		{"a.owl", xmlAbout("<p><a/><b/></p>"), "more than one value"},
		{"a.owl", xmlAbout("")[:len(xmlOpen)+5], "unexpected EOF"},
		{"a.owl", "@prefix : <http://example.org/#> .", "if it is Turtle"},
		{"a.owl", `<Ontology xmlns="` + query.OWL + `" ontologyIRI="x:o"/>`, "OWL/XML"},
		{"a.xml", "<html><body/></html>", "no declared namespace"},
	} {
		if _, _, err := collect(c.name, c.text, Options{Skip: true}); !strings.Contains(fmt.Sprint(err), c.want) {
			t.Errorf("%s with %.60q: want %q, got %v", c.name, c.text, c.want, err)
		}
	}
}

func TestStopsForItsCaller(t *testing.T) {
	full := errors.New("full")
	for name, sample := range samples {
		_, err := Read(t.Context(), name, strings.NewReader(sample.text), Options{Skip: true}, func(_, _, _ query.Term) error { return full })
		if !errors.Is(err, full) {
			t.Errorf("%s: %v", name, err)
		}
		ctx, cancel := context.WithCancel(t.Context())
		cancel()
		if _, err := Read(ctx, name, strings.NewReader(sample.text), Options{Skip: true}, discard); !errors.Is(err, context.Canceled) {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestTurtleStreams(t *testing.T) {
	block := strings.Repeat("  :p \""+strings.Repeat("text ", 200)+"\" ;\n", 1000)
	parts := []io.Reader{strings.NewReader("@prefix : <x:> .\n:s\n")}
	for range 100 {
		parts = append(parts, strings.NewReader(block))
	}
	var heap []uint64
	n := 0
	_, err := Read(t.Context(), "a.ttl", io.MultiReader(append(parts, strings.NewReader("."))...), Options{}, func(_, _, _ query.Term) error {
		if n++; n == 1 || n == 100_000 {
			var stats runtime.MemStats
			runtime.GC()
			runtime.ReadMemStats(&stats)
			heap = append(heap, stats.HeapAlloc)
		}
		return nil
	})
	if err != nil || heap[1] > heap[0]+4<<20 {
		t.Errorf("the heap went %v over one statement of 100 MB; error %v", heap, err)
	}
}

func TestSupported(t *testing.T) {
	for path, want := range map[string]bool{
		"d/labels_en.ttl.bz2": true, "KB.TXT": true, "a.nq.zst": true,
		"d/LICENSE.txt": false, "catalog-v001.xml": false, "a.gz": false, "a.nt.part": false, "a.json": false,
	} {
		if Supported(path) != want {
			t.Errorf("Supported(%q) is not %v", path, want)
		}
	}
}

// FuzzRead checks that any text gives well-formed triples or an error that names the file.
func FuzzRead(f *testing.F) {
	for _, sample := range samples {
		f.Add(sample.text, true)
	}
	f.Fuzz(func(t *testing.T, text string, skip bool) {
		for _, name := range []string{"a.nq", "a.ttl", "a.rdf", "a.txt"} {
			triples, _, err := collect(name, text, Options{Skip: skip})
			if err != nil && !strings.HasPrefix(err.Error(), name+":") {
				t.Errorf("%s: %v", name, err)
			}
			for _, triple := range triples {
				for i, term := range triple {
					if term.IsZero() || !utf8.ValidString(term.Value) || i < 2 && term.Kind == query.KindLiteral ||
						term.Kind == query.KindIRI && (!isAbsolute(term.Value) || !iriBytes.holdsAll(term.Value)) {
						t.Errorf("%s: %#v", name, triple)
					}
				}
			}
		}
	})
}

// sharedData returns a path under ../shared/data, beside the repository, and skips the test when it is not there.
func sharedData(t testing.TB, name string) string {
	path := filepath.Join("../../../shared/data", name)
	if _, err := os.Stat(path); err != nil {
		t.Skipf("needs ../shared/data/%s", name)
	}
	return path
}

// BenchmarkDBpedia reads the DBpedia slice in ../shared, as N-Triples and, as its dumps are named, as Turtle.
func BenchmarkDBpedia(b *testing.B) {
	paths, _ := filepath.Glob(sharedData(b, "dbpedia/graph") + "/*.nt.zst")
	for _, name := range []string{"nt", "ttl"} {
		b.Run(name, func(b *testing.B) {
			n := 0
			for b.Loop() {
				for _, path := range paths {
					f, err := os.Open(path)
					if err == nil {
						_, err = Read(b.Context(), "a."+name+".zst", f, Options{}, func(_, _, _ query.Term) error { n++; return nil })
						f.Close()
					}
					if err != nil {
						b.Fatal(err)
					}
				}
			}
			b.ReportMetric(float64(n)/b.Elapsed().Seconds(), "triples/s")
			b.ReportMetric(float64(n/b.N), "triples")
		})
	}
}
