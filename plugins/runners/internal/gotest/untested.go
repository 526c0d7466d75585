package gotest

import (
	"slices"
	"strconv"
	"strings"

	"bugmap/plugins/sdk"
)

// go test also builds the packages that have no tests, and fails if one does not build. So does a run of everything.

// buildUntested compiles some such packages, and gives a result for each.
func (r *Runner) buildUntested(importPaths []string) (results []sdk.Result, err error) {
	if len(importPaths) == 0 {
		return nil, nil
	}
	problem := `{{if .Error}}{{printf "%q" .Error.Err}}{{else}}{{with .DepsErrors}}{{printf "%q" (index . 0).Err}}{{end}}{{end}}`
	rows, err := r.goList(nil, []string{"{{.ImportPath}}", problem}, append([]string{"-export"}, importPaths...)...)
	if err != nil {
		return nil, err
	}
	for _, row := range rows {
		result := sdk.Result{Test: sdk.Test{ID: row[0]}, Outcome: sdk.Passed}
		if row[1] != "" {
			output, err := strconv.Unquote(row[1])
			if err != nil {
				return nil, err
			}
			result = r.buildFailure(row[0], strings.TrimSpace(output))
		}
		results = append(results, result)
	}
	return results, nil
}

// runUntested reports those that the plan names or, in a run of everything, those that do not build.
func (j *job) runUntested() error {
	isWhole := j.plan.Everything && len(j.plan.Tests) == 0
	var importPaths []string
	for _, importPath := range j.untested {
		if isWhole || slices.Contains(j.plan.Tests, importPath) {
			importPaths = append(importPaths, importPath)
		}
	}
	results, err := j.buildUntested(importPaths)
	for _, result := range results {
		if !isWhole || isFailing(result) {
			j.report(result)
		}
	}
	return err
}
