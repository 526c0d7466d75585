package diagnose

import (
	"cmp"
	"context"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"bugmap/plugins/sdk"
)

// Order is how edits are queued.
type Order string

// The orders. The last two are there to be compared with.
const (
	// AutoOrder is ReaderOrder where a test run costs far more than reading an edit. Elsewhere the reader lends only
	// the surprisal that it has already found.
	AutoOrder Order = ""
	NoEdits   Order = "none"
	// Forbidden is NoEdits for want of a sandbox, so nothing that a writer wrote may run either.
	Forbidden Order = "forbidden"
	// ReaderOrder has the reader judge each edit before it is run.
	ReaderOrder Order = "reader"
	// EvidenceOrder goes by the line's evidence and the kind of edit.
	EvidenceOrder Order = "evidence"
	SourceOrder   Order = "source"
)

const (
	// unlistedOdds stands for a line's best edit until its edits are listed.
	unlistedOdds = 0.1
	// Once an edit passes, the search goes on for at most mostRivals edits that are rivalShare as plausible.
	rivalShare = 1.0 / 10
	mostRivals = 100
)

// TryEdits runs edits, always the one that is then the most promising, until none is left that could matter.
func (c *Case) TryEdits(ctx context.Context) (err error) {
	if !c.runsAnyEdits() {
		return nil
	}
	defer func() { err = cmp.Or(err, c.Apply(nil)) }()
	if err := c.tryReverts(ctx); err != nil {
		return err
	}
	// The second search takes what the retries leave of the time that was kept for them.
	for _, reserved := range []func() time.Duration{c.timeForRetries, func() time.Duration { return 0 }} {
		if err := c.search(ctx, reserved); err != nil {
			return err
		}
		if err := c.retryTimeouts(ctx); err != nil {
			return err
		}
		if c.anyPasses() {
			break
		}
	}
	hasMore := c.Left() <= 0 && c.mostPromising() != nil || slices.ContainsFunc(c.attempts, c.needsMoreTime)
	c.outOfTime = hasMore && !c.anyPasses()
	return nil
}

func (c *Case) runsAnyEdits() bool {
	return c.rig != nil && len(c.failing) > 0 && c.Order != NoEdits && c.Order != Forbidden
}

func (c *Case) anyPasses() bool { return slices.ContainsFunc(c.attempts, c.Passes) }

func (c *Case) showSearch() {
	c.ShowProgress("Trying edits", int((c.Budget - c.Left()).Milliseconds()), int(c.Budget.Milliseconds()))
}

// search leaves the reserved part of the budget unspent, unless an edit has passed.
func (c *Case) search(ctx context.Context, reserved func() time.Duration) error {
	toBeat := c.bestPassing()
	shown := time.Now()
	for rivals := 0; rivals < mostRivals; rivals += int(flag(toBeat > 0)) {
		if c.Left() <= 0 || toBeat == 0 && c.Left() <= reserved() || toBeat > 0 && c.Order == SourceOrder {
			break
		}
		c.showSearch()
		a, err := c.next(ctx, toBeat*rivalShare)
		if a == nil || err != nil {
			return err
		}
		// Each result moves the plausibilities, so a batch reaches some way under what is now the last rival.
		if err := c.getReady(ctx, a, toBeat*rivalShare/4); err != nil {
			return err
		}
		if err := c.tryAndCredit(ctx, a); err != nil {
			return err
		}
		if c.Passes(a) {
			toBeat = max(toBeat, a.Plausibility())
		}
		if c.Passes(a) || time.Since(shown) > 2*time.Second {
			c.rank()
			shown = time.Now()
		} else {
			c.weigh()
		}
	}
	return nil
}

// bestPassing gives the plausibility of the best edit that has passed, or 0.
func (c *Case) bestPassing() (best float64) {
	for _, a := range c.attempts {
		if c.Passes(a) {
			best = max(best, a.Plausibility())
		}
	}
	return best
}

func (c *Case) tryAndCredit(ctx context.Context, a *Attempt) error {
	if err := c.try(ctx, a); err != nil {
		return err
	}
	if c.Passes(a) && c.Order != SourceOrder {
		if err := c.announce(ctx, a); err != nil {
			return err
		}
	}
	c.queuePairs(a)
	c.credit(a)
	return nil
}

// announce gives an attempt that passes to Passed, while the reader judges it.
func (c *Case) announce(ctx context.Context, a *Attempt) error {
	var judging errgroup.Group
	judging.Go(func() error { return c.Judge(ctx, []*Attempt{a}) })
	var err error
	if c.Passed != nil {
		err = c.Passed(ctx, a)
	}
	return cmp.Or(judging.Wait(), err)
}

// next takes the best edit off the queues, in a file where the tests are known to see edits. It may be nil.
// Edits that are less plausible than floor stay for a later search, and nothing is read for them.
func (c *Case) next(ctx context.Context, floor float64) (*Attempt, error) {
	for ctx.Err() == nil && c.Left() > 0 {
		s := c.mostPromising()
		if s == nil {
			return nil, nil
		}
		if c.awaitsReading(s) && !s.drafted {
			if s.promise*unlistedOdds < floor {
				return nil, nil
			}
			if err := c.readAround(ctx, s); err != nil {
				return nil, err
			}
			continue
		}
		if !s.listed {
			if err := c.list(ctx, s); err != nil {
				return nil, err
			}
			continue
		}
		a := s.queue[0]
		if !a.judged && c.readsFirst() {
			const batch = 6
			if err := c.Judge(ctx, s.queue[:min(len(s.queue), batch)]); err != nil {
				return nil, err
			}
			c.sortQueue(s)
			continue
		}
		if a.Number == 0 && a.Plausibility() < floor {
			return nil, nil
		}
		if s.queue = s.queue[1:]; a.Number > 0 {
			continue // a revert is queued at each of its lines
		}
		if c.rig == nil {
			return a, nil
		}
		if seen, err := c.runsEdits(ctx, s); err != nil || seen {
			return a, cmp.Or(err, c.measurePace(ctx))
		}
	}
	return nil, ctx.Err()
}

func (c *Case) mostPromising() (best *suspect) {
	most := 0.0
	for _, s := range c.suspects {
		if s.file.canary == ignoresEdits || s.listed && len(s.queue) == 0 {
			continue
		}
		promise := s.promise * unlistedOdds
		if len(s.queue) > 0 {
			promise = s.promise * s.queue[0].weight()
		}
		if c.Order == SourceOrder {
			if best == nil || cmp.Or(cmp.Compare(s.file.Path, best.file.Path), s.line-best.line) < 0 {
				best = s
			}
		} else if promise > most {
			best, most = s, promise
		}
	}
	return best
}

// readsFirst reports whether judging edits saves more time than it takes. It costs some five readings a run.
func (c *Case) readsFirst() bool {
	const readingsPerRun, firstGuess = 5, 150 * time.Millisecond
	perEdit := firstGuess
	if c.reading.edits > 0 {
		perEdit = c.reading.time / time.Duration(c.reading.edits)
	}
	return c.Order == ReaderOrder || c.Order == AutoOrder && c.pace > readingsPerRun*perEdit
}

// measurePace times a failing test on the copy as it was. It follows the first canary, so it includes a build.
func (c *Case) measurePace(ctx context.Context) error {
	if c.pace > 0 {
		return nil
	}
	if t := c.failing[0]; c.batches(t.driver) {
		const launch = 50 * time.Millisecond
		c.pace = launch + time.Duration(min(t.Seconds, c.editedTimeout(c.failing[:1]))*float64(time.Second))
		return nil
	}
	if err := c.Apply(nil); err != nil {
		return err
	}
	started := time.Now()
	err := c.runEdited(ctx, c.failing[:1], sdk.Plan{}, func(*test, sdk.Result) {})
	c.pace = max(time.Since(started), time.Millisecond)
	return err
}

// untried counts the edits that were listed and not run.
func (c *Case) untried() (count int) {
	for _, s := range c.suspects {
		for _, a := range s.queue {
			count += int(flag(a.Number == 0))
		}
	}
	return count
}

// Helpful gives the attempts that passed a failing test, in the order that they were run.
func (c *Case) Helpful() []*Attempt {
	return slices.DeleteFunc(slices.Clone(c.attempts), func(a *Attempt) bool { return a.Fixed == 0 })
}
