package diagnose

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"bugmap/app/internal/source"
	"bugmap/app/internal/testrun"
	"bugmap/plugins/sdk"
)

// Failure is what is known of one failing test.
type Failure struct {
	sdk.Result
	// Assertion is the line of test code at which it failed, or "".
	Assertion string
	Driver    *testrun.Driver
	// TestSeconds is enough for it to run again, slowed by coverage or a tracer.
	TestSeconds float64
}

// Failures describes the failing tests, the quickest first.
func (c *Case) Failures() (failures []Failure) {
	for _, t := range c.failing {
		failures = append(failures, c.failureOf(t, t.Result))
	}
	return failures
}

func (c *Case) failureOf(t *test, result sdk.Result) Failure {
	failure := Failure{Result: result, Driver: t.driver, TestSeconds: c.coveredTimeout([]*test{t})}
	if i := slices.IndexFunc(result.Frames, c.isInTests); i >= 0 {
		content, _ := c.content(result.Frames[i].File) // a file that cannot be read has no such line
		if file, line := source.New("", content), result.Frames[i].Line; line >= 1 && line <= file.LineCount() {
			failure.Assertion = strings.TrimSpace(file.Line(line))
		}
	}
	return failure
}

// Examine runs again the first test that a check blames, and shows its failure to look while the copy still has the
// changed files. If they do not build, the failure has no ID, and its message is the tool's.
func (c *Case) Examine(ctx context.Context, contents map[string][]byte, check Check, look func(Failure) error) (err error) {
	if err := c.rig.Edit(contents); err != nil {
		return err
	}
	defer func() { err = cmp.Or(err, c.rig.Edit(nil)) }()
	blamed := slices.Concat(check.Failing, check.Broken)
	i := slices.IndexFunc(c.tests, func(t *test) bool { return slices.Contains(blamed, t.ID) })
	if i < 0 {
		return look(Failure{Result: sdk.Result{Outcome: sdk.Failed, Message: strings.Join(blamed, ", ") + " fails"}})
	}
	t := c.tests[i]
	var failure Failure
	run, err := c.run(ctx, t.driver, sdk.Plan{Tests: []string{t.ID}, TestSeconds: c.coveredTimeout([]*test{t})}, func(result sdk.Result) {
		if result.ID == t.ID {
			failure = c.failureOf(t, result)
		}
	})
	if err != nil {
		return err
	}
	if failure.ID == "" {
		failure.Outcome, failure.Message = sdk.Failed, run.Broken
	}
	return look(failure)
}
