package handlers

import (
	"fmt"
	"math"
	"net/http"
	"time"

	"karl/rewards"
)

// periods are the spans that charts cover, each in steps.
var periods = map[string]struct {
	step   time.Duration
	points int
	label  string // the layout of a step's start
}{"day": {time.Hour, 24, "15:04"}, "week": {6 * time.Hour, 28, "Mon 15:04"}, "month": {24 * time.Hour, 30, "2 Jan"}}

var periodNames = []string{"day", "week", "month"}

// Series is the traffic and the rewards of a period.
type Series struct {
	Period string          `json:"period"`
	Points []rewards.Point `json:"points"`
}

// Charts is GET /api/v1/admin/charts.
func (h *Handlers) Charts(r *http.Request) (s Series, err error) {
	if s.Period, err = option(r.URL.Query().Get("period"), "period", periodNames...); err == nil {
		s.Points, err = h.backend.Rewards.Chart(r.Context(), periods[s.Period].step, periods[s.Period].points)
	}
	return s, err
}

// dashboard is a series, laid out as charts.
type dashboard struct {
	Period  string
	Periods []string
	Charts  []chart
}

func newDashboard(s Series) dashboard {
	times := each(s.Points, func(p rewards.Point) string { return p.Start.Format(periods[s.Period].label) })
	series := func(name, class string, figure func(rewards.Point) float64) plot {
		return plot{Name: name, Class: class, Figures: each(s.Points, figure)}
	}
	var sum rewards.Point
	var latest, rewarded rewards.Point // the last with questions, and with a reward
	for _, p := range s.Points {
		sum.Questions, sum.Answered, sum.Right, sum.Wrong = sum.Questions+p.Questions, sum.Answered+p.Answered, sum.Right+p.Right, sum.Wrong+p.Wrong
		if p.Questions > 0 {
			latest = p
		}
		if p.R != nil {
			rewarded = p
		}
	}
	return dashboard{Period: s.Period, Periods: periodNames, Charts: []chart{
		figure{Title: "Traffic", Headline: showCount(float64(sum.Questions)), Unit: "questions", show: showCount, Plots: []plot{
			series("people", "first", func(p rewards.Point) float64 { return float64(p.Questions - p.Harness) }),
			series("harnesses", "second", func(p rewards.Point) float64 { return float64(p.Harness) }),
		}}.bars(times),
		figure{Title: "Answer rate", Headline: showShare(answerRate(sum)), Unit: "got an answer", show: showShare, top: 1, Plots: []plot{
			series("answered", "first", answerRate),
		}}.lines(times),
		figure{Title: "Latency", Headline: showMS(ifAsked(latest, latest.MedianMS)), Unit: "latest median", show: showMS, Plots: []plot{
			series("median", "first", func(p rewards.Point) float64 { return ifAsked(p, p.MedianMS) }),
			series("95th percentile", "second", func(p rewards.Point) float64 { return ifAsked(p, p.P95MS) }),
		}}.lines(times),
		figure{Title: "Verdicts", Headline: showShare(float64(sum.Right) / float64(sum.Right+sum.Wrong)), Unit: "called right", show: showCount, Plots: []plot{
			series("right", "first", func(p rewards.Point) float64 { return float64(p.Right) }),
			series("wrong", "second", func(p rewards.Point) float64 { return float64(p.Wrong) }),
		}}.bars(times),
		figure{Title: "Reward", Headline: showReward(meanReward(rewarded)), Unit: "latest; 1 is the right query", show: showReward, bottom: 1, top: 2, Plots: []plot{
			series("mean R", "first", meanReward),
		}}.lines(times),
	}}
}

// A figure that is not known is NaN.

func answerRate(p rewards.Point) float64 { return float64(p.Answered) / float64(p.Questions) }

func ifAsked(p rewards.Point, figure float64) float64 {
	if p.Questions == 0 {
		return math.NaN()
	}
	return figure
}

func meanReward(p rewards.Point) float64 {
	if p.R == nil {
		return math.NaN()
	}
	return *p.R
}

var (
	showCount  = ifKnown(func(x float64) string { return comma(int(x)) })
	showShare  = ifKnown(func(x float64) string { return fmt.Sprintf("%.0f%%", 100*x) })
	showMS     = ifKnown(func(x float64) string { return comma(int(math.Round(x))) + " ms" })
	showReward = ifKnown(score)
)

func ifKnown(show func(float64) string) func(float64) string {
	return func(x float64) string {
		if math.IsNaN(x) {
			return "–"
		}
		return show(x)
	}
}
