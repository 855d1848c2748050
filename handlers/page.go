package handlers

import (
	"net/http"
	"net/url"
	"strconv"
	"strings"

	"karl/answer"
	"karl/rewards"
	"karl/static"
)

// page is what page.html shows: the examples, an answer or a failure.
type page struct {
	Site
	Assets      string // the static files' version
	MaxQuestion int
	Suggests    bool
	Question    string
	Examples    []choice
	Answer      *answerView
	Failure     *failure
}

// choice is a link to another question, entity or reading.
type choice struct{ Text, Detail, Href string }

type failure struct {
	problem
	Heading string
	Retry   string // the link that asks again, where that may help
}

// Page serves GET /, the question page.
func (h *Handlers) Page(w http.ResponseWriter, r *http.Request) error {
	ctx, req, p := r.Context(), pageRequest(r), h.newPage(r)
	if strings.TrimSpace(req.Question) != "" {
		a, err := h.askForPage(r, req)
		if err != nil {
			return err
		}
		number, _ := strconv.Atoi(r.URL.Query().Get("page")) // anything else is the first page
		p.Answer = h.viewAnswer(ctx, req, a, number)
		p.Answer.Feedback = h.viewFeedback(r, a)
	}
	if p.Answer == nil || p.Answer.Source == answer.None && p.Answer.Card == nil {
		p.Examples = each(h.backend.Examples(ctx), func(question string) choice {
			return choice{Text: question, Href: h.href("/", answer.Request{Question: question})}
		})
	}
	return render(w, http.StatusOK, "page.html", p)
}

// askForPage does not log the question again on the way back from a verdict.
func (h *Handlers) askForPage(r *http.Request, req answer.Request) (*answer.Answer, error) {
	if r.URL.Query().Get("rated") != "" {
		return h.backend.Ask(r.Context(), req)
	}
	return h.ask(r.Context(), req, rewards.User)
}

var failureHeadings = map[string]string{
	"bad_question":      "That question cannot be read",
	"graph_unavailable": "The graph is out of reach",
	"too_costly":        "That is too much to look up",
	"timeout":           "That took too long",
	"overloaded":        "The service is busy",
	"internal":          "Something went wrong",
}

func (h *Handlers) errorPage(w http.ResponseWriter, r *http.Request, cause problem) error {
	if cause.Status == http.StatusUnauthorized || cause.Status == http.StatusForbidden {
		// This visitor is to learn nothing of the graph, and could not load the style sheet.
		write(w, cause.Status, "text/plain; charset=utf-8", []byte(cause.Detail+"\n"))
		return nil
	}
	p := h.newPage(r)
	p.Failure = &failure{problem: cause, Heading: cause.Title}
	if heading, ok := failureHeadings[cause.Code]; ok {
		p.Failure.Heading = heading
	}
	if r.URL.Path == h.site.Prefix+"/feedback" && r.Method == http.MethodPost {
		p.Failure.Heading = "Your feedback was not saved"
	}
	if cause.Status == http.StatusTooManyRequests {
		p.Graph, p.Sample = "", false // the token has not been checked yet
	}
	if cause.Status >= http.StatusTooManyRequests {
		p.Failure.Retry = h.href("/", pageRequest(r))
	}
	return render(w, cause.Status, "page.html", p)
}

func (h *Handlers) newPage(r *http.Request) page {
	return page{
		Site: h.site, Assets: static.Version, MaxQuestion: answer.MaxQuestion, Suggests: h.backend.Suggest != nil,
		Question: strings.ToValidUTF8(pageRequest(r).Question, "\uFFFD"),
	}
}

// pageRequest reads what href writes.
func pageRequest(r *http.Request) answer.Request {
	params := r.URL.Query()
	return answer.Request{Question: params.Get("q"), Entity: params.Get("entity"), Reading: params.Get("reading")}
}

// href returns the link that puts a request to a route.
func (h *Handlers) href(route string, req answer.Request) string {
	link := h.site.Prefix + route + "?q=" + url.QueryEscape(req.Question)
	if req.Entity != "" {
		link += "&entity=" + url.QueryEscape(req.Entity)
	}
	if req.Reading != "" {
		link += "&reading=" + url.QueryEscape(req.Reading)
	}
	return link
}
