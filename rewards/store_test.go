package rewards_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"log/slog"
	"math"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/uuid"
	"github.com/jackc/pgx/v5/pgxpool"
	"pgregory.net/rapid"

	"karl/dataset"
	"karl/graph"
	"karl/internal/postgres/pgtest"
	"karl/query"
	"karl/rewards"
	"karl/vectorspace"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func want(t *testing.T, got, wanted error) {
	t.Helper()
	if !errors.Is(got, wanted) {
		t.Fatalf("got the error %v, want %v", got, wanted)
	}
}

var (
	capital  = must(query.Parse("SELECT ?x { dbr:Canada dbo:capital ?x }"))
	currency = must(query.Parse("SELECT ?x { dbr:Canada dbo:currency ?x }"))
	all      = rewards.Page{Size: 500}
)

func open(t testing.TB, db *pgxpool.Pool, name string) *rewards.Store {
	s := rewards.New(db, rewards.Options{Graph: name, Reward: vectorspace.Plain().Reward, Log: slog.New(slog.DiscardHandler)})
	t.Cleanup(s.Close)
	return s
}

func entry(question string) rewards.Entry {
	return rewards.Entry{
		ID: uuid.NewString(), Asked: time.Now().Truncate(time.Microsecond), Origin: rewards.User, Question: question,
		SPARQL: capital.String(), Source: "karl", Confidence: 0.9, Found: 1, Model: "m", KB: "k", DecodeMS: 7, TotalMS: 10,
		Answers: rewards.Values([]graph.Value{{Term: query.IRI(query.DBR + "Ottawa"), Label: "Ottawa"}}),
	}
}

// ask logs a question and returns its id.
func ask(s *rewards.Store, question string) string {
	e := entry(question)
	s.Log(e)
	return e.ID
}

func TestFeedbackRightAfterTheAnswerAtAnotherReplica(t *testing.T) {
	url := pgtest.URL(t)
	first, second := open(t, pgtest.Connect(t, url), "g"), open(t, pgtest.Connect(t, url), "g")
	must(first.Counts(t.Context()))
	e := entry("What does Canada pay with?")
	first.Log(e)
	id := must(second.Rate(t.Context(), rewards.Feedback{QuestionID: e.ID, Correction: rewards.Correction{SPARQL: currency.String()}}))

	queue := must(first.Rewards(t.Context(), rewards.Pending, all))
	if len(queue) != 1 || queue[0].Reward.ID != id || math.Abs(*queue[0].Reward.R-1.25) > 0.05 {
		t.Fatalf("got the queue %+v", queue)
	}
	if diff := cmp.Diff(e, queue[0].Entry); diff != "" {
		t.Error(diff)
	}
}

func TestOnlyWhatAnAdminSawAndApprovedIsConfirmed(t *testing.T) {
	ctx, s := t.Context(), open(t, pgtest.Open(t), "g")
	question := ask(s, "What does Canada pay with?")
	correct := func(answer string) int64 {
		return must(s.Rate(ctx, rewards.Feedback{QuestionID: question, Correction: rewards.Correction{Answers: []string{answer}}}))
	}
	seen := correct("Dollar")
	correct("Poison")
	if got := must(s.Confirmed(ctx, rewards.Approved)); len(got) != 0 {
		t.Fatalf("confirmed without approval: %+v", got)
	}
	want(t, s.Approve(ctx, seen, rewards.Correction{}), nil)
	correct("More poison")
	got := must(s.Confirmed(ctx, rewards.Approved))
	if len(got) != 1 || !cmp.Equal(got[0].Answers, []query.Term{query.Literal("Dollar", "")}) || !query.Equal(got[0].Wrong, capital) {
		t.Fatalf("got %+v", got)
	}
	if diff := cmp.Diff(map[rewards.State]int{rewards.Approved: 1, rewards.Replaced: 1, rewards.Pending: 1}, must(s.Counts(ctx))); diff != "" {
		t.Error(diff)
	}

	want(t, s.Approve(ctx, seen, rewards.Correction{SPARQL: currency.String()}), nil)
	if got := must(s.Confirmed(ctx, rewards.Approved))[0]; got.HasAnswers || !query.Equal(got.Query, currency) || got.R <= 1 {
		t.Errorf("after the admin's correction: %+v", got)
	}
	want(t, s.Reject(ctx, seen), nil)
	if got := must(s.Confirmed(ctx, rewards.Approved)); len(got) != 0 {
		t.Errorf("confirmed after rejection: %+v", got)
	}
}

func TestARightVerdictConfirmsTheQueryOrTheLackOfAnAnswer(t *testing.T) {
	ctx, s := t.Context(), open(t, pgtest.Open(t), "g")
	declined := entry("What is the capital of Mars?")
	declined.Source = "none"
	s.Log(declined)
	for _, id := range []string{declined.ID, ask(s, "What is the capital of Canada?")} {
		want(t, s.Approve(ctx, must(s.Rate(ctx, rewards.Feedback{QuestionID: id, Correct: true})), rewards.Correction{}), nil)
	}
	got := must(s.Confirmed(ctx, rewards.Approved))
	if got[0].Query != nil || !got[0].HasAnswers || got[0].Answers != nil || !query.Equal(got[1].Query, capital) || got[1].R != 1 || got[1].Wrong != nil {
		t.Errorf("got %+v", got)
	}
}

func TestYesBesideABlankLineIsStillYes(t *testing.T) {
	ctx, s := t.Context(), open(t, pgtest.Open(t), "g")
	id := must(s.Rate(ctx, rewards.Feedback{QuestionID: ask(s, "Is it cold?")}))
	want(t, s.Approve(ctx, id, rewards.Correction{Answers: []string{"Yes ", " "}}), nil)
	if got := must(s.Confirmed(ctx, rewards.Approved))[0].Answers; !cmp.Equal(got, []query.Term{query.Boolean(true)}) {
		t.Errorf("got %+v", got)
	}
}

func TestBadFeedbackIsRefused(t *testing.T) {
	s := open(t, pgtest.Away(t), "g")
	for name, f := range map[string]rewards.Feedback{
		"an update":        {Correction: rewards.Correction{SPARQL: "DELETE WHERE { ?s ?p ?o }"}},
		"another service":  {Correction: rewards.Correction{SPARQL: "SELECT ?s { SERVICE <http://example.org/> { ?s ?p ?o } }"}},
		"a contradiction":  {Correct: true, Correction: rewards.Correction{Answers: []string{"Ottawa"}}},
		"a long comment":   {Comment: strings.Repeat("a", rewards.MaxText+1)},
		"too many answers": {Correction: rewards.Correction{Answers: strings.Fields(strings.Repeat("a ", rewards.MaxAnswers+1))}},
	} {
		if _, err := s.Rate(t.Context(), f); !errors.Is(err, rewards.ErrInvalid) {
			t.Errorf("%s: got %v", name, err)
		}
	}
	_, err := s.Rate(t.Context(), rewards.Feedback{QuestionID: "1"})
	want(t, err, rewards.ErrNotFound)
}

func TestHarnessesAndOtherGraphsStayApart(t *testing.T) {
	ctx, db := t.Context(), pgtest.Open(t)
	sample, company := open(t, db, "sample"), open(t, db, "company")
	run := entry("Who is a harness?")
	run.Origin = rewards.Harness
	sample.Log(run)
	want(t, sample.Approve(ctx, must(sample.Rate(ctx, rewards.Feedback{QuestionID: run.ID})), rewards.Correction{}), rewards.ErrNotFound)
	question := ask(sample, "Who is a user?")
	id := must(sample.Rate(ctx, rewards.Feedback{QuestionID: question}))
	if queue := must(sample.Rewards(ctx, rewards.Pending, all)); len(queue) != 1 || queue[0].ID != question {
		t.Errorf("got the queue %+v", queue)
	}

	want(t, company.Approve(ctx, id, rewards.Correction{}), rewards.ErrNotFound)
	want(t, company.Delete(ctx, question), rewards.ErrNotFound)
	_, err := company.Rate(ctx, rewards.Feedback{QuestionID: question})
	want(t, err, rewards.ErrNotFound)
	want(t, sample.Approve(ctx, id, rewards.Correction{}), nil)
	if n := len(must(company.Confirmed(ctx, rewards.Approved))) + len(must(company.Questions(ctx, all))); n != 0 {
		t.Errorf("%d rows of another graph", n)
	}
	want(t, sample.Delete(ctx, question), nil)
	if got := must(sample.Confirmed(ctx, rewards.Approved)); len(got) != 0 {
		t.Errorf("left after deletion: %+v", got)
	}
}

func TestOnlyOldUnratedQuestionsExpire(t *testing.T) {
	ctx, db := t.Context(), pgtest.Open(t)
	s := open(t, db, "g")
	rated, unrated := entry("rated"), entry("unrated")
	rated.Asked, unrated.Asked = time.Now().Add(-2*time.Hour), time.Now().Add(-2*time.Hour)
	ask(s, "recent")
	s.Log(unrated)
	s.Log(rated)
	must(s.Rate(ctx, rewards.Feedback{QuestionID: rated.ID}))

	defer rewards.New(db, rewards.Options{Graph: "g", Keep: time.Hour}).Close()
	left := must(s.Questions(ctx, all))
	for ; len(left) == 3; left = must(s.Questions(ctx, all)) {
		time.Sleep(10 * time.Millisecond)
	}
	if len(left) != 2 || left[0].Question != "rated" || left[1].Question != "recent" {
		t.Errorf("got %+v", left)
	}
}

func TestAnOutageRefusesFeedbackAndCountsWhatIsDropped(t *testing.T) {
	s := open(t, pgtest.Away(t), "g")
	const n = 6000
	for range n {
		ask(s, "Anyone there?")
	}
	_, err := s.Rate(t.Context(), rewards.Feedback{QuestionID: uuid.NewString()})
	want(t, err, rewards.ErrUnavailable)
	if got := s.Dropped(); got == 0 || got == n {
		t.Errorf("%d dropped during the outage", got)
	}
	if s.Close(); s.Dropped() != n {
		t.Errorf("%d dropped in the end, want %d", s.Dropped(), n)
	}
}

func TestImportingAgainReplaces(t *testing.T) {
	ctx, s := t.Context(), open(t, pgtest.Open(t), "g")
	questions := []dataset.Question{
		{Text: "Capital of Canada?", Query: capital, Mentions: map[query.Term]string{query.IRI(query.DBR + "Canada"): "Canada"}},
		{Text: "Is it cold?", HasAnswers: true, Answers: []query.Term{query.Boolean(true)}},
		{Text: "Nothing is known of this one"},
	}
	for _, state := range []rewards.State{rewards.Approved, rewards.Regression} {
		if n := must(s.Import(ctx, questions, state)); n != 2 {
			t.Errorf("imported %d", n)
		}
	}
	got := must(s.Confirmed(ctx, rewards.Regression))
	if len(got) != 2 || !cmp.Equal(got[0].Mentions, questions[0].Mentions) || !cmp.Equal(got[1].Answers, questions[1].Answers) ||
		len(must(s.Confirmed(ctx, rewards.Approved))) != 0 {
		t.Errorf("got %+v", got)
	}
	_, err := s.Import(ctx, questions[2:], rewards.Approved)
	want(t, err, rewards.ErrInvalid)
}

func TestChartAndExportCoverTheWholeLog(t *testing.T) {
	ctx, s := t.Context(), open(t, pgtest.Open(t), "g")
	const n = 1000
	var last rewards.Entry
	for i := range n {
		last = entry("q")
		if last.Asked, last.TotalMS = time.Now().UTC().Truncate(24*time.Hour).Add(-time.Hour), float64(i+1); i%4 == 0 {
			last.Source, last.Origin = "none", rewards.Harness
		}
		s.Log(last)
		s.Log(last) // as when a batch is sent again
	}
	must(s.Rate(ctx, rewards.Feedback{QuestionID: last.ID, Correct: true}))

	var sum rewards.Point
	for _, p := range must(s.Chart(ctx, 24*time.Hour, 7)) {
		if p.Questions > 0 && (p.Questions != n || p.Harness != n/4 || p.Answered != 3*n/4 || math.Abs(p.MedianMS-500) > 50 || math.Abs(p.P95MS-950) > 95) {
			t.Errorf("got %+v", p)
		}
		sum.Questions, sum.Right, sum.Wrong = sum.Questions+p.Questions, sum.Right+p.Right, sum.Wrong+p.Wrong
	}
	if sum != (rewards.Point{Questions: n, Right: 1}) {
		t.Errorf("got the sums %+v", sum)
	}
	var lines bytes.Buffer
	want(t, s.Export(ctx, &lines), nil)
	var first rewards.Item
	want(t, json.NewDecoder(bytes.NewReader(lines.Bytes())).Decode(&first), nil)
	if got := bytes.Count(lines.Bytes(), []byte("\n")); got != n || first.ID != last.ID || !first.Reward.Correct {
		t.Errorf("exported %d lines, the first of them %+v", got, first)
	}
}

func TestAnyTextCanBeStored(t *testing.T) {
	ctx, s := t.Context(), open(t, pgtest.Open(t), "g")
	texts := rapid.SliceOfN(rapid.StringOf(rapid.RuneFrom([]rune("a'\"\\\x00\n<😀$1%"))), 40, 40).Example(1)
	texts = append(texts, "caf\xe9")
	ids := make([]string, len(texts))
	for i, text := range texts {
		e := entry(text)
		e.Words, e.SPARQL, e.Answers[0].Label = text, text, text
		s.Log(e)
		ids[i] = e.ID
	}
	for i, text := range texts {
		must(s.Rate(ctx, rewards.Feedback{QuestionID: ids[i], Comment: text, Correction: rewards.Correction{Answers: []string{text}}}))
	}
	for i, item := range must(s.Rewards(ctx, rewards.Pending, all)) {
		if text := texts[len(texts)-1-i]; item.Answers[0].Label != strings.ToValidUTF8(text, "\uFFFD") {
			t.Errorf("got %q, want %q", item.Answers[0].Label, text)
		}
	}
}
