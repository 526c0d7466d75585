package diagnose

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"time"

	"bugmap/app/internal/engine"
	"bugmap/app/internal/locate"
	"bugmap/app/internal/source"
)

// readBytesPerSecond of the budget go to the reader: a sixth of its time on two slow cores. It is a size and not a
// time so that the same case reads the same code on every machine.
const readBytesPerSecond = 600

// read has the reader score the most suspicious functions, as many as the budget allows.
func (c *Case) read(ctx context.Context) error {
	if c.Engine == nil {
		return nil
	}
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
	if taken < len(functions) {
		c.Note("The model read the %d most suspicious of %d functions. A larger --budget reads more.", taken, len(functions))
	}
	done := 0
	for f, lines := range wanted {
		c.ShowProgress("Reading the suspect code", done, len(wanted))
		if err := c.Borrow(ctx, func(yield func()) error { return c.readFile(ctx, f, lines, yield) }); err != nil {
			return err
		}
		done++
	}
	return nil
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

func (c *Case) readFile(ctx context.Context, f *suspectFile, lines map[int]bool, yield func()) (err error) {
	options := c.Scan
	options.Wanted, options.Progress = func(line int) bool { return lines[line] }, func(int64, int64) { yield() }
	if f.inspection, err = locate.Inspect(ctx, c.Engine, source.Location{Path: f.Path, Text: f.Text}, options); err != nil {
		return err
	}
	for _, line := range f.inspection.Scored.Lines {
		if s := f.suspects[line.Line]; s != nil {
			s.read = &line
		}
	}
	return nil
}

// readingCost is what the reader has spent on edits.
type readingCost struct {
	time  time.Duration
	edits int
}

// Judge has the reader say how much likelier each edit makes the code, where it has not yet.
func (c *Case) Judge(ctx context.Context, attempts []*Attempt) error {
	const linesBefore, linesAfter, mostBytes = 15, 6, 1500
	var windows []engine.Window
	var pairs [][2]int
	index := map[string]int{}
	add := func(text string) int {
		if _, known := index[text]; !known {
			index[text], windows = len(windows), append(windows, engine.Window{Text: text})
		}
		return index[text]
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
			pairs = append(pairs, [2]int{add(f.Slice(span)), add(f.Text[span.Start:edit.Start] + edit.Replacement + f.Text[edit.End:span.End])})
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
	for i, a := range judged {
		// Any shorter text is likelier, so each byte that goes or comes is given the worth of a mean one.
		before, after := pairs[i][0], pairs[i][1]
		a.Gain = new(round(nats[before]*float64(len(windows[after].Text))/float64(len(windows[before].Text)) - nats[after]))
	}
	return nil
}
