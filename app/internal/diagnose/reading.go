package diagnose

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"bugmap/app/internal/locate"
	"bugmap/app/internal/source"
)

// These are sizes and not times, so that the same case reads the same code on every machine that is quick enough.
const (
	// readBytesPerSecond of the budget go to the reader: a sixth of its time on two slow cores.
	readBytesPerSecond = 600
	// portionBytes is how much is read at a time on demand. Each reading also costs a parse of the whole file.
	portionBytes = 4000
)

const readingStage = "Reading the suspect code"

// passage is the suspects of one function.
type passage []*suspect

func (p passage) file() *suspectFile { return p[0].file }

func (p passage) blame() (most float64) {
	for _, s := range p {
		most = max(most, s.blame)
	}
	return most
}

// passages gives every function that has suspects, the most suspicious first.
func (c *Case) passages() []passage {
	members := map[function]passage{}
	for _, s := range c.suspects {
		members[s.function()] = append(members[s.function()], s)
	}
	return slices.SortedFunc(maps.Values(members), func(a, b passage) int {
		return cmp.Or(cmp.Compare(b.blame(), a.blame()), cmp.Compare(a.file().Path, b.file().Path), a[0].function().index-b[0].function().index)
	})
}

// fill gives the first passages, up to the one that takes the last of some bytes.
func fill(passages []passage, bytes int) []passage {
	taken := 0
	for ; taken < len(passages) && bytes > 0; taken++ {
		bytes -= passages[taken][0].function().size(len(passages[taken]))
	}
	return passages[:taken]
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

func (c *Case) readingBudget() int { return int(max(c.Budget.Seconds(), 20) * readBytesPerSecond) }

// runPassingAndReadAhead reads meanwhile: the first portion if the rest is on demand, and else only if all of the
// suspect code fits the budget, as no test then has a say in what is read.
func (c *Case) runPassingAndReadAhead(ctx context.Context) error {
	ahead := c.passages()
	if c.ReadOnDemand {
		ahead = fill(ahead, portionBytes)
	} else if len(fill(ahead, c.readingBudget())) < len(ahead) {
		ahead = nil
	}
	var reading errgroup.Group
	if c.Engine != nil {
		reading.Go(func() error { return c.inspect(ctx, ahead, func(int, int) {}) })
	}
	err := c.runPassing(ctx)
	if err == nil && ctx.Err() == nil {
		c.ShowProgress(readingStage, 0, 0)
	}
	return cmp.Or(reading.Wait(), err)
}

// read chooses the most suspicious functions, as many as the budget allows, and has the reader score them now or on demand.
func (c *Case) read(ctx context.Context) (err error) {
	if c.Engine == nil {
		return nil
	}
	all := c.passages()
	chosen := fill(all, c.readingBudget())
	if len(chosen) < len(all) {
		c.Note("The model read only among the %d most suspicious of %d functions. A larger --budget reads more.", len(chosen), len(all))
	}
	for _, s := range slices.Concat(chosen...) {
		s.toRead = true
	}
	if !c.ReadOnDemand {
		err = c.inspect(ctx, chosen, func(done, total int) { c.ShowProgress(readingStage, done, total) })
	}
	for _, f := range c.files {
		f.takeReading()
	}
	return err
}

func (c *Case) awaitsReading(s *suspect) bool {
	return s.toRead && !s.file.asked[s.line] && !c.reading.outOfTime
}

// readAround reads a suspect's function, with those of its file that the search is likely to want next.
func (c *Case) readAround(ctx context.Context, s *suspect) error {
	const leastShare = 0.2
	var own, others []passage
	for _, p := range c.passages() {
		if p[0].function() == s.function() {
			own = []passage{p}
		} else if p.file() == s.file && c.awaitsReading(p[0]) && p.blame() >= leastShare*s.blame {
			others = append(others, p)
		}
	}
	err := c.inspect(ctx, fill(append(own, others...), portionBytes), func(int, int) {})
	s.file.takeReading()
	c.weigh()
	return err
}

// inspect has the reader score passages, the first ones first, until its time is up. A reading that is cut short is
// lost, so the portions start small. They grow because each one parses its files again.
func (c *Case) inspect(ctx context.Context, passages []passage, progress func(done, total int)) error {
	done := 0
	for bytes := portionBytes; done < len(passages) && !c.reading.outOfTime; bytes *= 3 {
		progress(done, len(passages))
		portion := fill(passages[done:], bytes)
		if err := c.inspectPortion(ctx, portion); err != nil {
			return err
		}
		done += len(portion)
	}
	return nil
}

// inspectPortion adds to what the reader has of the passages' files. Of a file, it sets only what is the reader's.
func (c *Case) inspectPortion(ctx context.Context, passages []passage) error {
	var files []*suspectFile
	for _, s := range slices.Concat(passages...) {
		if !s.file.asked[s.line] && !slices.Contains(files, s.file) {
			files = append(files, s.file)
		}
		s.file.asked[s.line] = true
	}
	for _, f := range files {
		finished, err := c.withReader(ctx, c.readingTime()-c.reading.scoring, func(ctx context.Context, yield func()) error {
			defer func(started time.Time) { c.reading.scoring += time.Since(started) }(time.Now())
			return c.inspectFile(ctx, f, yield)
		})
		if !finished {
			c.reading.outOfTime = err == nil
			return err
		}
	}
	return nil
}

func (c *Case) inspectFile(ctx context.Context, f *suspectFile, yield func()) error {
	options := c.Scan
	options.Wanted = func(line int) bool { return line < len(f.asked) && f.asked[line] }
	options.Progress = func(int64, int64) { yield() }
	inspection, err := locate.Inspect(ctx, c.Engine, source.Location{Path: f.Path, Text: f.Text}, options)
	if err != nil {
		return err
	}
	f.inspection = inspection
	f.readTokens += inspection.Scored.Tokens - inspection.CachedTokens
	return nil
}

// readingTime is the most that scoring may take. It leaves time for edits, if any are to be run.
func (c *Case) readingTime() time.Duration {
	if !c.runsAnyEdits() {
		return c.Budget
	}
	return c.Budget * 2 / 5
}

// withReader gives work a turn at the engine, and ends it after a time or with the budget. Running out of time is no error.
func (c *Case) withReader(ctx context.Context, most time.Duration, work func(ctx context.Context, yield func()) error) (finished bool, err error) {
	if most <= 0 || c.Left() <= 0 {
		return false, ctx.Err()
	}
	inBudget, cancel := context.WithDeadline(ctx, c.deadline)
	defer cancel()
	outOfTime := false
	err = c.Borrow(inBudget, func(yield func()) error {
		turn, cancel := context.WithTimeout(inBudget, most)
		defer cancel()
		err := work(turn, yield)
		outOfTime = turn.Err() != nil
		return err
	})
	if err != nil && (outOfTime || inBudget.Err() != nil) {
		return false, ctx.Err()
	}
	return err == nil, err
}

func (c *Case) readingNotes() []string {
	if !c.reading.outOfTime {
		return nil
	}
	all := c.passages()
	read := slices.DeleteFunc(slices.Clone(all), func(p passage) bool {
		return !slices.ContainsFunc(p, func(s *suspect) bool { return s.read != nil })
	})
	return []string{fmt.Sprintf("Time ran out for the model, which read %d of the %d suspect functions. A larger --budget reads more.", len(read), len(all))}
}

// takeReading gives the suspects of a file, which may be nil, their scores.
func (f *suspectFile) takeReading() {
	if f == nil || f.inspection == nil {
		return
	}
	for _, line := range f.inspection.Scored.Lines {
		if s := f.suspects[line.Line]; s != nil {
			s.read = &line
		}
	}
}
