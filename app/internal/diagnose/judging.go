package diagnose

import (
	"context"
	"slices"
	"time"

	"bugmap/app/internal/engine"
)

// readingCost is what the reader has spent.
type readingCost struct {
	// scoring is its time on the suspects' heat, and outOfTime means that it was cut short there.
	scoring   time.Duration
	outOfTime bool
	// time is its time on edits.
	time  time.Duration
	edits int
	// nats has the surprisal of each text that was read.
	nats map[string]float64
}

// Judge has the reader say how much likelier each edit makes the code, where it has not yet. Past the budget
// it judges none.
func (c *Case) Judge(ctx context.Context, attempts []*Attempt) error {
	const linesBefore, linesAfter, mostBytes = 15, 6, 1500
	var windows []engine.Window
	var pairs [][2]string
	add := func(text string) string {
		if _, known := c.reading.nats[text]; !known && !slices.ContainsFunc(windows, func(w engine.Window) bool { return w.Text == text }) {
			windows = append(windows, engine.Window{Text: text})
		}
		return text
	}
	attempts = slices.DeleteFunc(slices.Clone(attempts), func(a *Attempt) bool {
		needless := a.judged || len(a.edits) > 1 || len(a.edits[0].Replacement) > mostBytes
		a.judged = true
		return needless
	})
	var judged []*Attempt
	for _, a := range attempts {
		f, edit := a.lines[0].file, a.edits[0]
		first, last := min(f.LineAt(edit.Start), f.LineCount()), min(f.LineAt(edit.End), f.LineCount())
		span := f.LinesSpan(max(first-linesBefore, min(a.lines[0].function().header(), first), 1), min(last+linesAfter, f.LineCount()))
		if span.Len() <= min(mostBytes, c.Engine.WindowBytes()/2) {
			pairs = append(pairs, [2]string{add(f.Slice(span)), add(f.Text[span.Start:edit.Start] + edit.Replacement + f.Text[edit.End:span.End])})
			judged = append(judged, a)
		}
	}
	var nats []float64
	finished, err := c.withReader(ctx, c.Left(), func(ctx context.Context, _ func()) (err error) {
		started := time.Now()
		nats, err = c.Engine.Surprisal(ctx, windows)
		c.reading.time, c.reading.edits = c.reading.time+time.Since(started), c.reading.edits+len(judged)
		return err
	})
	if !finished {
		return err
	}
	for i, window := range windows {
		c.reading.nats[window.Text] = nats[i]
	}
	for i, a := range judged {
		// Any shorter text is likelier, so each byte that goes or comes is given the worth of a mean one.
		before, after := pairs[i][0], pairs[i][1]
		a.Gain = new(round(c.reading.nats[before]*float64(len(after))/float64(len(before)) - c.reading.nats[after]))
	}
	return nil
}
