package handlers

import (
	"fmt"
	"math"
)

// figure says what a chart is to show.
type figure struct {
	Title, Headline, Unit string
	Plots                 []plot
	show                  func(float64) string
	bottom, top           float64 // of the scale; a top of 0 fits the figures
}

// plot is one series, with a figure for each step.
type plot struct {
	Name, Class string
	Figures     []float64
}

// chart is a figure as shapes. Their measures are percentages, so that the drawing stretches and its text does not.
type chart struct {
	figure
	Bars, Lines, Dots []shape
	Levels, Times     []shape // the labels of the axes
	Steps             []step
}

// shape is a point, a line from there to X2 and Y2, or a box with that width and height.
type shape struct {
	Class, Text  string
	X, Y, X2, Y2 share
}

// share is a part of the drawing's width or height.
type share float64

func (s share) String() string { return fmt.Sprintf("%.2f%%", 100*s) }

// step is a column of the chart, with its figures in words.
type step struct {
	X, Width share
	Time     string
	Figures  []string
}

// frame returns the axes of a chart whose highest figure is given.
func (f figure) frame(times []string, highest float64) chart {
	if f.top == 0 {
		f.top = roundUp(highest)
	}
	c := chart{figure: f}
	for _, level := range []float64{f.bottom, (f.bottom + f.top) / 2, f.top} {
		c.Levels = append(c.Levels, shape{Y: c.y(level), Text: f.show(level)})
	}
	width := 1 / share(len(times))
	for i, time := range times {
		c.Steps = append(c.Steps, step{share(i) * width, width, time, each(f.Plots, func(p plot) string { return f.show(p.Figures[i]) })})
	}
	c.Times = []shape{{Class: "start", Text: times[0]}, {X: 0.5, Text: times[len(times)/2]}, {Class: "end", X: 1, Text: times[len(times)-1]}}
	return c
}

func (c chart) y(figure float64) share { return share(1 - (figure-c.bottom)/(c.top-c.bottom)) }

// roundUp returns a round number, with a whole half, that is at least x.
func roundUp(x float64) float64 {
	unit := math.Pow(10, math.Floor(math.Log10(max(x, 1))))
	return max(2, 2*unit*math.Ceil(x/unit/2))
}

// bars stacks the plots.
func (f figure) bars(times []string) chart {
	totals, highest := make([]float64, len(times)), 0.0
	for _, p := range f.Plots {
		for i, x := range p.Figures {
			totals[i] += x
			highest = max(highest, totals[i])
		}
	}
	c := f.frame(times, highest)
	clear(totals)
	for _, p := range f.Plots {
		for i, x := range p.Figures {
			if totals[i] += x; x > 0 {
				s := c.Steps[i]
				c.Bars = append(c.Bars, shape{Class: p.Class, X: s.X + 0.12*s.Width, Y: c.y(totals[i]), X2: 0.76 * s.Width, Y2: 1 - c.y(x)})
			}
		}
	}
	return c
}

// lines joins each plot's figures, and leaves gaps where they are not known.
func (f figure) lines(times []string) chart {
	highest := 0.0
	for _, p := range f.Plots {
		for _, x := range p.Figures {
			if x > highest {
				highest = x
			}
		}
	}
	c := f.frame(times, highest)
	for _, p := range f.Plots {
		for i, x := range p.Figures {
			if math.IsNaN(x) {
				continue
			}
			dot := shape{Class: p.Class, X: c.Steps[i].X + c.Steps[i].Width/2, Y: c.y(x)}
			if i > 0 && !math.IsNaN(p.Figures[i-1]) {
				last := c.Dots[len(c.Dots)-1]
				c.Lines = append(c.Lines, shape{Class: p.Class, X: last.X, Y: last.Y, X2: dot.X, Y2: dot.Y})
			}
			c.Dots = append(c.Dots, dot)
		}
	}
	return c
}
