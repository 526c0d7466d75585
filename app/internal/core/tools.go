package core

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"bugmap/app/internal/testrun"
)

// Tool is a program that the tests of a project need.
type Tool struct {
	Suite, Program, Purpose string
	// Path is where it is, or "". Install is a command that installs it, if one is known.
	Path, Install string
}

// Tools gives those of the suites around a folder. It runs none of them.
func (c *Core) Tools(ctx context.Context, folder string) (tools []Tool, err error) {
	home, _ := os.UserHomeDir()
	if absolute, _ := filepath.Abs(folder); absolute == home || absolute == filepath.Dir(absolute) {
		return nil, nil // it is no project, and would take long to list
	}
	target, err := testrun.FindTarget(ctx, c.plugins, testrun.Request{Here: folder}, c.Notice)
	if errors.Is(err, ErrNoTests) {
		return nil, nil
	}
	for _, suite := range target.Suites {
		program := suite.Command[0]
		found := findProgram(program, nil)
		if strings.Contains(program, "/") {
			found = findProgram(filepath.Join(target.Root, suite.Folder, program), nil)
		} else if found == "" && program == "python" {
			found = findProgram("python3", nil)
		}
		tools = append(tools, Tool{Suite: suite.Name(), Program: program, Purpose: "running them", Path: found})
		for _, extra := range suite.Extras {
			if !slices.ContainsFunc(tools, func(t Tool) bool { return t.Program == extra.Tool }) {
				tools = append(
					tools,
					Tool{suite.Name(), extra.Tool, extra.Purpose, findProgram(extra.Tool, extra.Places), extra.Install},
				)
			}
		}
	}
	return tools, err
}

// findProgram takes patterns for places in the user's home, besides the PATH.
func findProgram(name string, places []string) string {
	if found, err := exec.LookPath(name); err == nil {
		return found
	}
	home, _ := os.UserHomeDir() // with none, nothing is found there
	for _, place := range places {
		if found, _ := filepath.Glob(filepath.Join(home, place)); len(found) > 0 {
			return found[0]
		}
	}
	return ""
}
