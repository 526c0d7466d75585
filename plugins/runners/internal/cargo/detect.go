package cargo

import (
	"bytes"
	"path"
	"regexp"
	"slices"
	"strings"

	"bugmap/plugins/runners/internal/paths"
	"bugmap/plugins/runners/internal/places"
	"bugmap/plugins/sdk"
)

var (
	workspaceTable = regexp.MustCompile(`(?m)^\s*\[workspace[\].]`)
	// testMark matches a test's attribute, or an example in a doc comment.
	testMark = regexp.MustCompile("#\\[[\\w:(]*test\\b|//[/!] ?```")
)

// Detect implements [sdk.Runner]. A user who names a report of JUnit has asked for the runner of any command.
func (*Runner) Detect(machine sdk.Machine, project sdk.Project) ([]sdk.Suite, error) {
	var crates []string
	for _, file := range project.Files {
		if path.Base(file) == "Cargo.toml" {
			crates = append(crates, path.Dir(file))
		}
	}
	if len(project.Command) > 0 {
		if _, isOurs := parseCommand(project.Command); !isOurs || project.Options["junit"] != "" {
			return nil, nil
		}
		suite := newSuite(path.Clean(project.Folder), project.Command, crates)
		suite.Options = project.Options
		return []sdk.Suite{suite}, nil
	}
	workspaces := slices.DeleteFunc(slices.Clone(crates), func(folder string) bool {
		manifest, _ := machine.Read(path.Join(folder, "Cargo.toml")) // cargo says better what is wrong with it
		return !workspaceTable.Match(bytes.TrimPrefix(manifest, []byte("\ufeff")))
	})
	var suites []sdk.Suite
	for _, folder := range crates {
		command := []string{"cargo", "test"}
		isMember := slices.ContainsFunc(workspaces, func(top string) bool { return paths.Within(folder, top) })
		if slices.Contains(workspaces, folder) {
			command = append(command, "--workspace")
			isMember = false
		}
		if !isMember && !isFixture(folder, crates) && hasTests(machine, folder, project.Files) {
			suites = append(suites, newSuite(folder, command, crates))
		}
	}
	return suites, nil
}

// isFixture is true for a crate among the tests or examples of another.
func isFixture(folder string, crates []string) bool {
	return slices.ContainsFunc(crates, func(outer string) bool {
		return slices.ContainsFunc([]string{"tests", "examples", "benches", "fuzz"}, func(name string) bool {
			return paths.Within(folder, path.Join(outer, name))
		})
	})
}

func hasTests(machine sdk.Machine, folder string, files []string) bool {
	return slices.ContainsFunc(files, func(file string) bool {
		if path.Ext(file) != ".rs" || !paths.Within(file, folder) {
			return false
		}
		content, _ := machine.Read(file)
		return testMark.Match(content) || strings.Contains("/"+file, "/tests/")
	})
}

func newSuite(folder string, command, crates []string) sdk.Suite {
	suite := sdk.Suite{Tool: "cargo", Folder: folder, Command: command, Extras: []sdk.Extra{llvmCov}}
	for _, crate := range crates {
		for _, pattern := range []string{"{tests,benches}/**", "src/**/{test,tests}.rs", "src/**/tests/**"} {
			suite.TestFiles = append(suite.TestFiles, path.Join(paths.Escape(crate), pattern))
		}
	}
	return suite
}

// Frames implements [sdk.Runner].
func (*Runner) Frames(trace string) []sdk.Frame { return rustFrames(trace) }

func rustFrames(text string) []sdk.Frame {
	return slices.DeleteFunc(places.Find(text), func(f sdk.Frame) bool { return path.Ext(f.File) != ".rs" })
}
