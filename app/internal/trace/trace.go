// Package trace traces a failing test through a function, block by block, and has a writer judge each block, as LDB
// does. It imports diagnose, scan, testrun, writer, report, score and source.
package trace

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"bugmap/app/internal/diagnose"
	"bugmap/app/internal/testrun"
	"bugmap/plugins/sdk"
)

// Version is that of the JSON of a Trace, which docs/formats.md describes.
const Version = 1

// DefaultSteps is the default of Options.Steps, and MostSteps its limit. The slowest debugger takes some seconds for
// a thousand.
const (
	DefaultSteps = 1000
	MostSteps    = 20000
)

// valueLength is the most characters of a value.
const valueLength = 300

// Granularity is how much code one entry of a trace covers.
type Granularity string

// The granularities.
const (
	ByBlock    Granularity = "block"
	ByLine     Granularity = "line"
	ByFunction Granularity = "function"
)

// Options configure a trace.
type Options struct {
	// Granularity is ByBlock by default.
	Granularity Granularity
	// Call is which of the test's calls of the function to follow, from 1. The default is the last.
	Call int
	// Steps is the most lines to step through.
	Steps       int
	TestTimeout time.Duration
}

// Trace is one call of a function by a test.
type Trace struct {
	Version  int    `json:"version"`
	Path     string `json:"path"`
	Hash     string `json:"sha256"`
	Function string `json:"function"`
	// Line and EndLine are the function's.
	Line        int         `json:"line"`
	EndLine     int         `json:"end_line"`
	Test        Test        `json:"test"`
	Granularity Granularity `json:"granularity"`
	// Call is which one it is, from 1, of the test's Calls.
	Call  int `json:"call"`
	Calls int `json:"calls"`
	// Entries are in the order in which they began.
	Entries []Entry `json:"entries"`
	// Exit is how the call ended, if that was seen.
	Exit *Exit `json:"exit,omitempty"`
	// Cut means that the call went on past the last entry.
	Cut bool `json:"cut"`
	// Writer names the model that judged the entries.
	Writer string   `json:"writer,omitempty"`
	Notes  []string `json:"notes"`

	subject Subject
}

// Test is the result of the test in the normal run, without tracing.
type Test struct {
	ID      string      `json:"id"`
	Outcome sdk.Outcome `json:"outcome"`
	// Assertion is the line of test code at which it failed.
	Assertion string `json:"assertion,omitempty"`
	Message   string `json:"message,omitempty"`
	// after names the tests that must run before it, for it to fail.
	after string
}

// TestOf takes what a trace keeps of a failure.
func TestOf(f diagnose.Failure) Test {
	return Test{f.ID, f.Outcome, f.Assertion, f.Message, strings.Join(f.After, ", ")}
}

// Record traces a test on the driver's copy as it is now, which must hold the subject's text.
func Record(ctx context.Context, driver *testrun.Driver, subject Subject, test Test, options Options) (*Trace, error) {
	focus, name := subject.focus(), subject.name()
	focus.Test = test.ID
	focus.Call = max(options.Call, 1)
	focus.MostSteps = cmp.Or(options.Steps, DefaultSteps)
	focus.TestSeconds = options.TestTimeout.Seconds()
	recording, err := driver.Trace(ctx, focus)
	if err == nil && options.Call == 0 && recording.Calls > 1 && test.Outcome != sdk.TimedOut {
		focus.Call = recording.Calls
		recording, err = driver.Trace(ctx, focus)
	}
	switch {
	case err != nil:
		return nil, fmt.Errorf("cannot trace %s: %w", name, err)
	case recording.Calls == 0:
		return nil, fmt.Errorf("%s was not seen to call %s", test.ID, name)
	case recording.Calls < focus.Call:
		return nil, fmt.Errorf("there is no call %d of %s: %s made %d", focus.Call, name, test.ID, recording.Calls)
	}
	t := &Trace{
		Version:     Version,
		Path:        subject.File.Path,
		Hash:        subject.File.Hash,
		Function:    name,
		Line:        focus.First,
		EndLine:     focus.Last,
		Test:        test,
		Granularity: cmp.Or(options.Granularity, ByBlock),
		Call:        focus.Call,
		Calls:       recording.Calls,
		Cut:         recording.Cut,
		Notes:       append([]string{}, recording.Notes...),
		subject:     subject,
	}
	if test.after != "" {
		t.Notes = append(t.Notes, "This is the test run alone, when it passes. It fails only after "+test.after+".")
	}
	t.gather(subject, recording.Steps)
	stepped := slices.DeleteFunc(recording.Steps, func(s sdk.Step) bool { return s.Event != sdk.AtLine })
	if t.Cut && len(stepped) >= focus.MostSteps {
		t.Notes = append(
			t.Notes,
			fmt.Sprintf(
				"The call went on past %d lines, and the rest was not traced. A larger --steps follows it further.",
				focus.MostSteps,
			),
		)
	}
	return t, nil
}
