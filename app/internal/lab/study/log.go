// Package study asks whether knowing where a bug is helps a writer to repair it. It compares filling in the suspect
// lines with filling in random ones, and with rewriting the function. It imports tested, corpus, stats, repair and the
// packages below repair.
package study

import (
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/dustin/go-humanize/english"

	"bugmap/app/internal/store/ledger"
)

// Version is that of a log and of the JSON of a Report, which docs/formats.md describes.
const Version = 1

// MostAttempts is the limit of Design.Attempts and of Design.Candidates. The paper made 16.
const MostAttempts = 1000

// Design is what all the entries of one log have in common.
type Design struct {
	Seed uint64 `json:"seed"`
	// Attempts is how many each arm gets at each task.
	Attempts int `json:"attempts"`
	// Public means that the localizer sees only the example tests. All the tests judge an attempt either way.
	Public    bool   `json:"public"`
	Localizer string `json:"localizer"`
	// Reader names the model and the probe, if the localizer needs them.
	Reader string `json:"reader,omitempty"`
	// Widen is how many lines of code are added on each side of the suspect span.
	Widen int `json:"widen"`
	// Candidates, unless 0, is how often a writer may try a description, for a failing program of its own to repair.
	Candidates int `json:"candidates"`
}

// Key names one writer's work on one record of a set.
type Key struct {
	Writer string `json:"writer"`
	ID     string `json:"id"`
}

// Task is a failing program, and where each arm writes.
type Task struct {
	Key
	Family string `json:"family"`
	// Hash is of the set's record.
	Hash string `json:"sha256"`
	// LeftOut is why the task does not count, and Detail any error. Such a task has none of the rest.
	LeftOut Stage  `json:"left_out,omitempty"`
	Detail  string `json:"detail,omitempty"`
	// The lines are of the program as it is laid out for its tests.
	Function Lines `json:"function,omitzero"`
	Suspect  Lines `json:"suspect,omitzero"`
	Placebo  Lines `json:"placebo,omitzero"`
}

// Stage is a reason for which a task is left out.
type Stage string

// The stages.
const (
	CannotRun     Stage = "its tests cannot be run"
	NoCandidate   Stage = "the writer made no failing program"
	NoFailingTest Stage = "no test fails"
	NoPublicTest  Stage = "no public test fails"
	NoCoverage    Stage = "no failing test was seen to run a function's body"
	TooWide       Stage = "the span is over 60% of the function"
	NoPlacebo     Stage = "there is no room for a placebo"
)

var stages = []Stage{CannotRun, NoCandidate, NoFailingTest, NoPublicTest, NoCoverage, TooWide, NoPlacebo}

// Arm is a way to ask for a repair.
type Arm string

// The arms. Candidate is not one: it marks the attempts at a description.
const (
	Blind     Arm = "blind"
	Localized Arm = "localized"
	Placebo   Arm = "placebo"
	Candidate Arm = "candidate"
)

var arms = []Arm{Blind, Localized, Placebo}

// Attempt is one reply, and what became of it.
type Attempt struct {
	Key
	Arm Arm `json:"arm"`
	// Number counts from 0, in its arm.
	Number  int     `json:"number"`
	Outcome Outcome `json:"outcome"`
	Tokens  int     `json:"tokens"`
	// Program is a hash of the result, apart from comments and blank lines, if it parsed.
	Program string `json:"program,omitempty"`
	Code    string `json:"code"`
}

// Outcome is what became of an attempt.
type Outcome string

// The outcomes.
const (
	Passed   Outcome = "passed"
	Failed   Outcome = "failed"
	NoOp     Outcome = "no-op"
	Unparsed Outcome = "unparsed"
	CutOff   Outcome = "cut off"
)

// entry is a line of a log, and has one of its parts. The first line has the design.
type entry struct {
	Version int      `json:"version"`
	Design  *Design  `json:"study,omitempty"`
	Task    *Task    `json:"task,omitempty"`
	Attempt *Attempt `json:"attempt,omitempty"`
}

// Log is all that a study has done so far.
type Log struct {
	file     *ledger.Ledger[entry]
	design   *Design
	tasks    map[Key]Task
	attempts map[Key]map[Arm][]Attempt
}

// ReadLog opens a log that exists.
func ReadLog(path string) (*Log, error) {
	if _, err := os.Stat(path); err != nil {
		return nil, err
	}
	l, err := openLog(path)
	if err == nil && l.design == nil {
		return nil, fmt.Errorf("%s holds no study", path)
	}
	return l, err
}

// StartLog opens a log to add to, which is new or has the same design.
func StartLog(path string, design Design) (*Log, error) {
	l, err := openLog(path)
	switch {
	case err != nil:
		return nil, err
	case l.design == nil:
		return l, l.add(entry{Design: &design})
	case *l.design != design:
		return nil, fmt.Errorf(
			"%s belongs to another study, with %s. This one has %s: name another log",
			path,
			l.design,
			design,
		)
	}
	return l, nil
}

func openLog(path string) (l *Log, err error) {
	l = &Log{tasks: map[Key]Task{}, attempts: map[Key]map[Arm][]Attempt{}}
	l.file, err = ledger.Open(path, l.take)
	return l, err
}

func (l *Log) add(e entry) error {
	e.Version = Version
	if err := l.file.Add(e); err != nil {
		return err
	}
	return l.take(e)
}

func (l *Log) take(e entry) error {
	switch {
	case e.Version > Version:
		return fmt.Errorf("its version is %d, and this bugmap reads up to %d", e.Version, Version)
	case e.Design != nil && l.design == nil && e.Design.Attempts > 0:
		l.design = e.Design
	case l.design == nil || e.Task == nil && e.Attempt == nil:
		return errors.New("it is not of the log of one study")
	case e.Task != nil:
		if _, known := l.tasks[e.Task.Key]; known {
			return fmt.Errorf("the task %s is there twice", e.Task.ID)
		}
		l.tasks[e.Task.Key] = *e.Task
	default:
		a := *e.Attempt
		if l.attempts[a.Key] == nil {
			l.attempts[a.Key] = map[Arm][]Attempt{}
		}
		if next := len(l.attempts[a.Key][a.Arm]); a.Number != next {
			return fmt.Errorf("the %s attempt %d at %s is out of order: expected %d", a.Arm, a.Number, a.ID, next)
		}
		l.attempts[a.Key][a.Arm] = append(l.attempts[a.Key][a.Arm], a)
	}
	return nil
}

// isDone reports whether a task is left out, or has all its attempts.
func (l *Log) isDone(task Task) bool {
	return task.LeftOut != "" ||
		!slices.ContainsFunc(arms, func(arm Arm) bool { return len(l.attempts[task.Key][arm]) < l.design.Attempts })
}

func (d Design) String() string {
	text := fmt.Sprintf("%s an arm, the localizer %s", english.Plural(d.Attempts, "attempt", ""), d.Localizer)
	if d.Reader != "" {
		text += " (" + d.Reader + ")"
	}
	text += map[bool]string{true: " on public tests", false: " on strong tests"}[d.Public]
	if d.Widen > 0 {
		text += ", spans widened by " + english.Plural(d.Widen, "line", "")
	}
	if d.Candidates > 0 {
		text += fmt.Sprintf(", the first failing one of up to %d programs by the writer", d.Candidates)
	}
	return fmt.Sprintf("%s, and the seed %d", text, d.Seed)
}
