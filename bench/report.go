package main

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"time"
)

// report prints figures, and remembers the floors that they miss.
type report struct {
	out    io.Writer
	missed []string
}

// figure is a time that a peer took, with the settings that suited it best.
type figure struct {
	Seconds float64 `json:"seconds"`
	Setting string  `json:"setting"`
}

func (f figure) duration() time.Duration { return time.Duration(f.Seconds * float64(time.Second)) }

// goal is the speed-up that a row must reach, which may be 0, and the one that it aims for.
type goal struct{ floor, target float64 }

func (r *report) note(what, format string, args ...any) {
	fmt.Fprintf(r.out, "%-44s %s\n", what, fmt.Sprintf(format, args...))
}

// race prints how many times faster karl is than a peer.
func (r *report) race(what string, ours time.Duration, peer figure, g goal) {
	ratio := peer.Seconds / ours.Seconds()
	verdict := fmt.Sprintf("target %gx met", g.target)
	switch {
	case ratio < g.floor:
		verdict, r.missed = fmt.Sprintf("FLOOR %gx MISSED", g.floor), append(r.missed, what)
	case ratio < g.target:
		verdict = fmt.Sprintf("target %gx missed", g.target)
	}
	r.note(what, "karl %s, peer %s (%s): %.2fx, %s", short(ours), short(peer.duration()), peer.Setting, ratio, verdict)
}

// aim prints a figure that should stay within a limit.
func (r *report) aim(what string, value, limit float64, unit string) {
	verdict := "met"
	if value > limit {
		verdict = "missed"
	}
	r.note(what, "%.2f%s, limit %g%s %s", value, unit, limit, unit, verdict)
}

// require is aim for a limit that is a floor.
func (r *report) require(what string, value, limit float64, unit string) {
	if r.aim(what, value, limit, unit); value > limit {
		r.missed = append(r.missed, what)
	}
}

func (r *report) failure() error {
	if len(r.missed) == 0 {
		return nil
	}
	return fmt.Errorf("floors missed: %s", strings.Join(r.missed, "; "))
}

// short rounds a time to three digits.
func short(d time.Duration) time.Duration {
	unit := time.Duration(1)
	for d/unit >= 1000 {
		unit *= 10
	}
	return d.Round(unit)
}

// timings are the times of some pieces of work.
type timings []time.Duration

func (t timings) quantile(q float64) time.Duration {
	return slices.Sorted(slices.Values(t))[int(q*float64(len(t)))]
}

func (t timings) median() time.Duration { return t.quantile(0.5) }

func (t timings) total() (sum time.Duration) {
	for _, d := range t {
		sum += d
	}
	return sum
}

func (t timings) String() string {
	return fmt.Sprintf("median %s, p99 %s, of %d", short(t.median()), short(t.quantile(0.99)), len(t))
}

func timeOf(work func() error) (time.Duration, error) {
	start := time.Now()
	err := work()
	return time.Since(start), err
}

// timeEach does the work for one item after another.
func timeEach[T any](items []T, work func(T) error) (t timings, err error) {
	t = make(timings, len(items))
	for i := 0; i < len(items) && err == nil; i++ {
		t[i], err = timeOf(func() error { return work(items[i]) })
	}
	return t, err
}
