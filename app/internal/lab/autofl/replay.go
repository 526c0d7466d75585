package autofl

import (
	"context"
	"errors"
	"io/fs"
	"slices"

	"bugmap/app/internal/testrun"
	"bugmap/plugins/sdk"
)

var errRecorded = errors.New("a recorded bug cannot be run in another way")

// replay is a [diagnose.Runner] that gives recorded results.
type replay struct {
	files     map[string]string
	testFiles []string
	results   []sdk.Result
}

func (r *replay) Suites() []testrun.SuiteInfo {
	return []testrun.SuiteInfo{{Name: "record", TestFiles: r.testFiles}}
}

func (r *replay) Original(file string) ([]byte, error) {
	text, isRecorded := r.files[file]
	if !isRecorded {
		return nil, fs.ErrNotExist
	}
	return []byte(text), nil
}

func (r *replay) Run(_ context.Context, _ string, plan sdk.Plan, watch func(sdk.Result)) (testrun.Run, error) {
	for _, result := range r.results {
		if len(plan.Tests) == 0 || slices.Contains(plan.Tests, result.ID) {
			watch(result)
		}
	}
	return testrun.Run{}, nil
}

func (r *replay) CheckIsolation(context.Context, string, []sdk.Result, float64) (map[string]testrun.Isolation, error) {
	return map[string]testrun.Isolation{}, nil
}

func (r *replay) Edit(map[string][]byte) error { return errRecorded }

func (r *replay) List(context.Context, string) ([]sdk.Test, error) { return nil, errRecorded }

func (r *replay) RunOwnCommand(context.Context, string, float64, []string) (testrun.OwnRun, error) {
	return testrun.OwnRun{}, errRecorded
}

func (r *replay) Withholds(string, string) bool { return false }
