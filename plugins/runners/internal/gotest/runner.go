// Package gotest is the runner for go test. It builds a package's test binary once for each state of the code, and
// runs that binary itself. It imports only the SDK and the runners' shared packages.
package gotest

import (
	"path"
	"strings"

	"bugmap/plugins/sdk"
)

// Runner drives the tests of one module, or of one workspace.
type Runner struct {
	machine sdk.Machine
	setup   sdk.Setup
	asked   invocation
	goTool  string
	// delve is empty if it is not installed.
	delve string
	// linkFlags are the user's, and ours after them.
	linkFlags string
	// guardsLinknames is whether the linker must be told to accept the coverage helper.
	guardsLinknames bool

	packages map[string]*testPackage // by import path
	// selected and everything are import paths, in the order of go list.
	selected, everything []string
	// untested are the import paths of the packages that have no test files.
	untested []string
	// edited is whether any file has ever changed.
	edited bool
	// layouts are by the name that coverage profiles give a file.
	layouts map[string]*layout
	// batch has the edits that were last announced. It may be nil.
	batch *editBatch
}

var testFiles = []string{"**/*_test.go", "**/testdata/**"}

// Detect implements [sdk.Runner].
func (*Runner) Detect(_ sdk.Machine, project sdk.Project) ([]sdk.Suite, error) {
	modules := map[string]bool{}
	for _, file := range project.Files {
		if path.Base(file) == "go.mod" {
			modules[path.Dir(file)] = true
		}
	}
	if len(project.Command) > 0 {
		asked, ours := parseCommand(project.Command)
		if !ours || len(modules) == 0 {
			return nil, nil
		}
		suite := sdk.Suite{
			Tool:      "go test",
			Folder:    path.Clean(project.Folder),
			Command:   project.Command,
			TestFiles: testFiles,
			Extras:    []sdk.Extra{delve},
		}
		if module, found := enclosing(modules, path.Join(suite.Folder, asked.folder)); found {
			suite.Options = map[string]string{"module": module}
		}
		return []sdk.Suite{suite}, nil
	}

	var suites []sdk.Suite
	seen := map[string]bool{}
	for _, file := range project.Files {
		if !strings.HasSuffix(file, "_test.go") || isIgnoredByGo(file) {
			continue
		}
		if module, found := enclosing(modules, path.Dir(file)); found && !seen[module] {
			seen[module] = true
			suites = append(suites, sdk.Suite{
				Tool: "go test", Folder: module, Command: []string{"go", "test", "./..."}, TestFiles: testFiles,
				Options: map[string]string{"module": module}, Extras: []sdk.Extra{delve},
			})
		}
	}
	return suites, nil
}

func enclosing(folders map[string]bool, folder string) (string, bool) {
	for !folders[folder] {
		if folder == path.Dir(folder) {
			return "", false
		}
		folder = path.Dir(folder)
	}
	return folder, true
}

func isIgnoredByGo(file string) bool {
	for name := range strings.SplitSeq(file, "/") {
		if name == "testdata" || name == "vendor" || strings.HasPrefix(name, "_") || strings.HasPrefix(name, ".") {
			return true
		}
	}
	return false
}
