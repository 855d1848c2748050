package main

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"strings"
	"unicode"

	"karl/answer"
	"karl/handlers"
)

type askCmd struct {
	Question []string `arg:"" help:"The question, in English."`
	JSON     bool     `help:"Print the API's reply."`
	sourceFlags
}

func (c askCmd) Run(ctx context.Context, out io.Writer) error {
	question, err := answer.Clean(strings.Join(c.Question, " "))
	if err != nil {
		return err
	}
	if strings.EqualFold(c.Device, "auto") {
		c.Device = "cpu" // starting CUDA takes longer than one question
	}
	s, err := c.open(ctx)
	if err != nil {
		return err
	}
	a, err := s.Ask(ctx, answer.Request{Question: question})
	if err != nil {
		return err
	}
	if c.JSON {
		return printJSON(out, handlers.NewReply(a))
	}

	for _, v := range a.Values {
		fmt.Fprintln(out, printable(strings.TrimSpace(v.Label+" "+a.Unit)))
	}
	if a.Source == answer.None {
		fmt.Fprintln(os.Stderr, "No answer.", a.Reason.Explain())
	}
	if a.Partial {
		fmt.Fprintln(os.Stderr, "There are more values than these.")
	}
	for _, note := range a.Notes {
		fmt.Fprintln(os.Stderr, printable(note))
	}
	if a.Query != nil {
		fmt.Fprintf(os.Stderr, "\nUnderstood as %s (confidence %.2f):\n\n%s\n", printable(a.Words), a.Confidence, a.Query)
	}
	return nil
}

// printable keeps a graph's text on one line, and from steering the terminal.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return ' '
		}
		return r
	}, text)
}

func printJSON(out io.Writer, value any) error {
	encoder := json.NewEncoder(out)
	encoder.SetEscapeHTML(false)
	return encoder.Encode(value)
}
