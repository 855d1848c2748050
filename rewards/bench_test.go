package rewards

import (
	"fmt"
	"testing"
	"time"

	"karl/internal/postgres/pgtest"
)

// BenchmarkAdmin reads a log of 90 days, in which one question of a hundred is rated.
func BenchmarkAdmin(b *testing.B) {
	for _, rows := range []int{1000, 1_000_000} {
		ctx, db := b.Context(), pgtest.Open(b)
		_, err := db.Exec(ctx, `
			WITH new AS (
				INSERT INTO questions (id, graph, asked, origin, question, source, total_ms, rated)
				SELECT lpad(to_hex(i), 32, '0')::uuid, $1, now() - interval '90 days' * (1 - i::float8 / $2), 'user', 'What is question ' || i || '?',
					'karl', exp(1 + 6 * random()), i % 100 = 0
				FROM generate_series(1, $2::int) i RETURNING *
			), rated AS (
				INSERT INTO rewards (graph, question, given, state, correct, r) SELECT $1, id, asked, 'pending', true, 1 FROM new WHERE rated
			)`+sumTraffic, "g", rows)
		if err == nil {
			_, err = db.Exec(ctx, `ANALYZE`)
		}
		if err != nil {
			b.Fatal(err)
		}
		s := New(db, Options{Graph: "g"})
		for _, c := range []struct {
			name string
			call func() (any, error)
		}{
			{"48 hours", func() (any, error) { return s.Chart(ctx, time.Hour, 48) }},
			{"90 days", func() (any, error) { return s.Chart(ctx, 24*time.Hour, 90) }},
			{"queue", func() (any, error) { return s.Rewards(ctx, Pending, Page{}) }},
			{"log", func() (any, error) { return s.Questions(ctx, Page{}) }},
		} {
			b.Run(fmt.Sprint(rows, "/", c.name), func(b *testing.B) {
				for b.Loop() {
					if _, err := c.call(); err != nil {
						b.Fatal(err)
					}
				}
			})
		}
		s.Close()
	}
}
