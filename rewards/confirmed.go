package rewards

import (
	"context"
	"strconv"
	"strings"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"karl/dataset"
	"karl/internal/postgres"
	"karl/query"
)

// mention is the piece of a question that names a term.
type mention struct {
	Term Value  `json:"term"`
	Text string `json:"text"`
}

// Import adds questions as Approved or as Regression ones, all or none, and returns how many. Each replaces any that was
// imported with the same text. Those with neither answers nor a query that package query reads are passed over; if all
// are, the error wraps ErrInvalid.
func (s *Store) Import(ctx context.Context, questions []dataset.Question, state State) (int, error) {
	if state != Approved && state != Regression {
		return 0, invalid("questions are imported as %s or %s", Approved, Regression)
	}
	var (
		ids               []uuid.UUID
		texts, queries    []string
		answers, mentions []*string
	)
	for _, q := range questions {
		right := truth{query: q.Query}
		if q.HasAnswers {
			right.answers = make([]Value, len(q.Answers))
			for i, t := range q.Answers {
				right.answers[i] = valueOf(t)
			}
		}
		text := strings.TrimSpace(postgres.Storable(q.Text))
		if !right.known() || text == "" {
			continue
		}
		var named []mention
		for t, text := range q.Mentions {
			named = append(named, mention{valueOf(t), text})
		}
		ids, texts, queries = append(ids, uuid.New()), append(texts, text), append(queries, right.sparql())
		answers, mentions = append(answers, asJSON(right.answers)), append(mentions, asJSON(named))
	}
	if len(ids) == 0 {
		return 0, invalid("no question has answers, or a query that karl can read")
	}
	_, err := s.db.Exec(ctx, `
		WITH new AS (
			SELECT * FROM unnest($3::uuid[], $4::text[], $5::text[], $6::text[], $7::text[]) n (id, question, sparql, answers, mentions)
		), earlier AS (
			DELETE FROM questions WHERE graph = $1 AND origin = 'import' AND question IN (SELECT question FROM new)
		), added AS (
			INSERT INTO questions (id, graph, asked, origin, question, rated) SELECT id, $1, now(), 'import', question, true FROM new
		)
		INSERT INTO rewards (graph, question, state, decided, imported, correct, sparql, answers, mentions)
		SELECT $1, id, $2, now(), true, true, sparql, answers, mentions FROM new`,
		s.options.Graph, state, ids, texts, queries, answers, mentions)
	if err != nil {
		return 0, postgres.Classify(err)
	}
	return len(ids), nil
}

// Confirmed is a question with what an admin has vouched for: its right query, its right answers, or only that the answer
// was wrong. Its ID is its reward's.
type Confirmed struct {
	dataset.Question
	Wrong   *query.Query // the query whose answer was called wrong, or nil
	R       float64      // 0 where it is not known
	Decided time.Time
}

// Confirmed returns the questions that are Approved, or the Regression ones, in the order of their approval.
func (s *Store) Confirmed(ctx context.Context, state State) ([]Confirmed, error) {
	return postgres.Collect(ctx, s.db, scanConfirmed, `
		SELECT w.id, q.question, w.sparql, w.answers::json, w.mentions::json,
			CASE WHEN w.correct OR q.source = 'none' THEN '' ELSE q.sparql END, coalesce(w.r, 0), w.decided
		FROM rewards w JOIN questions q ON q.id = w.question
		WHERE w.graph = $1 AND w.state = $2 ORDER BY w.decided, w.id`, s.options.Graph, state)
}

func scanConfirmed(row pgx.CollectableRow) (q Confirmed, err error) {
	var (
		id       int64
		wrong    string
		answers  []Value
		mentions []mention
	)
	err = row.Scan(&id, &q.Text, &q.SPARQL, &answers, &mentions, &wrong, &q.R, &q.Decided)
	q.ID, q.HasAnswers = strconv.FormatInt(id, 10), answers != nil
	q.Query, q.Wrong = parsed(q.SPARQL), parsed(wrong)
	for _, v := range answers {
		q.Answers = append(q.Answers, v.term())
	}
	if mentions != nil {
		q.Mentions = map[query.Term]string{}
	}
	for _, m := range mentions {
		q.Mentions[m.Term.term()] = m.Text
	}
	return q, err
}
