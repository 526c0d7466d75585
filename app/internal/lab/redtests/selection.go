package redtests

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"bugmap/app/internal/core"
	"bugmap/plugins/sdk"
)

var goTest = regexp.MustCompile(`(?m)^func ((?:Test|Example)\w*)\(`)

// goCommand selects the Go tests in some files, or is nil if they have none. The runner splits a table into its cases only
// when a command selects it, as a user's would, and not when it is asked for by its ID.
func goCommand(clone string, files []string) ([]string, error) {
	var names, folders []string
	for _, file := range files {
		if !strings.HasSuffix(file, "_test.go") {
			continue
		}
		text, err := os.ReadFile(filepath.Join(clone, file))
		if errors.Is(err, fs.ErrNotExist) {
			continue // the fix deletes it
		} else if err != nil {
			return nil, err
		}
		for _, found := range goTest.FindAllSubmatch(text, -1) {
			names = append(names, string(found[1]))
		}
		folders = append(folders, "./"+path.Dir(file))
	}
	if len(names) == 0 {
		return nil, nil
	}
	slices.Sort(folders)
	return append(
		[]string{"go", "test", "-run", "^(" + strings.Join(names, "|") + ")$"},
		slices.Compact(folders)...), nil
}

// failsWithFix takes what passingWithFix gives. It holds for the cases of a table that fails, too.
func failsWithFix(id string, passing map[string]bool) bool {
	for ; id != "." && id != "/"; id = path.Dir(id) {
		if passes, hasRun := passing[id]; hasRun {
			return !passes
		}
	}
	return false
}

// passingWithFix runs the tests in some files, as a user would who was at work on them, and says by ID which pass. It
// runs all the tests if those files have none, as when they are data.
func passingWithFix(
	ctx context.Context,
	harness *core.Harness,
	files []string,
	timeout time.Duration,
) (map[string]bool, error) {
	ofSuite := map[string][]string{}
	for _, suite := range harness.Suites() {
		listed, err := harness.List(ctx, suite.Name)
		if err != nil {
			return nil, err
		}
		for _, test := range listed {
			if slices.Contains(files, test.File) {
				ofSuite[suite.Name] = append(ofSuite[suite.Name], test.ID)
			}
		}
	}
	passing := map[string]bool{}
	anyPasses := false
	for _, suite := range harness.Suites() {
		if len(ofSuite) > 0 && len(ofSuite[suite.Name]) == 0 {
			continue
		}
		plan := sdk.Plan{Tests: ofSuite[suite.Name], TestSeconds: timeout.Seconds()}
		run, err := harness.Run(ctx, suite.Name, plan, nil)
		if err != nil {
			return nil, err
		}
		if run.Broken != "" {
			return nil, fmt.Errorf("it does not build or load with the fix: %s", run.Broken)
		}
		for _, result := range run.Results {
			passing[result.ID] = result.Outcome == sdk.Passed
			anyPasses = anyPasses || passing[result.ID]
		}
	}
	if !anyPasses {
		return nil, errors.New("no test passes with the fix")
	}
	return passing, nil
}
