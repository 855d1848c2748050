package rewards

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5"

	"karl/internal/postgres"
)

// MaxPoints is the most points that a chart has.
const MaxPoints = 1000

// Point sums up one step of time.
type Point struct {
	Start     time.Time `json:"start"`
	Questions int64     `json:"questions"` // a harness's too
	Harness   int64     `json:"harness"`
	Answered  int64     `json:"answered"`
	MedianMS  float64   `json:"median_ms"` // within 10%; 0 with no questions
	P95MS     float64   `json:"p95_ms"`
	// Right and Wrong count users' verdicts, but for those that were rejected or replaced.
	Right int64    `json:"right"`
	Wrong int64    `json:"wrong"`
	R     *float64 `json:"r"` // the mean of those that have one, or nil
}

// Chart returns the last n steps up to now, the oldest first, empty ones too. A step is a whole number of hours, and
// days start at midnight UTC. It may fail with ErrInvalid.
func (s *Store) Chart(ctx context.Context, step time.Duration, n int) ([]Point, error) {
	if step <= 0 || step%time.Hour != 0 || step > 31*24*time.Hour || n < 1 || n > MaxPoints {
		return nil, invalid("a chart has 1 to %d steps of whole hours, each of 31 days at most", MaxPoints)
	}
	start := time.Now().UTC().Truncate(step).Add(-time.Duration(n-1) * step)
	points := make([]Point, n)
	for i := range points {
		points[i].Start = start.Add(time.Duration(i) * step)
	}
	end := points[n-1].Start.Add(step)
	if err := s.chartTraffic(ctx, points, step, start, end); err != nil {
		return nil, postgres.Classify(err)
	}

	rows, _ := s.db.Query(ctx, `
		SELECT date_bin($2, given, $3), count(*) FILTER (WHERE correct), count(*) FILTER (WHERE NOT correct), avg(r)
		FROM rewards w WHERE graph = $1 AND given >= $3 AND given < $4 AND state IN ('pending', 'approved')
			AND (SELECT origin FROM questions WHERE id = w.question) = 'user'
		GROUP BY 1`, s.options.Graph, step, start, end) // the rows report its error
	var sum Point
	_, err := pgx.ForEachRow(rows, []any{&sum.Start, &sum.Right, &sum.Wrong, &sum.R}, func() error {
		p := &points[sum.Start.Sub(start)/step]
		p.Right, p.Wrong, p.R = sum.Right, sum.Wrong, sum.R
		return nil
	})
	return points, postgres.Classify(err)
}

func (s *Store) chartTraffic(ctx context.Context, points []Point, step time.Duration, start, end time.Time) error {
	rows, _ := s.db.Query(ctx, `
		WITH bins AS (
			SELECT date_bin($2, hour, $3) AS start, bin, sum(questions) AS n, sum(harness) AS harness, sum(answered) AS answered
			FROM traffic WHERE graph = $1 AND hour >= $3 AND hour < $4 GROUP BY 1, 2
		), shares AS (
			SELECT *, sum(n) OVER (PARTITION BY start ORDER BY bin) / sum(n) OVER (PARTITION BY start) AS share FROM bins
		)
		SELECT start, sum(n)::bigint, sum(harness)::bigint, sum(answered)::bigint,
			min(bin) FILTER (WHERE share >= 0.5), min(bin) FILTER (WHERE share >= 0.95)
		FROM shares GROUP BY 1`, s.options.Graph, step, start, end) // the rows report its error
	var (
		sum         Point
		median, p95 int
	)
	_, err := pgx.ForEachRow(rows, []any{&sum.Start, &sum.Questions, &sum.Harness, &sum.Answered, &median, &p95}, func() error {
		sum.Start, sum.MedianMS, sum.P95MS = sum.Start.UTC(), binTime(median), binTime(p95)
		points[sum.Start.Sub(start)/step] = sum
		return nil
	})
	return err
}
