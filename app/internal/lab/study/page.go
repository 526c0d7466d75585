package study

import (
	_ "embed"
	"fmt"
	"html/template"
	"io"
	"math"
	"strings"

	"bugmap/app/internal/lab/stats"
)

//go:embed page.html
var pageSource string

var page = template.Must(template.New("").Funcs(template.FuncMap{
	"percent": func(share float64) string { return fmt.Sprintf("%.1f", 100*share) },
	"funnel":  funnelOf, "curves": curvesOf, "forest": forestOf,
}).Parse(pageSource))

// WriteHTML writes one page that needs no other file, and has no script.
func (r *Report) WriteHTML(out io.Writer) error { return page.Execute(out, r) }

// Plots are drawn in a box of these pixels, which page.html surrounds with margins.
const plotWidth, plotHeight = 520.0, 200.0

// bar is a step of the funnel: what is Left, after those Lost there.
type bar struct {
	Label      string
	Lost, Left int
	Width      float64
}

func funnelOf(g Group) []bar {
	bars := []bar{{Label: "records", Left: g.Records}}
	lose := func(label string, count int) {
		bars = append(bars, bar{Label: label, Lost: count, Left: bars[len(bars)-1].Left - count})
	}
	for _, loss := range g.LeftOut {
		lose(string(loss.Stage), loss.Count)
	}
	if g.Unfinished > 0 {
		lose("its attempts are unfinished", g.Unfinished)
	}
	for i := range bars {
		bars[i].Width = math.Round(1000*float64(bars[i].Left)/float64(g.Records)) / 10
	}
	return bars
}

type tick struct {
	At    float64
	Label string
}

// roundStep gives 1, 2 or 5 times a power of ten, of which about four reach the value.
func roundStep(value float64) float64 {
	power := math.Pow(10, math.Floor(math.Log10(value/4)))
	for _, factor := range []float64{1, 2, 5} {
		if 5*factor*power >= value {
			return factor * power
		}
	}
	return 10 * power
}

// axis spans round values around low and high. It gives their ticks, and the pixel of any value.
func axis(low, high, pixels float64) (ticks []tick, at func(float64) float64) {
	step := roundStep(high - low)
	first := math.Floor(low / step)
	last := math.Ceil(high / step)
	at = func(value float64) float64 { return math.Round(10*pixels*(value/step-first)/(last-first)) / 10 }
	for n := first; n <= last; n++ {
		ticks = append(ticks, tick{at(n * step), fmt.Sprint(int(math.Round(n * step)))})
	}
	return ticks, at
}

type curves struct {
	Across, Up []tick
	// Paths are by arm, with y upward.
	Paths map[Arm]string
}

func curvesOf(g Group) (c curves) {
	tokens, percent := 10.0, 10.0
	for _, f := range g.Arms {
		end := f.Curve[len(f.Curve)-1]
		tokens = max(tokens, float64(end.Tokens))
		percent = max(percent, 100*end.Unlocked)
	}
	var x, y func(float64) float64
	c.Across, x = axis(0, tokens, plotWidth)
	c.Up, y = axis(0, percent, -plotHeight)
	c.Paths = map[Arm]string{}
	for _, f := range g.Arms {
		var path strings.Builder
		for _, point := range f.Curve {
			fmt.Fprintf(&path, "H%gV%g", x(float64(point.Tokens)), y(100*point.Unlocked))
		}
		c.Paths[f.Arm] = "M0 0" + path.String()
	}
	return c
}

type forest struct {
	Across []tick
	Zero   float64
	Rows   []whisker
}

type whisker struct {
	Against            Arm
	Y, Low, Mean, High float64
}

func forestOf(g Group) (f forest) {
	const rowHeight = 32
	low, high := -10.0, 10.0
	for _, c := range g.Comparisons {
		low = min(low, 100*c.Lead.Low)
		high = max(high, 100*c.Lead.High)
	}
	var x func(float64) float64
	f.Across, x = axis(low, high, plotWidth)
	f.Zero = x(0)
	for i, c := range g.Comparisons {
		if g.Tasks < stats.FewestForInterval {
			c.Lead.Low, c.Lead.High = c.Lead.Mean, c.Lead.Mean
		}
		f.Rows = append(
			f.Rows,
			whisker{
				c.Against,
				rowHeight * (float64(i) + 0.5),
				x(100 * c.Lead.Low),
				x(100 * c.Lead.Mean),
				x(100 * c.Lead.High),
			},
		)
	}
	return f
}
