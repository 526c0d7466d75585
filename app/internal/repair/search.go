package repair

import (
	"cmp"
	"context"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"bugmap/app/internal/diagnose"
	"bugmap/app/internal/score"
	"bugmap/plugins/sdk"
)

// Order is how edits are queued.
type Order string

// The orders. The last two are there to be compared with.
const (
	// AutoOrder is ReaderOrder where a test run costs far more than reading an edit. Elsewhere the model lends only
	// the surprisal that it has already found.
	AutoOrder Order = ""
	NoEdits   Order = "none"
	// ReaderOrder has the model judge each edit before it is run.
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

// rewardsOfPassing are left out of a line's priority, or an edit that passes would draw all further ones to its line.
var rewardsOfPassing = []string{"edits.tried", "edits.passes", "edits.likely", "changes.revert_passes"}

// line is the search's state for one suspect.
type line struct {
	// suspect is its index in the facts.
	suspect int
	facts   *diagnose.Facts
	file    *diagnose.File
	number  int
	crash
	isOnlyRunByFailing bool
	// priority is its probability without the rewardsOfPassing.
	priority float64
	// singles has all of the plugin's and the model's edits, run or not, once it is drafted.
	singles []*attempt
	drafted bool
	// queue has the edits yet to run, the likeliest first. It has the singles once it is listed.
	queue  []*attempt
	listed bool
}

func (l *line) isRunBy(test *diagnose.Test) bool { return test.Runs(l.suspect) }

// onPass, which may be nil, is given each edit that passes the nearest tests, at once. The model is judging the edit
// meanwhile, so its gain must not be read.
type onPass func(context.Context, *attempt) error

// search runs edits, always the one that is then the most plausible.
type search struct {
	*tester
	scores   *diagnose.Scores
	reader   *diagnose.Reader
	deadline *diagnose.Deadline
	started  time.Time
	// announce tells of a ranking that has moved.
	announce func()
	passed   onPass

	lines []*line
	// attempts are those that were run, in their order. earlier has, by key, those that a stored run made.
	attempts []*attempt
	earlier  map[string]*attempt
	// untriedEarlier is how many edits that run left, until this one searches.
	untriedEarlier int
	reverts        []*attempt
	// bases has the attempts that pairs were built on.
	bases []*attempt
	// donors are nil until they are first needed.
	donors []donor
	code   map[*diagnose.File]*fileCode
	// vocabulary is made when it is first needed.
	vocabulary func() *vocabulary
	// seesEdits is by path, for the files that have had their canary.
	seesEdits map[string]bool
	judging   judgingCost
	// outOfTime is as in [report.Tests].
	outOfTime bool
	// hasUntriedRivals means that the budget ended while edits were left that are about as plausible as one that passes.
	hasUntriedRivals bool
	// hasOverrun means that the retry of a slow test has gone past the budget.
	hasOverrun bool
}

func newSearch(
	t *tester,
	scores *diagnose.Scores,
	reader *diagnose.Reader,
	deadline *diagnose.Deadline,
	started time.Time,
	announce func(),
) *search {
	s := &search{
		tester: t, scores: scores, reader: reader, deadline: deadline, started: started, announce: announce,
		earlier: map[string]*attempt{}, seesEdits: map[string]bool{}, judging: judgingCost{nats: map[string]float64{}},
		code: map[*diagnose.File]*fileCode{},
	}
	s.vocabulary = sync.OnceValue(func() *vocabulary { return newVocabulary(t.facts, t.failing) })
	for i, suspect := range t.facts.Suspects {
		f := t.facts.FileOf(i)
		s.lines = append(s.lines, &line{
			suspect: i, facts: t.facts, file: f, number: suspect.Line,
			crash: t.crashAt(f, suspect.Line), isOnlyRunByFailing: t.isOnlyRunByFailing(i),
		})
	}
	s.queueReverts()
	return s
}

// weigh hands the results so far to the scorer, and takes the lines' priorities from it.
func (s *search) weigh() {
	s.markRemovable()
	s.markExcess()
	edits := make([]score.EditResults, len(s.lines))
	for _, a := range s.attempts {
		if a.kind == trialExit {
			continue
		}
		for _, l := range a.lines {
			results := &edits[l.suspect]
			if a.built {
				results.Tried++
			}
			if a.moved {
				results.Moved++
			}
			if a.fixed > 0 && !a.addsNothing() && (!a.dropsNewCall || a.kind == revert) {
				evidence := a.asEvidence(l)
				if s.passes(a) && a.kind != revert {
					evidence.Warning = a.warning()
				}
				results.Helpful = append(results.Helpful, evidence)
			}
		}
	}
	s.scores.SetEdits(edits)
	without := rewardsOfPassing
	// A rival on another line would earn the same rewards once it passed, so they must not keep it from being tried.
	if slices.ContainsFunc(s.attempts, s.endsSearch) {
		without = slices.Concat(without, score.HelpfulEditFeatures)
	}
	for i, priority := range s.scores.Latest().Probabilities(without...) {
		s.lines[i].priority = priority
	}
}

// run tries edits until none is left that could matter, or the budget ends.
func (s *search) run(ctx context.Context, passed onPass) (err error) {
	s.passed = passed
	s.untriedEarlier = 0
	defer func() { err = cmp.Or(err, s.runner.Edit(nil)) }()
	s.weigh()
	if err := s.tryReverts(ctx); err != nil {
		return err
	}
	if err := s.queueEarlierPairs(ctx); err != nil {
		return err
	}
	if err := s.queueEarlierConditions(ctx); err != nil {
		return err
	}
	// The second round takes what the retries leave of the time that was kept for them.
	for _, reserved := range []func() time.Duration{s.timeForRetries, func() time.Duration { return 0 }} {
		if err := s.tryQueued(ctx, reserved); err != nil {
			return err
		}
		if err := s.retryTimeouts(ctx); err != nil {
			return err
		}
		if s.anyPasses() {
			break
		}
	}
	hasMore := s.deadline.Left() <= 0 && s.bestLine() != nil || slices.ContainsFunc(s.attempts, s.needsMoreTime)
	s.outOfTime = hasMore && !s.anyPasses()
	floor := s.bestPassing() * rivalShare
	isRival := func(l *line) bool { return len(l.queue) > 0 && l.queue[0].plausibility() >= floor }
	s.hasUntriedRivals = hasMore && s.anyPasses() && slices.ContainsFunc(s.lines, isRival)
	return nil
}

// passes reports whether an attempt passed every test that was run with it.
func (s *search) passes(a *attempt) bool {
	return a.fixed == len(s.failing) && a.broke == 0 && a.kind != trialExit
}

func (s *search) anyPasses() bool { return slices.ContainsFunc(s.attempts, s.passes) }

// helpful gives the attempts that passed a failing test, in the order that they were run.
func (s *search) helpful() []*attempt {
	return slices.DeleteFunc(slices.Clone(s.attempts), func(a *attempt) bool { return a.fixed == 0 })
}

// untried counts the edits that were listed and not run.
func (s *search) untried() int {
	count := s.untriedEarlier
	for _, l := range s.lines {
		for _, a := range l.queue {
			if !a.hasRun() {
				count++
			}
		}
	}
	return count
}

func (s *search) showProgress() {
	s.ShowProgress("Trying edits", int((s.Budget - s.deadline.Left()).Milliseconds()), int(s.Budget.Milliseconds()))
}

// tryQueued leaves the reserved part of the budget unspent, unless an edit has passed.
func (s *search) tryQueued(ctx context.Context, reserved func() time.Duration) error {
	const announceEvery = 2 * time.Second
	toBeat := s.bestPassing()
	announced := s.Now()
	for rivals := 0; rivals < mostRivals; {
		left := s.deadline.Left()
		if left <= 0 || toBeat == 0 && left <= reserved() || toBeat > 0 && s.Order == SourceOrder {
			break
		}
		s.showProgress()
		a, err := s.next(ctx, toBeat*rivalShare)
		if a == nil || err != nil {
			return err
		}
		// Each result moves the plausibilities, so a batch reaches some way under what is now the last rival.
		if err := s.prepareShortcuts(ctx, a, toBeat*rivalShare/4); err != nil {
			return err
		}
		if err := s.try(ctx, a); err != nil {
			return err
		}
		s.weigh()
		if a.fixed > 0 {
			toBeat = s.bestPassing()
		}
		if toBeat > 0 {
			rivals++
		}
		if s.passes(a) || s.Now().Sub(announced) > announceEvery {
			s.announce()
			announced = s.Now()
		}
	}
	return nil
}

// endsSearch reports whether only an attempt's rivals are left to try after it.
func (s *search) endsSearch(a *attempt) bool { return s.passes(a) && !a.isLastResort() }

// bestPassing gives the plausibility of the best edit that ends the search, or 0.
func (s *search) bestPassing() (best float64) {
	for _, a := range s.attempts {
		if s.endsSearch(a) {
			best = max(best, a.plausibility())
		}
	}
	return best
}

// try runs the failing tests on an attempt and, if any passes, the passing tests that run its lines.
func (s *search) try(ctx context.Context, a *attempt) error {
	for {
		o, err := s.runAttempt(ctx, a, sdk.Plan{Screening: &sdk.Screening{Edit: new(a.splice())}})
		if err != nil {
			return err
		}
		isSound, err := s.confirmBroken(ctx, o.broken)
		if err != nil {
			return err
		}
		if isSound {
			a.outcome = o
			break
		}
	}
	s.markHiding(a)
	s.attempts = append(s.attempts, a)
	a.number = len(s.attempts)
	a.after = s.Now().Sub(s.started)
	s.queueConditions(a)
	s.hastenForcing(a)
	s.hastenRemovals(a)
	if s.passes(a) && s.Order != SourceOrder {
		err := s.takePassing(ctx, a)
		s.hastenOtherOperators(a)
		s.hastenSecondEdit(a)
		return err
	}
	s.queuePairs(a)
	return nil
}

// hastenOtherOperators has the other operators tried where one passes, as tests seldom tell > from >=.
func (s *search) hastenOtherOperators(a *attempt) {
	if a.kind != sdk.SwapOperator {
		return
	}
	l := a.lines[0]
	for _, other := range l.queue {
		if other.kind == a.kind && other.edits[0].Span == a.edits[0].Span {
			other.urgency = max(other.urgency, a.weight()/other.weight())
		}
	}
	s.sortQueue(l)
}

// hasten gives some of a line's queued edits at least some urgency.
func (s *search) hasten(l *line, urgency float64, isChosen func(*attempt) bool) {
	for _, queued := range l.queue {
		if isChosen(queued) {
			queued.urgency = max(queued.urgency, urgency)
		}
	}
	s.sortQueue(l)
}

// takePassing hands on an attempt that passes, while the model judges it.
func (s *search) takePassing(ctx context.Context, a *attempt) error {
	var judging errgroup.Group
	judging.Go(func() error { return s.judge(ctx, []*attempt{a}) })
	var err error
	if s.passed != nil {
		err = s.passed(ctx, a)
	}
	return cmp.Or(judging.Wait(), err)
}

// next takes the best edit off the queues, in a file where the tests are known to see edits. It may be nil.
// Edits that are less plausible than floor stay for a later search, and nothing is read for them.
func (s *search) next(ctx context.Context, floor float64) (*attempt, error) {
	for ctx.Err() == nil && s.deadline.Left() > 0 {
		l := s.bestLine()
		if l == nil || s.awaitsReading(l) && l.priority*unlistedOdds < floor {
			return nil, nil
		}
		isReady, err := s.prepareLine(ctx, l)
		if err != nil {
			return nil, err
		}
		if !isReady {
			continue
		}
		a := l.queue[0]
		if !a.hasRun() && a.plausibility() < floor {
			return nil, nil
		}
		l.queue = l.queue[1:]
		if a.hasRun() {
			continue // a revert is queued at each of its lines
		}
		isSeen, err := s.checkSeesEdits(ctx, l)
		if err != nil {
			return nil, err
		}
		if isSeen {
			return a, s.measurePace(ctx)
		}
	}
	return nil, ctx.Err()
}

func (s *search) awaitsReading(l *line) bool { return s.reader.Awaits(l.suspect) && !l.drafted }

// prepareLine takes one step towards knowing a line's best edit: reading, listing or judging. After a step another line
// may be the best, so it reports true only if there was none to take.
func (s *search) prepareLine(ctx context.Context, l *line) (isReady bool, err error) {
	const judgedAtOnce = 6
	switch {
	case s.awaitsReading(l):
		err = s.reader.ReadAround(ctx, s.scores.Latest(), l.suspect)
		s.scores.SetReadings(s.reader.Readings())
		s.weigh()
	case !l.listed:
		err = s.list(ctx, l)
	case !l.queue[0].judged && s.judgesFirst():
		err = s.judge(ctx, l.queue[:min(len(l.queue), judgedAtOnce)])
		s.sortQueue(l)
	default:
		return true, nil
	}
	return false, err
}

// bestLine gives the line whose next edit is the most plausible, or nil if no edit is left.
func (s *search) bestLine() (best *line) {
	most := 0.0
	for _, l := range s.lines {
		if s.ignoresEdits(l.file) || l.listed && len(l.queue) == 0 {
			continue
		}
		plausibility := l.priority * unlistedOdds
		if len(l.queue) > 0 {
			plausibility = l.queue[0].turn() * l.priority
		}
		isBetter := plausibility > most
		if s.Order == SourceOrder {
			isBetter = best == nil || cmp.Or(cmp.Compare(l.file.Path, best.file.Path), l.number-best.number) < 0
		}
		if isBetter {
			best = l
			most = plausibility
		}
	}
	return best
}
