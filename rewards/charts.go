package rewards

import (
	"context"
	"maps"
	"math"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"

	"karl/internal/postgres"
)

const maxPoints = 1000 // of a chart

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
	if step <= 0 || step%time.Hour != 0 || step > 31*24*time.Hour || n < 1 || n > maxPoints {
		return nil, invalid("a chart has 1 to %d steps of whole hours, each of 31 days at most", maxPoints)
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
		FROM rewards WHERE graph = $1 AND given >= $3 AND given < $4 AND state IN ('pending', 'approved') AND NOT imported
		GROUP BY 1`, s.options.Graph, step, start, end) // the rows report its error
	var sum Point
	_, err := pgx.ForEachRow(rows, []any{&sum.Start, &sum.Right, &sum.Wrong, &sum.R}, func() error {
		p := &points[sum.Start.Sub(start)/step]
		p.Right, p.Wrong, p.R = sum.Right, sum.Wrong, sum.R
		return nil
	})
	return points, postgres.Classify(err)
}

// chartTraffic adds up the hours itself, which takes a fraction of the time that Postgres needs to group them.
func (s *Store) chartTraffic(ctx context.Context, points []Point, step time.Duration, start, end time.Time) error {
	rows, _ := s.db.Query(ctx, `SELECT hour, bin, questions, harness, answered FROM traffic WHERE graph = $1 AND hour >= $2 AND hour < $3`,
		s.options.Graph, start, end) // the rows report its error
	var (
		hour Point
		bin  int
	)
	times := make([]histogram, len(points))
	_, err := pgx.ForEachRow(rows, []any{&hour.Start, &bin, &hour.Questions, &hour.Harness, &hour.Answered}, func() error {
		i := hour.Start.Sub(start) / step
		points[i].Questions += hour.Questions
		points[i].Harness += hour.Harness
		points[i].Answered += hour.Answered
		if times[i] == nil {
			times[i] = histogram{}
		}
		times[i][bin] += hour.Questions
		return nil
	})
	for i, h := range times {
		n := float64(points[i].Questions)
		points[i].MedianMS, points[i].P95MS = h.timeOf(0.5*n), h.timeOf(0.95*n)
	}
	return err
}

// histogram counts questions by the bins of the table traffic.
type histogram map[int]int64

// timeOf returns the middle, in ms, of the bin that has the nth fastest question.
func (h histogram) timeOf(n float64) float64 {
	for _, bin := range slices.Sorted(maps.Keys(h)) {
		if n -= float64(h[bin]); n <= 0 {
			return math.Exp2((float64(bin) - 0.5) / 4)
		}
	}
	return 0
}
