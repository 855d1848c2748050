package rewards

import (
	"context"
	"errors"
	"regexp"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"karl/internal/postgres"
	"karl/query"
)

// MaxText is the length of the longest comment or corrected answer, in characters.
const MaxText = 2000

// logLag is how long feedback waits for its question, which another replica may not have written yet.
const logLag = 3 * time.Second

// Feedback is a verdict on an answer.
type Feedback struct {
	QuestionID string
	Correct    bool
	Correction // only for an answer that is not correct
	Comment    string
}

// Correction is the right answer, the right query, both or neither.
type Correction struct {
	// Answers are IRIs, names or values, as people type them; yes or no for such a question. Blank ones are left out.
	Answers []string
	// SPARQL must be a query that package query reads, and is kept as that prints it.
	SPARQL string
}

// Rate stores feedback, in place of any on the same question that still waits for review, and returns its reward's id
// once that is committed. It fails with ErrInvalid, or after a few seconds with ErrNotFound.
func (s *Store) Rate(ctx context.Context, f Feedback) (id int64, err error) {
	right, err := f.read()
	switch {
	case err != nil:
		return 0, err
	case f.Correct && right.known():
		return 0, invalid("an answer that is correct takes no correction")
	case utf8.RuneCountInString(f.Comment) > MaxText:
		return 0, invalid("a comment has at most %d characters", MaxText)
	}
	question, err := uuid.Parse(f.QuestionID)
	if err != nil {
		return 0, ErrNotFound
	}
	ctx, cancel := context.WithTimeout(ctx, logLag+writeTime)
	defer cancel()
	giveUp := time.Now().Add(logLag)
	for pause := gatherTime / 2; ; pause = min(2*pause, retryTime) {
		err = postgres.InTx(ctx, s.db, func(tx pgx.Tx) error {
			id, err = s.insertReward(ctx, tx, question, f, right)
			return err
		})
		if !errors.Is(err, ErrNotFound) || time.Now().After(giveUp) {
			return id, err
		}
		postgres.Pause(ctx, pause)
	}
}

func (s *Store) insertReward(ctx context.Context, tx pgx.Tx, question uuid.UUID, f Feedback, right truth) (id int64, err error) {
	var (
		origin         Origin
		source, sparql string
	)
	err = tx.QueryRow(ctx, `UPDATE questions SET rated = true WHERE graph = $1 AND id = $2 AND origin <> 'import' RETURNING origin, source, sparql`,
		s.options.Graph, question).Scan(&origin, &source, &sparql)
	if errors.Is(err, pgx.ErrNoRows) {
		return 0, ErrNotFound
	} else if err != nil {
		return 0, err
	}
	decoded := parsed(sparql)
	switch {
	case f.Correct && source == "none":
		right.answers = []Value{}
	case f.Correct:
		right.query = decoded
	}
	state := Pending
	if origin == Harness {
		state = OfHarness
	}
	err = tx.QueryRow(ctx, `
		WITH earlier AS (UPDATE rewards SET state = 'replaced' WHERE question = $2 AND state = 'pending')
		INSERT INTO rewards (graph, question, state, correct, comment, sparql, answers, r) VALUES ($1, $2, $3, $4, $5, $6, $7, $8)
		RETURNING id`,
		s.options.Graph, question, state, f.Correct, postgres.Storable(f.Comment), right.sparql(), asJSON(right.answers), s.reward(decoded, right),
	).Scan(&id)
	return id, err
}

// parsed returns a stored query, or nil where there is none.
func parsed(sparql string) *query.Query {
	q, _ := query.Parse(sparql)
	return q
}

// reward returns R, or nil where the right query is not known.
func (s *Store) reward(decoded *query.Query, right truth) *float64 {
	if right.query == nil || s.options.Reward == nil {
		return nil
	}
	return new(s.options.Reward(decoded, right.query))
}

// truth is what is known to be right. With answers that are empty but not nil, no answer is.
type truth struct {
	query   *query.Query
	answers []Value
}

func (t truth) known() bool { return t.query != nil || t.answers != nil }

func (t truth) sparql() string {
	if t.query == nil {
		return ""
	}
	return postgres.Storable(t.query.String())
}

func (c Correction) read() (t truth, err error) {
	if strings.TrimSpace(c.SPARQL) != "" {
		if t.query, err = query.Parse(c.SPARQL); err != nil {
			return t, invalid("the query cannot be read: %v", err)
		}
	}
	answers := slices.DeleteFunc(slices.Clone(c.Answers), func(text string) bool { return strings.TrimSpace(text) == "" })
	for _, text := range answers {
		if utf8.RuneCountInString(text) > MaxText {
			return t, invalid("an answer has at most %d characters", MaxText)
		}
		t.answers = append(t.answers, valueOf(typed(strings.TrimSpace(text), len(answers) == 1)))
	}
	if len(t.answers) > MaxAnswers {
		return t, invalid("a correction has at most %d answers; give the query for more", MaxAnswers)
	}
	return t, nil
}

var (
	iriPattern = regexp.MustCompile(`^(?:((?:https?://|urn:)[^\s<>]+)|<(\w+:[^\s<>]+)>)$`)
	booleans   = map[string]bool{"yes": true, "true": true, "no": false, "false": false}
)

// typed reads an answer as a person typed it.
func typed(text string, alone bool) query.Term {
	if iri := iriPattern.FindStringSubmatch(text); iri != nil {
		return query.IRI(iri[1] + iri[2])
	}
	if truth, ok := booleans[strings.ToLower(text)]; ok && alone {
		return query.Boolean(truth)
	}
	return query.Literal(text, "")
}
