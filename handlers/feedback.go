package handlers

import (
	"cmp"
	"context"
	"net/http"
	"net/url"
	"strings"

	"karl/answer"
	"karl/calibrate"
	"karl/rewards"
)

// ask answers a question and logs it, so that it can be rated.
func (h *Handlers) ask(ctx context.Context, req answer.Request, origin rewards.Origin) (*answer.Answer, error) {
	a, err := h.backend.Ask(ctx, req)
	if err == nil && h.backend.Rewards != nil {
		h.backend.Rewards.Log(calibrate.LogEntry(a, origin))
	}
	return a, err
}

// correction is a rewards.Correction as the API takes it.
type correction struct {
	Answers []string `json:"answers"`
	SPARQL  string   `json:"sparql"`
}

// formCorrection reads the fields of the template "correction", where each line is an answer.
func formCorrection(form url.Values) rewards.Correction {
	answers := strings.FieldsFunc(form.Get("answers"), func(r rune) bool { return r == '\n' || r == '\r' })
	return rewards.Correction{Answers: answers, SPARQL: form.Get("sparql")}
}

// Feedback serves POST /api/v1/feedback. It replies once the feedback is committed.
func (h *Handlers) Feedback(w http.ResponseWriter, r *http.Request) error {
	var body struct {
		ID      string `json:"id"`
		Correct *bool  `json:"correct"`
		correction
		Comment string `json:"comment"`
	}
	if err := readJSON(r, &body); err != nil {
		return err
	}
	if body.ID == "" || body.Correct == nil {
		return badRequest(`Feedback needs the answer's "id", and "correct" as true or false.`)
	}
	id, err := h.rate(r.Context(), rewards.Feedback{
		QuestionID: body.ID, Correct: *body.Correct, Correction: rewards.Correction(body.correction), Comment: body.Comment,
	})
	if err != nil {
		return err
	}
	return replyJSON(w, map[string]int64{"reward": id})
}

func (h *Handlers) rate(ctx context.Context, f rewards.Feedback) (int64, error) {
	if h.backend.Rewards == nil {
		return 0, errNoDatabase
	}
	return h.backend.Rewards.Rate(ctx, f)
}

// The verdicts that the page's form sends, with the thanks for each.
var thanks = map[string]string{
	"right":     "Thank you. This answer is marked as right.",
	"wrong":     "Thank you. A correction would help even more.",
	"corrected": "Thank you. An admin will look at your correction.",
}

// FeedbackForm serves POST /feedback, whose address has the page's request. It leads back to that page, but gives the
// page's script the thanks alone.
func (h *Handlers) FeedbackForm(w http.ResponseWriter, r *http.Request) error {
	if err := r.ParseForm(); err != nil {
		return unreadable(err)
	}
	ctx, form, verdict := r.Context(), r.PostForm, r.PostForm.Get("verdict")
	if thanks[verdict] == "" {
		return badRequest("The verdict must be right, wrong or corrected.")
	}
	f := rewards.Feedback{QuestionID: form.Get("id"), Correct: verdict == "right", Correction: formCorrection(form), Comment: form.Get("comment")}
	if other := pageRequest(r); form.Get("meant") != "" && strings.TrimSpace(f.SPARQL) == "" {
		other.Reading = form.Get("meant")
		a, err := h.backend.Ask(ctx, other)
		if err != nil {
			return err
		}
		if a.Key != other.Reading {
			return badRequest("The question no longer has that reading. Ask it again.")
		}
		f.SPARQL = a.Query.String()
	}
	if _, err := h.rate(ctx, f); err != nil {
		return err
	}
	if !wantsPage(r) {
		return replyJSON(w, map[string]string{"detail": thanks[verdict]})
	}
	back := h.href("/", pageRequest(r)) + "&" + url.Values{"rated": {f.QuestionID}, "verdict": {verdict}}.Encode()
	http.Redirect(w, r, back+"#feedback", http.StatusSeeOther)
	return nil
}

// feedbackView is the page's form for a verdict.
type feedbackView struct {
	Action, ID      string
	Verdict, Thanks string // once one is given
	Readings        []answer.Reading
}

// viewFeedback returns the form for an answer or, on the way back from FeedbackForm, for the one that was rated.
func (h *Handlers) viewFeedback(r *http.Request, a *answer.Answer) *feedbackView {
	if h.backend.Rewards == nil {
		return nil
	}
	params := r.URL.Query()
	return &feedbackView{
		Action: h.href("/feedback", pageRequest(r)), ID: cmp.Or(params.Get("rated"), a.ID),
		Verdict: params.Get("verdict"), Thanks: thanks[params.Get("verdict")], Readings: a.Others,
	}
}
