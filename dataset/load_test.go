package dataset_test

import (
	"archive/zip"
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"

	"karl/dataset"
	"karl/query"
)

// save writes files, given as name and content in turn, to a new folder. It returns the path of the first.
func save(t *testing.T, files ...string) string {
	t.Helper()
	dir := t.TempDir()
	for i := 0; i < len(files); i += 2 {
		if err := os.WriteFile(filepath.Join(dir, files[i]), []byte(files[i+1]), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return filepath.Join(dir, files[0])
}

func load(t *testing.T, path string) []dataset.Question {
	t.Helper()
	questions, err := dataset.Load(path)
	if err != nil {
		t.Fatal(err)
	}
	return questions
}

const (
	mayor     = "SELECT ?x { dbr:Tromsø dbo:mayor ?x }"
	mayorNSpM = "select var_x where brack_open dbr_Tromsø dbo_mayor var_x brack_close\n"
)

func TestFormatsHoweverSaved(t *testing.T) {
	styles := map[string]func(string) string{
		"clean":   func(s string) string { return s },
		"windows": func(s string) string { return "\ufeff" + strings.ReplaceAll(s, "\n", "\r\n") + "\r\n\r\n" },
		"utf-16": func(s string) string {
			s, _ = unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(s)
			return s
		},
	}
	for _, c := range []struct {
		files []string
		want  []dataset.Question
	}{
		{[]string{"qald.JSON", `{"questions": [
			{"id": 7, "kind": "one-hop", "query": {"sparql": "` + mayor + `"},
			 "question": [{"language": "de", "string": "Wer?"}, {"language": "en", "string": "Who?"}],
			 "answers": [{"results": {"bindings": [{"x": {"type": "typed-literal", "value": "3", "datatype": "` + query.XSD + `integer"}}]}}]},
			{"question": [{"language": "en", "string": "Is it?"}], "query": {"sparql": "DESCRIBE dbr:A"},
			 "answers": [{"head": {}, "results": {}, "boolean": false}]},
			{"kind": "foreign", "question": [{"language": "de", "string": "Wer?"}], "answers": []}]}`},
			[]dataset.Question{
				{ID: "7", Text: "Who?", Kind: "one-hop", SPARQL: mayor, Query: parse(t, mayor), Answers: []query.Term{integer("3")}, HasAnswers: true},
				{ID: "2", Text: "Is it?", SPARQL: "DESCRIBE dbr:A", Answers: []query.Term{query.Boolean(false)}, HasAnswers: true},
				{ID: "3", Text: "Wer?", Kind: dataset.KindForeign, HasAnswers: true},
			}},
		{[]string{"lcquad.json", `[{"_id": "9", "corrected_question": "Who? ", "sparql_query": "` + mayor + `"}]`},
			[]dataset.Question{{ID: "9", Text: "Who?", SPARQL: mayor, Query: parse(t, mayor)}}},
		{[]string{"metaqa.txt", "\n[Léon] stars whom\tJean Reno|Gary Oldman\n"},
			[]dataset.Question{{ID: "1", Text: "Léon stars whom", Answers: []query.Term{text("Jean Reno"), text("Gary Oldman")},
				HasAnswers: true, Mentions: map[query.Term]string{text("Léon"): "Léon"}, Topic: "Léon"}}},
		{[]string{"qa_test_2hop.txt", "what is a film by [a]\t\n"},
			[]dataset.Question{{ID: "1", Text: "what is a film by a", HasAnswers: true,
				Mentions: map[query.Term]string{text("a"): "a"}, Topic: "a", TopicAt: 18, Hops: 2}}},
		{[]string{"PQ.txt", "the son of on 's wife ?\tb_(1)(c/b_(1)/)\ton#spouse#w#children#b_(1)#<end>#b_(1)\n"},
			[]dataset.Question{{ID: "1", Text: "the son of on 's wife ?", Answers: []query.Term{text("c"), text("b_(1)")},
				HasAnswers: true, Mentions: map[query.Term]string{text("on"): "on"}, Topic: "on", TopicAt: 11, Hops: 2}}},
		{[]string{"a.en", "who\n", "a.SPARQL", mayorNSpM},
			[]dataset.Question{{ID: "a:1", Text: "who", Query: parse(t, mayor),
				SPARQL: "select ?x where { <" + query.DBR + "Tromsø> <" + query.DBO + "mayor> ?x }"}}},
	} {
		for name, style := range styles {
			var files []string
			for i := 0; i < len(c.files); i += 2 {
				files = append(files, c.files[i], style(c.files[i+1]))
			}
			if diff := cmp.Diff(c.want, load(t, save(t, files...))); diff != "" {
				t.Errorf("%s, %s: %s", files[0], name, diff)
			}
		}
	}
}

func TestTabbedFilesFromSpreadsheets(t *testing.T) {
	const clean = "who wrote [Dune]\tFrank Herbert\nwho sang [Eat It]\t\"Weird Al\" Yankovic|Al\n"
	want := load(t, save(t, "a.tsv", clean))
	if want[1].Answers[0] != text(`"Weird Al" Yankovic`) {
		t.Errorf("got %v", want[1].Answers)
	}
	for _, saved := range []string{
		"\"who wrote [Dune]\"\t\"Frank Herbert\"\n\"who sang [Eat It]\"\t\"\"\"Weird Al\"\" Yankovic|Al\"\n\"\"\t\"\"\n",
		"Question\tAnswers\t\n" + strings.ReplaceAll(clean, "\n", "\t\n"),
	} {
		if diff := cmp.Diff(want, load(t, save(t, "a.tsv", saved))); diff != "" {
			t.Errorf("%q: %s", saved, diff)
		}
	}
	if _, err := dataset.Load(save(t, "a.tsv", "\nFilm quiz\t\n"+clean)); err == nil || !strings.Contains(err.Error(), `line 2: "Film quiz"`) {
		t.Errorf("a title gave %v", err)
	}
	if got := load(t, save(t, "a.tsv", "who wrote Emma\tJane Austen\n"+clean+"who wrote Ulysses\tJames Joyce\n")); len(got) != 4 {
		t.Errorf("questions with and without topics gave %v", got)
	}
}

func TestNSpMEncoding(t *testing.T) {
	const up = `<http://dbpedia.org/resource/Up_(2009_film)>`
	for encoded, want := range map[string]string{
		`ask brack_open dbr_Up_(2009_film par_close rdf_type dbo_Film brack_close`:                                            `ASK { ` + up + ` a dbo:Film }`,
		`SELECT COUNT(var_x) where brack_open dbr_Up_ attr_open 2009_film attr_close dbo_starring var_x brack_close`:          `SELECT COUNT(?x) { ` + up + ` dbo:starring ?x }`,
		`select var_x brack_open var_x dbo_runtime var_y brack_close _obd_ var_y limit 1`:                                     `SELECT ?x { ?x dbo:runtime ?y } ORDER BY DESC(?y) LIMIT 1`,
		`ask brack_open dbr_J._O'Neil dbo_a var_y sep_dot filter par_open var_y math_gt 2 math_mult 60 par_close brack_close`: `ASK { dbr:J._O\'Neil dbo:a ?y FILTER(?y > 120) }`,
	} {
		if q := load(t, save(t, "a.sparql", encoded, "a.en", "q"))[0]; !query.Equal(q.Query, parse(t, want)) {
			t.Errorf("%s\ngave %s", encoded, q.SPARQL)
		}
	}
}

func TestFolderAndZipAgree(t *testing.T) {
	files := fstest.MapFS{
		"set/dev.en": {Data: []byte("a\n")}, "set/dev.sparql": {Data: []byte(mayorNSpM)},
		"set/train.en": {Data: []byte("b\n")}, "set/train.sparql": {Data: []byte(mayorNSpM)},
		"__MACOSX/set/._dev.en": {Data: []byte{0, 5}},
	}
	var zipped bytes.Buffer
	archive, dir := zip.NewWriter(&zipped), t.TempDir()
	if archive.AddFS(files) != nil || archive.Close() != nil || os.CopyFS(dir, files) != nil {
		t.Fatal("cannot write the files")
	}
	got := load(t, save(t, "set.zip", zipped.String()))
	if diff := cmp.Diff(load(t, dir), got); diff != "" || len(got) != 2 || got[1].ID != "set/train:1" {
		t.Errorf("got %v\n%s", got, diff)
	}
}

func TestBadFilesAreNamed(t *testing.T) {
	huge := save(t, "huge.json", "")
	if err := os.Truncate(huge, dataset.MaxFileSize+1); err != nil {
		t.Fatal(err)
	}
	for path, want := range map[string]string{
		huge:                                           "larger than",
		save(t, "a.json", "{\n\n]"):                    "line 3",
		save(t, "a.json", ""):                          "not valid JSON",
		save(t, "a.json", "{}"):                        "no questions",
		save(t, "a.json", "[{}]"):                      "corrected_question",
		save(t, "a.txt", "a\tb\nc"):                    "line 2",
		save(t, "a.txt", "who\tb(b/)\tx#r#b"):          "names its topic",
		save(t, "a.txt", "b\twho [a]\nd\twho [c]"):     "first column",
		save(t, "a.txt", "\xe9\tb"):                    "UTF-8",
		save(t, "a.zip", "PK"):                         "zip",
		save(t, "a.doc", "x"):                          "must end in",
		save(t, "a.en", "x"):                           "a.sparql is missing",
		save(t, "a.en", "x\ny", "a.sparql", mayorNSpM): "line 2",
		save(t, "a.json", `{"questions": [{"question": [{"language": "de", "string": "x"}]}]}`): "question 1",
	} {
		if _, err := dataset.Load(path); err == nil || !strings.Contains(err.Error(), path) || !strings.Contains(err.Error(), want) {
			t.Errorf("want %q, got %v", want, err)
		}
	}
}

func TestWrittenQuestionsReadBack(t *testing.T) {
	term := rapid.Custom(func(t *rapid.T) query.Term {
		s := rapid.String().Draw(t, "value")
		return rapid.SampledFrom([]query.Term{
			dbr(s), text(s), integer(s), query.Tagged(s, "en"), query.Boolean(s == ""), {Kind: query.KindBlank, Value: s},
		}).Draw(t, "term")
	})
	path, gold := save(t, "a.json", ""), parse(t, mayor)
	rapid.Check(t, func(r *rapid.T) {
		q := dataset.Question{
			ID: "q", Text: "Who " + rapid.String().Draw(r, "text"), Kind: rapid.String().Draw(r, "kind"), Query: gold,
			HasAnswers: rapid.Bool().Draw(r, "known"), Mentions: rapid.MapOf(term, rapid.String()).Draw(r, "mentions"),
		}
		if q.HasAnswers {
			q.Answers = rapid.SliceOfN(term, 0, 3).Draw(r, "answers")
		}
		var file bytes.Buffer
		if dataset.WriteQALD(&file, []dataset.Question{q}) != nil || os.WriteFile(path, file.Bytes(), 0o600) != nil {
			r.Fatal("cannot write")
		}
		q.SPARQL = gold.String()
		if diff := cmp.Diff([]dataset.Question{q}, load(t, path), cmpopts.EquateEmpty()); diff != "" {
			r.Fatal(diff)
		}
	})
}

func TestTemplates(t *testing.T) {
	got, err := dataset.LoadTemplates(save(t, "t.csv",
		"\ufeffdbo:City;<http://example.org/C>;;\"Is \"\"<A>\"\"; in <B>?\";ASK { <A> dbo:p <B> };select ?a { };x1\r\n;;;;;;\r\n"))
	want := []dataset.Template{{
		ID: "x1", Classes: [3]string{query.DBO + "City", "http://example.org/C"},
		Question: `Is "<A>"; in <B>?`, Query: "ASK { <A> dbo:p <B> }", Generator: "select ?a { }",
	}}
	if diff := cmp.Diff(want, got); err != nil || diff != "" {
		t.Error(err, diff)
	}
	if _, err := dataset.LoadTemplates(save(t, "t.csv", "a,b,c,d,e,f\n")); err == nil || !strings.Contains(err.Error(), "t.csv: line 1") {
		t.Errorf("commas: %v", err)
	}
}
