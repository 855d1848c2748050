package rewards

import (
	"context"
	"encoding/json"
	"errors"
	"time"

	"karl/internal/postgres"
)

const (
	maxWaiting = 4096 // entries that wait in memory
	maxBatch   = 512
	gatherTime = 50 * time.Millisecond // for a batch to fill
	retryTime  = 500 * time.Millisecond
	writeTime  = 5 * time.Second
)

// Log adds a question to the log, and never waits. An entry that finds no room is dropped and counted.
func (s *Store) Log(e Entry) {
	select {
	case s.waiting <- e:
	default:
		s.dropped.Add(1)
	}
}

// Dropped is how many entries could not be logged.
func (s *Store) Dropped() int64 { return s.dropped.Load() }

// writeLog writes batches, and holds on to each through an outage. Once ctx is done it writes what is left, as far as
// that goes without a failure.
func (s *Store) writeLog(ctx context.Context) {
	for ctx.Err() == nil || len(s.waiting) > 0 {
		batch := s.gather(ctx)
		err := s.write(batch)
		if errors.Is(err, ErrUnavailable) && ctx.Err() == nil {
			s.options.Log.Warn("the question log waits for the database", "error", err)
		}
		for errors.Is(err, ErrUnavailable) && ctx.Err() == nil {
			postgres.Pause(ctx, retryTime)
			err = s.write(batch)
		}
		if err == nil {
			continue
		}
		lost := len(batch)
		for ; ctx.Err() != nil && len(s.waiting) > 0; lost++ {
			<-s.waiting
		}
		s.dropped.Add(int64(lost))
		s.options.Log.Error("questions were not logged", "count", lost, "error", err)
	}
}

func (s *Store) gather(ctx context.Context) (batch []Entry) {
	select {
	case first := <-s.waiting:
		batch = append(batch, first)
	case <-ctx.Done():
	}
	if len(s.waiting) < maxBatch {
		postgres.Pause(ctx, gatherTime)
	}
	for len(batch) < maxBatch && len(s.waiting) > 0 {
		batch = append(batch, <-s.waiting)
	}
	return batch
}

const entryColumns = `id, asked, origin, question, sparql, words, source, reason, confidence, found, answers, executed_on, model, kb,
	link_ms, decode_ms, execute_ms, fallback_ms, total_ms`

// insertEntries counts an entry once even if its batch is sent twice.
const insertEntries = `
	WITH new AS (
		INSERT INTO questions (graph, ` + entryColumns + `)
		SELECT $1, ` + entryColumns + ` FROM json_populate_recordset(NULL::questions, $2)
		ON CONFLICT DO NOTHING
		RETURNING asked, origin, source, total_ms
	)` + sumTraffic

// sumTraffic adds the rows of "new" to the sums. It updates them in order, so that replicas cannot deadlock.
const sumTraffic = `
	INSERT INTO traffic AS t
	SELECT $1, date_trunc('hour', asked, 'UTC'), ceil(4 * ln(greatest(total_ms, 0.1)) / ln(2)),
		count(*), count(*) FILTER (WHERE source <> 'none'), count(*) FILTER (WHERE origin = 'harness')
	FROM new GROUP BY 2, 3 ORDER BY 2, 3
	ON CONFLICT (graph, hour, bin) DO UPDATE
	SET questions = t.questions + excluded.questions, answered = t.answered + excluded.answered, harness = t.harness + excluded.harness`

func (s *Store) write(batch []Entry) error {
	if len(batch) == 0 {
		return nil
	}
	type row struct {
		Entry
		Answers *string `json:"answers"`
	}
	rows := make([]row, len(batch))
	for i, e := range batch {
		e.Question, e.SPARQL, e.Words = postgres.Storable(e.Question), postgres.Storable(e.SPARQL), postgres.Storable(e.Words)
		rows[i] = row{e, asJSON(append([]Value{}, e.Answers...))}
	}
	data, err := json.Marshal(rows)
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(context.Background(), writeTime)
	defer cancel()
	_, err = s.db.Exec(ctx, insertEntries, s.options.Graph, data)
	return postgres.Classify(err)
}
