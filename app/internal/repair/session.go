// Package repair looks for patches: small edits, reverts and a writer's rewrites, each labelled by what the tests make
// of it.
//
// A [Session] takes a failure through its stages. The search for edits needs of the tests only a [Runner], and feeds
// every result back to the scorer, so one queue serves both locating and repairing. [Propose] checks the best edits.
package repair

import (
	"cmp"
	"context"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"bugmap/app/internal/diagnose"
	"bugmap/app/internal/report"
	"bugmap/app/internal/score"
	"bugmap/app/internal/testrun"
	"bugmap/app/internal/trace"
	"bugmap/app/internal/writer"
)

// Options shape a session.
type Options struct {
	diagnose.Options
	// Order is how edits are queued, or that none are to be run.
	Order Order
	// ReadOnDemand has a function read only when the search comes to it, which leaves the ranking less evidence.
	ReadOnDemand bool
	// Notes are what the caller knows to limit the result.
	Notes []string
	// Ranked, which may be nil, is called whenever the ranking has moved since the first. No test is running then, so
	// it may use the session.
	Ranked func(*diagnose.Ranking)
}

// Session is the work on one failure. It is not safe for concurrent use.
type Session struct {
	options Options
	harness *testrun.Harness // nil if nothing is to run
	started time.Time

	facts    *diagnose.Facts
	deadline *diagnose.Deadline
	scores   *diagnose.Scores
	reader   *diagnose.Reader
	search   *search
	checker  *checker
	notes    diagnose.Notes
	// hasRead and hasSearched mean that those stages have begun, and interrupted that the context ended during one.
	hasRead, hasSearched, interrupted bool
	// isGuess means that finding the suspects took a part of the budget.
	isGuess bool
}

// Begin runs the tests on a harness, which may be nil if there is a trace, and gives a first ranking.
func Begin(ctx context.Context, project testrun.Project, harness *testrun.Harness, options Options) (*Session, error) {
	s := newSession(harness, options)
	var runner diagnose.Runner
	if harness != nil {
		runner = harness
	}
	s.options.MayEdit = s.mayRunEditedCode() && options.Order != NoEdits
	facts, err := diagnose.Collect(ctx, project, runner, s.options.Options)
	if err != nil {
		return nil, err
	}
	s.adopt(facts, nil)
	return s, nil
}

// Guess starts with no failure, from the hottest functions of a scan.
func Guess(ctx context.Context, project testrun.Project, options Options) (*Session, error) {
	s := newSession(nil, options)
	facts, err := diagnose.Guess(ctx, project, s.options.Options)
	if err != nil {
		return nil, err
	}
	s.adopt(facts, nil)
	s.isGuess = true
	return s, nil
}

func newSession(harness *testrun.Harness, options Options) *Session {
	options.Options = options.WithDefaults()
	s := &Session{
		options: options, harness: harness, started: options.Now(), deadline: diagnose.NewDeadline(options.Options),
		notes: slices.Clone(options.Notes),
	}
	if harness != nil {
		for _, err := range harness.Unready {
			s.notes.Add("Not run: %v.", err)
		}
	}
	return s
}

// adopt takes the first facts, and the readings of a stored run or nil.
func (s *Session) adopt(facts *diagnose.Facts, readings []*score.Line) {
	s.facts = facts
	readingTime := s.options.Budget
	if s.runsEdits() {
		readingTime = s.options.Budget * 2 / 5
	}
	s.scores = diagnose.NewScores(facts, s.options.Formula)
	s.reader = diagnose.NewReader(facts, s.options.Options, s.deadline, readingTime, readings)
	s.scores.SetReadings(s.reader.Readings())
	s.prepareSearch()
}

func (s *Session) prepareSearch() {
	var runner Runner
	if s.harness != nil {
		runner = s.harness
	}
	t := newTester(s.facts, runner, s.options, &s.notes)
	s.search = newSearch(t, s.scores, s.reader, s.deadline, s.started, s.announce)
	s.checker = newChecker(t)
}

func (s *Session) mayRunEditedCode() bool { return s.harness != nil && s.harness.MayEdit() }

func (s *Session) runsEdits() bool {
	return s.mayRunEditedCode() && len(s.facts.Failing) > 0 && s.options.Order != NoEdits
}

func (s *Session) announce() {
	if s.options.Ranked != nil && len(s.facts.Suspects) > 0 {
		s.options.Ranked(s.Ranking())
	}
}

// Ranking gives the diagnosis as it stands.
func (s *Session) Ranking() *diagnose.Ranking {
	s.search.weigh()
	readerNotes := s.reader.Notes(s.scores.Latest())
	timeNotes := s.search.timeNotes()
	summary := report.Tests{
		Results: slices.Clone(s.checker.later), Edits: len(s.search.attempts), Untried: s.search.untried(),
		OutOfTime: s.search.outOfTime, Seconds: s.options.Now().Sub(s.started).Round(100 * time.Microsecond).Seconds(),
		Notes: slices.Concat(s.notes, readerNotes, timeNotes),
	}
	if s.reader.IsOutOfTime() {
		summary.Routine = readerNotes
	}
	if len(s.search.attempts) > 0 {
		summary.Routine = append(summary.Routine, timeNotes...)
	}
	if s.harness != nil {
		summary.Sandbox = string(s.harness.Sandbox())
		summary.Isolation = s.harness.Isolation()
	}
	return &diagnose.Ranking{
		Facts: s.facts, Scores: s.scores.Latest(), Options: s.options.Options, Read: s.reader.Files(), Summary: summary,
		IgnoresEdits: s.search.filesThatIgnoreEdits(), Interrupted: s.interrupted,
	}
}

// Refine spends the budget on passing tests, the model and edits, each on what is the most suspicious by then. If ctx
// ends first, the session keeps what it has, and the error is nil. A later call renews the budget, and spends it on
// more edits if none has passed yet.
func (s *Session) Refine(ctx context.Context) error { return s.refine(ctx, nil) }

func (s *Session) refine(ctx context.Context, passed onPass) error {
	if len(s.facts.Suspects) == 0 {
		return nil
	}
	if !s.isGuess {
		s.deadline.Renew()
	}
	if !s.hasRead && !s.hasSearched {
		s.deadline.Spend(s.facts.Spent)
	}
	tryEdits := func(ctx context.Context) error { return s.tryEdits(ctx, passed) }
	for _, stage := range []func(context.Context) error{s.runPassing, s.read, tryEdits} {
		err := stage(ctx)
		isStopped := ctx.Err() != nil
		if isStopped {
			s.interrupted = true
			s.notes.Add("It was stopped early, so the ranking has only the evidence gathered by then.")
		}
		s.announce()
		if isStopped {
			break
		}
		if err != nil {
			return err
		}
	}
	return nil //nolint:nilerr // a stop keeps what was gathered, and is no failure
}

// runPassing has the model read meanwhile.
func (s *Session) runPassing(ctx context.Context) error {
	if s.facts.HasPassing || s.hasRead || s.harness == nil {
		return nil
	}
	before := s.scores.Latest()
	var reading errgroup.Group
	reading.Go(func() error { return s.reader.ReadAhead(ctx, before, s.options.ReadOnDemand) })
	facts, err := diagnose.AddPassing(ctx, s.facts, s.harness, before.Probabilities(), s.options.Options)
	if err == nil {
		s.options.ShowProgress("Reading the suspect code", 0, 0)
	}
	err = cmp.Or(reading.Wait(), err)
	s.facts = facts
	s.scores.SetTests(facts)
	s.prepareSearch()
	return err
}

func (s *Session) read(ctx context.Context) error {
	if s.hasRead {
		return nil
	}
	s.hasRead = true
	err := s.reader.Choose(ctx, s.scores.Latest(), s.options.ReadOnDemand)
	s.scores.SetReadings(s.reader.Readings())
	return err
}

func (s *Session) tryEdits(ctx context.Context, passed onPass) error {
	if !s.runsEdits() || s.hasSearched && s.search.anyPasses() {
		return nil
	}
	s.hasSearched = true
	return s.search.run(ctx, passed)
}

// FirstPassing gives how many edits had run, and how long that had taken, when one first passed. It gives 0 if none
// has.
func (s *Session) FirstPassing() (runs int, after time.Duration) {
	for _, a := range s.search.attempts {
		if s.search.passes(a) {
			return a.number, a.after
		}
	}
	return 0, 0
}

// Trace follows a failing test through a function that it runs.
func (s *Session) Trace(ctx context.Context, request trace.Request) (*trace.Trace, error) {
	if len(s.facts.Failing) == 0 {
		return nil, trace.ErrNoFailure
	}
	if err := s.harness.Edit(nil); err != nil { // the search may be between two edits
		return nil, err
	}
	return trace.Debug(ctx, s.harness, s.Ranking(), request)
}

// Weigh takes a writer's judgements of a trace of this session as evidence, in place of any earlier ones, and gives the
// ranking with them.
func (s *Session) Weigh(traced *trace.Trace) *diagnose.Ranking {
	path, opinions := traced.Judgements()
	if !s.scores.SetOpinions(s.facts.Files[path], opinions) {
		s.notes.Add("The writer judged every block wrong, which tells none apart, so its verdicts add no heat.")
	}
	return s.Ranking()
}

// Consult traces the most suspicious function, and weighs a writer's judgements of it. What stands in the way of that
// becomes a note.
func (s *Session) Consult(ctx context.Context, w writer.Writer, spec string) {
	traced, err := s.Trace(ctx, trace.Request{Progress: s.options.Progress})
	if err == nil {
		_, err = traced.Judge(ctx, w, spec, func(done, total int) {
			s.options.ShowProgress("Asking the writer for verdicts", done, total)
		})
	}
	if err != nil {
		s.notes.Add("There are no verdicts from the writer: %v.", err)
		return
	}
	s.Weigh(traced)
	s.notes.Add("%s judged a run of %s by %s.", traced.Writer, traced.Function, traced.Test.ID)
	for _, note := range traced.Notes {
		s.notes.Add("%s", note)
	}
	s.announce()
}
