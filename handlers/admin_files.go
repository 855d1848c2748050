package handlers

import (
	"bytes"
	"context"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"karl/dataset"
	"karl/rewards"
)

// MaxUpload is the size of the largest question file that an admin can import, in bytes.
const MaxUpload = 32 << 20

// Imported counts a file's questions, and those that had answers or a query to keep.
type Imported struct {
	Questions int `json:"questions"`
	Imported  int `json:"imported"`
}

// Import is POST /api/v1/admin/import, whose body is the file.
func (h *Handlers) Import(r *http.Request) (Imported, error) {
	return h.importFile(r.Context(), r.Body, r.URL.Query().Get("format"), r.URL.Query().Get("as"))
}

// importFile reads a question file in a folder of its own and under a name of ours, so that no other file is in reach.
func (h *Handlers) importFile(ctx context.Context, file io.Reader, format, as string) (none Imported, _ error) {
	format, badFormat := option(format, "format", "json", "txt", "tsv")
	state, badState := option(as, "as", rewards.Approved, rewards.Regression)
	if err := errors.Join(badFormat, badState); err != nil {
		return none, err
	}
	content, err := io.ReadAll(file)
	if err != nil {
		return none, unreadableFile(err)
	}
	folder, err := os.MkdirTemp("", "karl-import")
	if err != nil {
		return none, err
	}
	defer os.RemoveAll(folder)
	path := filepath.Join(folder, "questions."+format)
	if err := os.WriteFile(path, content, 0o600); err != nil {
		return none, err
	}
	questions, err := dataset.Load(path)
	if err != nil {
		return none, badRequest("The file cannot be imported" + strings.TrimPrefix(err.Error(), path))
	}
	n, err := h.backend.Rewards.Import(ctx, questions, state)
	return Imported{Questions: len(questions), Imported: n}, err
}

func unreadableFile(err error) *Error {
	if _, ok := errors.AsType[*http.MaxBytesError](err); ok {
		return &Error{Status: http.StatusRequestEntityTooLarge, Code: "too_large", Detail: fmt.Sprintf("A file has at most %d MiB.", MaxUpload>>20)}
	}
	return badRequest("The request has no file, or it is cut short.")
}

// Export serves GET /api/v1/admin/export and /admin/export.
func (h *Handlers) Export(w http.ResponseWriter, r *http.Request) error {
	format, err := option(r.URL.Query().Get("format"), "format", "jsonl", "csv", "qald")
	if err != nil {
		return err
	}
	out, export := &attachment{ResponseWriter: w, name: "questions.jsonl", kind: "application/x-ndjson"}, h.backend.Rewards.Export
	switch format {
	case "csv":
		out.name, out.kind, export = "questions.csv", csvType, h.exportCSV
	case "qald":
		out.name, out.kind, export = "approved.json", jsonType, h.backend.Admin.ExportConfirmed
	}
	if err = export(r.Context(), out); err == nil {
		out.begin()
	} else if out.begun {
		h.logError(r.Context(), "an export was cut short", err)
		panic(http.ErrAbortHandler)
	}
	return err
}

// attachment is a download that is sent as it is written. Until its first byte, an error can still be the reply.
type attachment struct {
	http.ResponseWriter
	name, kind string
	begun      bool
}

func (a *attachment) begin() {
	if !a.begun {
		a.begun = true
		a.Header().Set("Content-Type", a.kind)
		attach(a, a.name)
	}
}

func (a *attachment) Write(p []byte) (int, error) {
	a.begin()
	return a.ResponseWriter.Write(p)
}

func (h *Handlers) exportCSV(ctx context.Context, w io.Writer) error {
	buffer := bytes.NewBufferString(byteOrderMark)
	rows := [][]string{{"id", "asked", "origin", "question", "source", "reason", "confidence", "found", "answers", "sparql",
		"model", "kb", "total_ms", "state", "correct", "right_answers", "right_sparql", "r", "comment"}}
	for page := (rewards.Page{Size: 500}); ; rows = nil {
		items, err := h.backend.Rewards.Questions(ctx, page)
		if err != nil {
			return err
		}
		if err := csv.NewWriter(buffer).WriteAll(append(rows, each(items, exportRow)...)); err != nil {
			return err
		}
		if _, err := buffer.WriteTo(w); err != nil || len(items) < page.Size {
			return err
		}
		page.Before = items[len(items)-1].Cursor
	}
}

func exportRow(item rewards.Item) []string {
	number := func(x float64) string { return strconv.FormatFloat(x, 'f', -1, 64) }
	values := func(all []rewards.Value) string {
		return strings.Join(each(all, func(v rewards.Value) string { return v.Value }), "\n")
	}
	reward := make([]string, 6)
	if w := item.Reward; w != nil {
		reward = []string{string(w.State), strconv.FormatBool(w.Correct), values(w.Answers), w.SPARQL, "", w.Comment}
		if w.R != nil {
			reward[4] = number(*w.R)
		}
	}
	return each(append([]string{
		item.ID, item.Asked.UTC().Format(time.RFC3339), string(item.Origin), item.Question, item.Source, item.Reason,
		number(item.Confidence), strconv.Itoa(item.Found), values(item.Answers), item.SPARQL, item.Model, item.KB, number(item.TotalMS),
	}, reward...), textCell)
}
