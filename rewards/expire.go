package rewards

import (
	"context"
	"errors"
	"time"

	"github.com/google/uuid"

	"karl/internal/postgres"
)

// Delete removes a question with all feedback on it. The charts keep counting it. It may fail with ErrNotFound.
func (s *Store) Delete(ctx context.Context, questionID string) error {
	id, err := uuid.Parse(questionID)
	if err != nil {
		return ErrNotFound
	}
	deleted, err := s.db.Exec(ctx, `DELETE FROM questions WHERE graph = $1 AND id = $2`, s.options.Graph, id)
	if err == nil && deleted.RowsAffected() == 0 {
		return ErrNotFound
	}
	return postgres.Classify(err)
}

func (s *Store) expireOften(ctx context.Context) {
	for ok := true; ok; ok = postgres.Pause(ctx, min(max(s.options.Keep/10, time.Second), time.Minute)) {
		if err := s.expire(ctx); err != nil && ctx.Err() == nil && !errors.Is(err, ErrUnavailable) {
			s.options.Log.Error("old questions were not removed", "error", err)
		}
	}
}

// expire removes the old unrated questions in short transactions. It passes over one that is being rated.
func (s *Store) expire(ctx context.Context) error {
	const atOnce = 5000
	for {
		deleted, err := s.db.Exec(ctx, `
			DELETE FROM questions WHERE id = ANY (ARRAY(
				SELECT id FROM questions WHERE graph = $1 AND NOT rated AND asked < $2 LIMIT $3 FOR UPDATE SKIP LOCKED))`,
			s.options.Graph, time.Now().Add(-s.options.Keep), atOnce)
		if err != nil || deleted.RowsAffected() < atOnce {
			return postgres.Classify(err)
		}
	}
}
