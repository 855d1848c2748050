package dataset

import (
	"fmt"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"

	"karl/query"
)

// readPairs reads every NAME.en under folder, with its NAME.sparql.
func readPairs(folder fs.FS) (questions []Question, err error) {
	err = fs.WalkDir(folder, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || extension(name) != ".en" || strings.HasPrefix(entry.Name(), ".") {
			return err
		}
		pair, err := readPair(folder, name)
		questions = append(questions, pair...)
		return err
	})
	return questions, err
}

// readPair reads the line-aligned pair of files of which name is one.
func readPair(folder fs.FS, name string) ([]Question, error) {
	stem := strings.TrimSuffix(name, path.Ext(name))
	texts, err := readHalf(folder, stem+".en")
	if err != nil {
		return nil, err
	}
	encoded, err := readHalf(folder, stem+".sparql")
	if err != nil {
		return nil, err
	}
	var questions []Question
	for i := range max(len(texts), len(encoded)) {
		text, code := lineAt(texts, i), lineAt(encoded, i)
		if (text == "") != (code == "") {
			return nil, fmt.Errorf("%[1]s.en and %[1]s.sparql are out of step: only one has a line %[2]d", stem, i+1)
		}
		if text != "" {
			questions = append(questions, Question{ID: fmt.Sprintf("%s:%d", stem, i+1), Text: text, SPARQL: decodeNSpM(code)})
		}
	}
	return questions, nil
}

// readHalf returns the lines of one file of a pair, whatever the letter case of its extension.
func readHalf(folder fs.FS, name string) ([]string, error) {
	entries, err := fs.ReadDir(folder, path.Dir(name))
	if err != nil {
		return nil, err
	}
	ext := path.Ext(name)
	stem := strings.TrimSuffix(name, ext)
	i := slices.IndexFunc(entries, func(e fs.DirEntry) bool {
		return extension(e.Name()) == ext && strings.TrimSuffix(e.Name(), path.Ext(e.Name())) == strings.TrimSuffix(path.Base(name), ext)
	})
	if i < 0 {
		return nil, fmt.Errorf("%s is missing", name)
	}
	lines, err := readLines(folder, stem+path.Ext(entries[i].Name()))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return lines, nil
}

func lineAt(lines []string, i int) string {
	if i >= len(lines) {
		return ""
	}
	return strings.TrimSpace(lines[i])
}

var (
	nspmSymbols = map[string]string{
		"brack_open": "{", "brack_close": "}", "par_open": "(", "par_close": ")", "attr_open": "(", "attr_close": ")",
		"sep_dot": ".", "wildcard": "*", "math_mult": "*", "math_eq": "=", "math_neq": "!=",
		"math_lt": "<", "math_leq": "<=", "math_gt": ">", "math_geq": ">=",
	}
	nspmOrder    = strings.NewReplacer("_oba_", "ORDER BY ASC(", "_obd_", "ORDER BY DESC(")
	nspmOrderKey = regexp.MustCompile(`(^|\s)_ob[ad]_\s+\S+`)
	nspmVariable = regexp.MustCompile(`\bvar_`)
)

// decodeNSpM turns a line such as "select var_x where brack_open dbr_Oslo dbo_mayor var_x brack_close" into SPARQL.
func decodeNSpM(line string) string {
	line = nspmOrderKey.ReplaceAllStringFunc(line, func(key string) string { return nspmOrder.Replace(key) + " )" })
	var decoded []string
	for words := strings.Fields(line); len(words) > 0; {
		word := words[0]
		words = words[1:]
		prefix, name, _ := strings.Cut(strings.Trim(word, "<>"), "_")
		switch namespace := query.Namespace(prefix); {
		case namespace != "" && name != "":
			name, words = wholeName(name, words)
			word = query.IRI(namespace + name).String()
		case nspmSymbols[word] != "":
			word = nspmSymbols[word]
		default:
			word = nspmVariable.ReplaceAllString(word, "?")
		}
		decoded = append(decoded, word)
	}
	return strings.Join(decoded, " ")
}

// wholeName joins to a name the words that the encoding split from it at its parentheses, as in
// "Up_ attr_open 2009_film attr_close" and "Up_(2009_film par_close". It returns the words that are left.
func wholeName(name string, words []string) (string, []string) {
	for range 8 { // more pieces than any name has
		if len(words) == 0 {
			break
		}
		switch symbol := nspmSymbols[words[0]]; {
		case symbol == "(" && strings.HasSuffix(name, "_"),
			symbol == ")" && strings.Count(name, "(") > strings.Count(name, ")"):
			name += symbol
		case strings.HasSuffix(name, "("), strings.HasSuffix(name, ")") && strings.IndexAny(words[0], "_,") == 0:
			name += words[0]
		default:
			return name, words
		}
		words = words[1:]
	}
	return name, words
}
