package main

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"regexp"
	"strconv"
	"strings"
	"time"
)

// The routes that take a question.
const (
	api         = "api/v1/ask"
	page        = "?q="
	download    = "answer.csv?q="
	gerbil      = "gerbil"
	text2sparql = "text2sparql?dataset=/dbpedia/&question="
)

// passing finds what differs between two replies to one question: ids and times.
var passing = regexp.MustCompile(`[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}|"(elapsed_ms|request_id)":[^,}]*|[\d.]+ m?s(</span>|</p>)`)

// ask returns the reply to a question without its ids and times. With rate, it also calls an API's answer right.
func (s *server) ask(ctx context.Context, c testCase, rate bool) (string, error) {
	path, body := c.route, ""
	switch c.route {
	case api:
		encoded, _ := json.Marshal(map[string]string{"question": c.question}) // strings always encode
		body = string(encoded)
	case gerbil:
		body = url.Values{"query": {c.question}}.Encode()
	default:
		path += url.QueryEscape(c.question)
	}
	status, reply, err := s.send(ctx, path, body)
	if err != nil {
		return "", err
	}
	if status != http.StatusOK && status != http.StatusBadRequest && status != http.StatusUnprocessableEntity {
		return "", fmt.Errorf("status %d: %.200s", status, reply)
	}
	if rate && c.route == api && status == http.StatusOK {
		err = s.rate(ctx, reply)
	}
	return passing.ReplaceAllString(reply, ""), err
}

func (s *server) rate(ctx context.Context, answer string) error {
	var answered struct{ ID string }
	if err := json.Unmarshal([]byte(answer), &answered); err != nil {
		return err
	}
	status, reply, err := s.send(ctx, "api/v1/feedback", fmt.Sprintf(`{"id": %q, "correct": true}`, answered.ID))
	if err == nil && status != http.StatusOK {
		err = fmt.Errorf("feedback got status %d: %.200s", status, reply)
	}
	s.rated.Add(1)
	return err
}

// send makes a GET, or a POST of a body, again and again while it is shed.
func (s *server) send(ctx context.Context, path, body string) (status int, reply string, err error) {
	method := http.MethodGet
	if body != "" {
		method = http.MethodPost
	}
	for {
		r, err := http.NewRequestWithContext(ctx, method, s.URL+path, strings.NewReader(body))
		if err != nil {
			return 0, "", err
		}
		r.Header.Set("Content-Type", "application/json")
		if path == gerbil {
			r.Header.Set("Content-Type", "application/x-www-form-urlencoded")
		}
		response, err := s.client.Do(r)
		if err != nil {
			return 0, "", err
		}
		content, err := io.ReadAll(response.Body)
		response.Body.Close()
		if response.StatusCode != http.StatusServiceUnavailable || !strings.Contains(string(content), "Too many questions") {
			return response.StatusCode, string(content), err
		}
		s.shed.Add(1)
		time.Sleep(time.Second)
	}
}

// metric reads a figure with no labels from /metrics.
func (s *server) metric(ctx context.Context, name string) (float64, error) {
	_, all, err := s.send(ctx, "metrics", "")
	if err != nil {
		return 0, err
	}
	for line := range strings.Lines(all) {
		if figure, ok := strings.CutPrefix(line, name+" "); ok {
			return strconv.ParseFloat(strings.TrimSpace(figure), 64)
		}
	}
	return 0, fmt.Errorf("/metrics lacks %s", name)
}
