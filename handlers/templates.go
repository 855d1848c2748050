package handlers

import (
	"bytes"
	"embed"
	"fmt"
	"html/template"
	"net/http"
	"time"

	"github.com/dustin/go-humanize"

	"karl/answer"
	"karl/rewards"
)

//go:embed templates
var templateFiles embed.FS

var templates = template.Must(template.New("").Funcs(template.FuncMap{
	"percent":   percent,
	"score":     score,
	"comma":     comma,
	"elapsed":   showElapsed,
	"highlight": highlight,
	"logged":    showLogged,
	"stages":    stages,
	"ms":        showMS,
	"seconds":   func(s float64) string { return showSeconds(max(1, int(s+0.5))) },
	"when":      func(t time.Time) string { return t.UTC().Format("2 Jan 15:04") },
	"explain":   func(reason string) string { return answer.Reason(reason).Explain() },
	"maxText":   func() int { return rewards.MaxText },
	"pair":      func(first, second any) map[string]any { return map[string]any{"First": first, "Second": second} },
}).ParseFS(templateFiles, "templates/*.html"))

func comma(n int) string { return humanize.Comma(int64(n)) }

func score(x float64) string { return fmt.Sprintf("%.2f", x) }

func render(w http.ResponseWriter, status int, name string, view any) error {
	var body bytes.Buffer
	if err := templates.ExecuteTemplate(&body, name, view); err != nil {
		return err
	}
	write(w, status, "text/html; charset=utf-8", body.Bytes())
	return nil
}
