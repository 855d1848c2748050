package rewards

import (
	"cmp"
	"context"
	"math"
	"time"

	"github.com/jackc/pgx/v5"

	"karl/internal/postgres"
	"karl/query"
)

// State is where a reward stands in review.
type State string

// The states. Only what is Approved trains a model.
const (
	Pending    State = "pending"
	Approved   State = "approved"
	Rejected   State = "rejected"
	Replaced   State = "replaced"   // by later feedback on the same question
	OfHarness  State = "harness"    // on a harness's question
	Regression State = "regression" // imported to score models with, and never trained on
)

// Reward is what someone said of an answer.
type Reward struct {
	ID      int64     `json:"id"`
	Given   time.Time `json:"given"`
	State   State     `json:"state"`
	Correct bool      `json:"correct"`
	Comment string    `json:"comment"`
	SPARQL  string    `json:"sparql"`  // the right query, or empty
	Answers []Value   `json:"answers"` // the right answers: nil where unknown, and empty where no answer is right
	R       *float64  `json:"r"`       // from 1 for the right query to 2; nil where that is unknown
}

// Item is a question with one reward, or with none.
type Item struct {
	Entry
	Reward *Reward `json:"reward"`
	Cursor int64   `json:"cursor"` // as Page.Before, gives the items after this one
}

// Page is a part of a list that has the newest item first.
type Page struct {
	Before int64 // the Cursor of the last item of the page before, or 0
	Size   int   // 0 means 50, and the most is 500
}

func (p Page) before() int64 { return cmp.Or(p.Before, math.MaxInt64) }
func (p Page) size() int     { return min(cmp.Or(max(p.Size, 0), 50), 500) }

// itemColumns are those of a question q and a reward w that scanItem reads, before the cursor.
const itemColumns = `q.id::text, asked, origin, q.question, q.sparql, words, source, reason, confidence, found, q.answers::json,
	executed_on, model, kb, link_ms, decode_ms, execute_ms, fallback_ms, total_ms,
	CASE WHEN w.id IS NOT NULL THEN json_build_object('id', w.id, 'given', given, 'state', state, 'correct', correct,
		'comment', comment, 'sparql', w.sparql, 'answers', w.answers::json, 'r', r) END`

func scanItem(row pgx.CollectableRow) (i Item, err error) {
	err = row.Scan(&i.ID, &i.Asked, &i.Origin, &i.Question, &i.SPARQL, &i.Words, &i.Source, &i.Reason, &i.Confidence, &i.Found, &i.Answers,
		&i.ExecutedOn, &i.Model, &i.KB, &i.LinkMS, &i.DecodeMS, &i.ExecuteMS, &i.FallbackMS, &i.TotalMS, &i.Reward, &i.Cursor)
	return i, err
}

// Rewards lists the rewards in a state. Those that are Pending are the review queue.
func (s *Store) Rewards(ctx context.Context, state State, page Page) ([]Item, error) {
	return postgres.Collect(ctx, s.db, scanItem, `
		SELECT `+itemColumns+`, w.id FROM rewards w JOIN questions q ON q.id = w.question
		WHERE w.graph = $1 AND w.state = $2 AND w.id < $3 ORDER BY w.id DESC LIMIT $4`,
		s.options.Graph, postgres.Storable(string(state)), page.before(), page.size())
}

// Questions lists the log and the imported questions, each with its latest reward.
func (s *Store) Questions(ctx context.Context, page Page) ([]Item, error) {
	return postgres.Collect(ctx, s.db, scanItem, `
		SELECT `+itemColumns+`, q.seq FROM questions q
		LEFT JOIN LATERAL (SELECT * FROM rewards WHERE question = q.id ORDER BY id DESC LIMIT 1) w ON true
		WHERE q.graph = $1 AND q.seq < $2 ORDER BY q.seq DESC LIMIT $3`,
		s.options.Graph, page.before(), page.size())
}

// Counts returns the number of rewards in each state that has any.
func (s *Store) Counts(ctx context.Context) (counts map[State]int, err error) {
	err = s.db.QueryRow(ctx, `
		SELECT coalesce(json_object_agg(state, n), '{}') FROM (SELECT state, count(*) n FROM rewards WHERE graph = $1 GROUP BY 1) t`,
		s.options.Graph).Scan(&counts)
	return counts, postgres.Classify(err)
}

// Approve lets a reward train models. The admin's correction, if it has anything, replaces the user's. It may fail with
// ErrNotFound and ErrInvalid.
func (s *Store) Approve(ctx context.Context, rewardID int64, c Correction) error {
	right, err := c.read()
	if err != nil {
		return err
	}
	return postgres.InTx(ctx, s.db, func(tx pgx.Tx) error {
		decoded, err := s.decide(ctx, tx, rewardID, Approved)
		if err == nil && right.known() {
			_, err = tx.Exec(ctx, `UPDATE rewards SET correct = false, sparql = $2, answers = $3, mentions = NULL, r = $4 WHERE id = $1`,
				rewardID, right.sparql(), asJSON(right.answers), s.reward(decoded, right))
		}
		return err
	})
}

// Reject keeps a reward from training models, also one that was approved. It may fail with ErrNotFound.
func (s *Store) Reject(ctx context.Context, rewardID int64) error {
	_, err := s.decide(ctx, s.db, rewardID, Rejected)
	return err
}

// decide sets a reward's state, and returns the query that it is about.
func (s *Store) decide(ctx context.Context, db postgres.Querier, rewardID int64, state State) (*query.Query, error) {
	queries, err := postgres.Collect(ctx, db, pgx.RowTo[string], `
		UPDATE rewards w SET state = $3, decided = now() FROM questions q
		WHERE w.graph = $1 AND w.id = $2 AND w.state <> 'harness' AND q.id = w.question
		RETURNING q.sparql`, s.options.Graph, rewardID, state)
	if len(queries) == 0 {
		return nil, cmp.Or(err, ErrNotFound)
	}
	return parsed(queries[0]), nil
}
