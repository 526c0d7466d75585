package diagnose

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"bugmap/app/internal/engine"
	"bugmap/app/internal/locate"
	"bugmap/app/internal/source"
)

// readBytesPerSecond of the budget go to the reader: a sixth of its time on two slow cores. It is a size and not a
// time so that the same case reads the same code on every machine.
const readBytesPerSecond = 600

// runPassingAndReadAhead reads meanwhile if all of the suspect code fits the budget, as no test then has a say in
// what is read.
func (c *Case) runPassingAndReadAhead(ctx context.Context) error {
	var reading errgroup.Group
	if wanted, taken, all := c.toRead(); c.Engine != nil && taken == all {
		reading.Go(func() (err error) {
			for f, lines := range wanted {
				err = cmp.Or(err, c.inspect(ctx, f, lines))
			}
			return err
		})
	}
	err := c.runPassing(ctx)
	if err == nil && ctx.Err() == nil {
		c.ShowProgress(readingStage, 0, 0)
	}
	return cmp.Or(reading.Wait(), err)
}

const readingStage = "Reading the suspect code"

// read has the reader score the most suspicious functions, as many as the budget allows.
func (c *Case) read(ctx context.Context) error {
	if c.Engine == nil {
		return nil
	}
	wanted, taken, all := c.toRead()
	if taken < all {
		c.Note("The model read the %d most suspicious of %d functions. A larger --budget reads more.", taken, all)
	}
	done := 0
	for f, lines := range wanted {
		c.ShowProgress(readingStage, done, len(wanted))
		if err := c.inspect(ctx, f, lines); err != nil {
			return err
		}
		for _, line := range f.inspection.Scored.Lines {
			if s := f.suspects[line.Line]; s != nil {
				s.read = &line
			}
		}
		done++
	}
	return nil
}

// toRead gives the lines to read, and how many of all the suspect functions they are in.
func (c *Case) toRead() (wanted map[*suspectFile]map[int]bool, taken, all int) {
	blame, members := map[function]float64{}, map[function][]*suspect{}
	for _, s := range c.suspects {
		blame[s.function()], members[s.function()] = max(blame[s.function()], s.blame), append(members[s.function()], s)
	}
	functions := slices.SortedFunc(maps.Keys(blame), func(a, b function) int {
		return cmp.Or(cmp.Compare(blame[b], blame[a]), cmp.Compare(a.file.Path, b.file.Path), a.index-b.index)
	})
	wanted, room, taken := map[*suspectFile]map[int]bool{}, int(max(c.Budget.Seconds(), 20)*readBytesPerSecond), 0
	for ; taken < len(functions) && room > 0; taken++ {
		f := functions[taken]
		if wanted[f.file] == nil {
			wanted[f.file] = map[int]bool{}
		}
		for _, s := range members[f] {
			wanted[f.file][s.line] = true
		}
		room -= f.size(len(members[f]))
	}
	return wanted, taken, len(functions)
}

// size is about how many bytes the reader needs for some lines of a function.
func (f function) size(lines int) int {
	const perLine = 400 // a lone line comes with the rest of its window
	if f.index < 0 {
		return min(lines*perLine, len(f.file.Text))
	}
	span := f.file.outline.Functions[f.index].Span
	return min(lines*perLine, span.End-span.Start)
}

// inspect reads a file's lines once, and touches nothing but its inspection.
func (c *Case) inspect(ctx context.Context, f *suspectFile, lines map[int]bool) error {
	if f.inspection != nil {
		return nil
	}
	return c.Borrow(ctx, func(yield func()) (err error) {
		options := c.Scan
		options.Wanted, options.Progress = func(line int) bool { return lines[line] }, func(int64, int64) { yield() }
		f.inspection, err = locate.Inspect(ctx, c.Engine, source.Location{Path: f.Path, Text: f.Text}, options)
		return err
	})
}

// readingCost is what the reader has spent on edits.
type readingCost struct {
	time  time.Duration
	edits int
	// nats has the surprisal of each text that was read.
	nats map[string]float64
}

// Judge has the reader say how much likelier each edit makes the code, where it has not yet.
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
	if err := c.Borrow(ctx, func(func()) (err error) {
		started := time.Now()
		nats, err = c.Engine.Surprisal(ctx, windows)
		c.reading.time, c.reading.edits = c.reading.time+time.Since(started), c.reading.edits+len(judged)
		return err
	}); err != nil {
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
