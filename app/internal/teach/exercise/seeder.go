package exercise

import (
	"context"
	"errors"
	"math/rand/v2"
	"regexp"
	"slices"

	"bugmap/app/internal/lab/corpus"
	"bugmap/app/internal/lab/stats"
	"bugmap/app/internal/score/spectrum"
	"bugmap/app/internal/source"
	"bugmap/app/internal/testrun"
	"bugmap/plugins/sdk"
)

// Difficulty is how hard a bug is to locate from the failing tests.
type Difficulty string

// The difficulties.
const (
	Easy   Difficulty = "easy"
	Medium Difficulty = "medium"
	Hard   Difficulty = "hard"
)

// The lowest ranks that are easy, and medium.
const easyRank, mediumRank = 5, 15

// Evidence is what the failing tests say of a faulty line.
type Evidence struct {
	Difficulty Difficulty `json:"difficulty"`
	// Rank is by Ochiai, with ties averaged. InTrace means that a stack trace names the line.
	Rank    float64 `json:"ochiai_rank"`
	InTrace bool    `json:"in_stack_trace"`
}

// Bug is a change within one line, which a test catches.
type Bug struct {
	Path string
	Line int
	// Text is the whole file with the bug, and Function the lines of the one that holds it.
	Text     string
	Function struct{ First, Last int }
	Evidence
	Failing []testrun.Ran
	// Ochiai scores the lines of its file that a failing test ran.
	Ochiai map[int]float64

	file *file
	edit sdk.Edit
}

// site is a line, and the edits of it that have yet to be tried.
type site struct {
	file     *file
	function sdk.Span
	line     int
	edits    []sdk.Edit
}

// Seeder finds one bug after another. It comes back to a line only when it has been to all the others.
type Seeder struct {
	tested *TestedProject
	random *rand.Rand
	queue  []*site
	tried  map[triedLine]bool
}

type triedLine struct {
	path string
	line int
	text string
}

// ErrNoMoreBugs means that the edits have run out, or have long stopped giving bugs that are wanted.
var ErrNoMoreBugs = errors.New("there are no more bugs to plant")

// NewSeeder plants bugs in the lines that isFit accepts.
func NewSeeder(tested *TestedProject, random *rand.Rand, isFit func(file *source.File, line int) bool) *Seeder {
	s := &Seeder{tested: tested, random: random, tried: map[triedLine]bool{}}
	for _, f := range tested.files {
		for _, function := range f.functions {
			sites := map[int]*site{}
			for _, edit := range corpus.Slips(f.plugin, slices.Clone(function.edits)) {
				// A statement that is gone leaves no line to name.
				if edit.Kind == sdk.DropStatement || !f.isWithinARunLine(edit) || isImplausible(f.Text, edit) {
					continue
				}
				line := f.LineAt(edit.Start)
				if sites[line] == nil {
					sites[line] = (&site{file: f, function: function.Span, line: line})
					if isFit(f.File, line) {
						s.queue = append(s.queue, sites[line])
					}
				}
				sites[line].edits = append(sites[line].edits, edit)
			}
		}
	}
	random.Shuffle(len(s.queue), func(i, j int) { s.queue[i], s.queue[j] = s.queue[j], s.queue[i] })
	return s
}

var tokenStyles = []*regexp.Regexp{
	regexp.MustCompile(`^\p{Lu}`),
	regexp.MustCompile(`\p{Ll}`),
	regexp.MustCompile(`\s`),
	regexp.MustCompile(`^["']`),
}

// isImplausible is true of a swap that nobody would make: of a variable for a class, say, or of a key for a sentence.
func isImplausible(text string, edit sdk.Edit) bool {
	return (edit.Kind == sdk.SwapVariable || edit.Kind == sdk.SwapConstant) &&
		slices.ContainsFunc(tokenStyles, func(style *regexp.Regexp) bool {
			return style.MatchString(text[edit.Start:edit.End]) != style.Match(edit.Replacement)
		})
}

// Next gives a new bug of a difficulty, or of any if that is "".
func (s *Seeder) Next(ctx context.Context, difficulty Difficulty) (*Bug, error) {
	const maxMisses = 300
	for range maxMisses {
		if len(s.queue) == 0 {
			break
		}
		at := s.queue[0]
		edit := corpus.DrawSlip(at.edits, s.random)
		at.edits = slices.DeleteFunc(
			at.edits,
			func(e sdk.Edit) bool { return e.Span == edit.Span && slices.Equal(e.Replacement, edit.Replacement) },
		)
		s.queue = s.queue[1:]
		if len(at.edits) > 0 {
			s.queue = append(s.queue, at)
		}
		bug, err := s.try(ctx, at, edit)
		if err != nil || bug != nil && (difficulty == "" || bug.Difficulty == difficulty) {
			return bug, err
		}
	}
	return nil, ErrNoMoreBugs
}

// try gives nil unless the edit builds, fails a test that is handed out, and hangs none.
func (s *Seeder) try(ctx context.Context, at *site, edit sdk.Edit) (*Bug, error) {
	f := at.file
	buggy := source.New(f.Path, edit.Apply([]byte(f.Text)))
	key := triedLine{f.Path, at.line, buggy.Line(at.line)}
	if s.tried[key] {
		return nil, nil
	}
	s.tried[key] = true

	// The others do not reach the line, so they run as they did.
	var reaching, others []testrun.Ran
	for _, test := range s.tested.shown(s.tested.tests) {
		if test.Runs(f.Path, at.line) {
			reaching = append(reaching, test)
		} else {
			others = append(others, test)
		}
	}
	plan := sdk.Plan{
		Coverage:     true,
		TestSeconds:  s.tested.testSeconds,
		TotalSeconds: s.tested.testSeconds + 10*secondsOf(reaching),
	}
	results, err := s.tested.harness.RunWith(ctx, map[string][]byte{f.Path: f.saved(buggy.Text)}, reaching, plan)
	if err != nil || !failsCleanly(results, len(reaching)) {
		return nil, err
	}
	bug := &Bug{Path: f.Path, Line: at.line, Text: buggy.Text, Failing: results.Failures(), file: f, edit: edit}
	bug.Function.First, bug.Function.Last = f.LineAt(at.function.Start), f.LineAt(at.function.End-1)
	s.rateDifficulty(bug, slices.Concat(results.Tests, others))
	return bug, nil
}

// failsCleanly reports whether all the expected tests ended, and some failed.
func failsCleanly(results testrun.Results, expected int) bool {
	return results.Broken == "" && len(results.Tests) >= expected && len(results.Failures()) > 0 &&
		!slices.ContainsFunc(
			results.Tests,
			func(t testrun.Ran) bool { return t.Outcome == sdk.TimedOut || t.Outcome == testrun.Vanished },
		)
}

func secondsOf(tests []testrun.Ran) (seconds float64) {
	for _, test := range tests {
		seconds += test.Seconds
	}
	return seconds
}

func (s *Seeder) rateDifficulty(bug *Bug, tests []testrun.Ran) {
	var ranking stats.Ranking
	bug.Ochiai = map[int]float64{}
	for _, f := range s.tested.files {
		for line, counts := range testrun.Spectra(tests, f.Path) {
			if counts.Failing == 0 {
				continue
			}
			score := spectrum.Ochiai.Score(counts)
			ranking = append(ranking, stats.Ranked{Score: score, Faulty: f == bug.file && line == bug.Line})
			if f == bug.file {
				bug.Ochiai[line] = score
			}
		}
	}
	bug.Rank = ranking.FirstRank()
	bug.InTrace = slices.ContainsFunc(bug.Failing, func(t testrun.Ran) bool {
		return slices.ContainsFunc(
			t.Frames,
			func(frame sdk.Frame) bool { return frame.File == bug.Path && frame.Line == bug.Line },
		)
	})
	switch {
	case bug.InTrace || bug.Rank <= easyRank:
		bug.Difficulty = Easy
	case bug.Rank <= mediumRank:
		bug.Difficulty = Medium
	default:
		bug.Difficulty = Hard
	}
}
