package dataset

import (
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"strings"

	"karl/query"
)

// Template is one of DBNQA's patterns for a question and its query, with the slots <A>, <B> and <C>.
type Template struct {
	ID        string    // may be empty
	Classes   [3]string // the IRI of each slot's class, or empty for any
	Question  string
	Query     string
	Generator string // a query whose ?a, ?b and ?c fill the slots
}

// LoadTemplates reads rows of "class;class;class;question;query;generator;id".
func LoadTemplates(path string) ([]Template, error) {
	templates, err := readTemplates(path)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return templates, nil
}

func readTemplates(path string) ([]Template, error) {
	lines, err := readLines(beside(path))
	if err != nil {
		return nil, err
	}
	rows := csv.NewReader(strings.NewReader(strings.Join(lines, "\n")))
	rows.Comma, rows.FieldsPerRecord, rows.LazyQuotes = ';', -1, true
	var templates []Template
	for {
		row, err := rows.Read()
		switch {
		case errors.Is(err, io.EOF) && templates == nil:
			return nil, errors.New("it holds no templates")
		case errors.Is(err, io.EOF):
			return templates, nil
		case err != nil:
			return nil, err
		case strings.TrimSpace(strings.Join(row, "")) == "":
			continue
		}
		t := Template{Question: lineAt(row, 3), Query: lineAt(row, 4), Generator: lineAt(row, 5), ID: lineAt(row, 6)}
		if len(row) < 6 || t.Question == "" || !strings.Contains(t.Query, "{") {
			line, _ := rows.FieldPos(0)
			return nil, fmt.Errorf(`line %d: expected three classes, a question, a query and a generator, with ";" between them`, line)
		}
		for i := range t.Classes {
			t.Classes[i] = classIRI(lineAt(row, i))
		}
		templates = append(templates, t)
	}
}

// classIRI expands a class written as <IRI> or with a prefix.
func classIRI(class string) string {
	if prefix, name, ok := strings.Cut(class, ":"); ok && query.Namespace(prefix) != "" {
		return query.Namespace(prefix) + name
	}
	return strings.Trim(class, "<>")
}
