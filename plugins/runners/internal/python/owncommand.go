package python

import (
	"regexp"
	"slices"
	"strings"

	"bugmap/plugins/runners/internal/paths"
	"bugmap/plugins/sdk"
)

// asScript starts pytest as its own script does, which does not put the current folder on the import path.
const asScript = `import sys; sys.path[:] = filter(None, sys.path); sys.argv[0] = "pytest"; import pytest; sys.exit(pytest.main())`

// ownCommand may be nil. The server's command has the interpreter and its flags.
func ownCommand(setup sdk.Setup, call invocation, s server) *sdk.OwnCommand {
	guessed := setup.Suite.Options[optionDetected] != ""
	if guessed && call.tool == unittest {
		return nil // alone it may find none of the tests, and then it passes
	}
	start := []string{"-c", asScript}
	if call.script != "" {
		start = []string{s.settings.Script}
	} else if call.asModule || call.tool == django {
		start = []string{"-m", s.settings.Tool}
	}
	own := &sdk.OwnCommand{
		Command: sdk.Command{Args: slices.Concat(s.python, start, paths.AllInCopy(setup, call.args))},
		Shown:   setup.Suite.Command,
		// Only the runner leads an editable install to a copy that is in another place.
		Approximate: guessed || setup.Root != setup.Original,
	}
	if call.tool == django {
		own.Args = append(own.Args, "--noinput")
	} else if guessed {
		own.Shown = []string{"python", "-m", call.tool}
	}
	return own
}

var (
	// A missing module whose name has a dot lies in a package that was found, so the import is at fault.
	notOnPath = regexp.MustCompile(
		`^ModuleNotFoundError: No module named '[^.']+'|^ImportError: attempted relative import`,
	)
	unconfigured = regexp.MustCompile(`^[\w.]*(ImproperlyConfigured|AppRegistryNotReady): `)
)

// misrun tells of a failure that a guessed command may well have caused, or gives "". IsLoading says that the result
// is of a file of tests, and not of a test.
func (r *Runner) misrun(result sdk.Result, isLoading bool) string {
	if r.guess == "" || result.Outcome != sdk.Failed {
		return ""
	}
	cannotImport := isLoading && (notOnPath.MatchString(result.Message) || isOnlyInLibraries(result.Frames))
	if !cannotImport && !unconfigured.MatchString(result.Message) {
		return ""
	}
	return "bugmap guessed `" + r.guess + "`, which cannot load it; give the project's test command after --, even " +
		"if it is that one"
}

// isOnlyInLibraries reports whether a stack goes from a test file into installed packages, and nowhere else.
func isOnlyInLibraries(frames []sdk.Frame) bool {
	outsideTests := slices.DeleteFunc(
		slices.Clone(frames),
		func(frame sdk.Frame) bool { return isTestFile(paths.Slashed(frame.File)) },
	)
	return len(outsideTests) > 0 && !slices.ContainsFunc(outsideTests, func(frame sdk.Frame) bool {
		return !strings.Contains(paths.Slashed(frame.File), "-packages/")
	})
}
