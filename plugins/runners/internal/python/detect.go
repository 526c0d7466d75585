package python

import (
	"bytes"
	"cmp"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"bugmap/plugins/runners/internal/paths"
	"bugmap/plugins/sdk"
)

// The keys of a suite's options. Lists are joined by newlines.
const (
	optionDetected = "detected" // set if the command is not the user's
	optionPackages = "packages" // the project's folders that have a manifest
	optionIgnored  = "ignored"  // other suites inside this one's folder
	optionStarts   = "starts"   // where unittest's discovery must start to find every test
	optionManager  = "manager"  // whose lock file the suite has
	optionLoose    = "loose"    // set if a test file has a name, such as tests.py, that pytest passes over
)

var (
	manifests     = []string{"pyproject.toml", "setup.py", "setup.cfg"}
	pytestFiles   = []string{"pytest.ini", ".pytest.ini", "pytest.toml", ".pytest.toml"}
	settingsFiles = append([]string{"pyproject.toml", "setup.cfg", "tox.ini"}, pytestFiles...)
	pytestSection = regexp.MustCompile(`(?m)^\[(tool[.:])?pytest[\].]`)
	pythonFiles   = regexp.MustCompile(`(?m)^python_files\s*=\s*(\[[^\]]*\]|.*(\n[ \t]+\S.*)*)`)
	filePattern   = regexp.MustCompile(`[\w*?./-]+\.py`)
	// A project inside one of these is a test's data.
	dataFolders = []string{"test", "tests", "testing", "testdata", "fixtures"}
)

type layout struct {
	machine sdk.Machine
	files   map[string]bool
}

// Detect implements [sdk.Runner].
func (*Runner) Detect(machine sdk.Machine, project sdk.Project) ([]sdk.Suite, error) {
	l := layout{machine, map[string]bool{}}
	for _, file := range project.Files {
		l.files[file] = true
	}
	var packages, folders []string
	for _, file := range project.Files {
		folder, base := path.Dir(file), path.Base(file)
		if slices.Contains(manifests, base) && !isData(folder) && !l.files[path.Join(folder, "__init__.py")] {
			packages = append(packages, folder)
			folders = append(folders, folder)
		} else if (base == "tox.ini" || slices.Contains(pytestFiles, base)) && !isData(path.Dir(folder)) {
			folders = append(folders, folder)
		}
	}
	packages = distinct(append(packages, "."))
	if len(project.Command) > 0 {
		call, ours := parseCommand(project.Command)
		if !ours {
			return nil, nil
		}
		folder := path.Join(cmp.Or(project.Folder, "."), call.folder)
		tests := slices.DeleteFunc(
			slices.Clone(project.Files),
			func(file string) bool { return !isTestFile(file) || !paths.Within(file, folder) },
		)
		return []sdk.Suite{l.suite(call.tool, folder, project.Command, packages, tests)}, nil
	}

	managed := l.djangoFolders(project.Files)
	folders = append(folders, managed...)
	tests := map[string][]string{}
	for _, file := range project.Files {
		if isTestFile(file) {
			folder := path.Dir(file)
			for folder != "." && !slices.Contains(folders, folder) {
				folder = path.Dir(folder)
			}
			// Loose scripts belong to the folder that the user is in, and not to the repository around it.
			if asked := cmp.Or(
				project.Folder,
				".",
			); !slices.Contains(folders, folder) && paths.Within(file, asked) && !isData(asked) &&
				!l.files[path.Join(asked, "__init__.py")] {
				folder = asked
			}
			tests[folder] = append(tests[folder], file)
		}
	}
	for _, folder := range distinct(folders) {
		if settings := l.pytestSettings(
			folder,
		); tests[folder] == nil &&
			(pythonFiles.Match(settings) || bytes.Contains(settings, []byte("--doctest-"))) {
			tests[folder] = nil
		}
	}
	var suites []sdk.Suite
	all := slices.Sorted(maps.Keys(tests))
	for _, folder := range all {
		tool := l.toolFor(folder, tests[folder])
		if tool == "" {
			continue
		}
		command := []string{"python", "-m", tool}
		if slices.Contains(managed, folder) {
			tool = django
			command = []string{"python", "manage.py", "test"}
		}
		suite := l.suite(tool, folder, command, packages, tests[folder])
		nested := slices.DeleteFunc(
			slices.Clone(all),
			func(other string) bool { return other == folder || !paths.Within(other, folder) },
		)
		suite.Options[optionDetected], suite.Options[optionIgnored] = "yes", strings.Join(nested, "\n")
		suites = append(suites, suite)
	}
	return suites, nil
}

// djangoFolders gives those with a manage.py, and with tests that do not need pytest.
func (l layout) djangoFolders(files []string) (folders []string) {
	for _, file := range files {
		folder := path.Dir(file)
		if path.Base(file) != "manage.py" || isData(path.Dir(folder)) ||
			!bytes.Contains(l.read(file), []byte("django")) {
			continue
		}
		tests := slices.DeleteFunc(
			slices.Clone(files),
			func(test string) bool { return !isTestFile(test) || !paths.Within(test, folder) },
		)
		if l.toolFor(folder, tests) == unittest {
			folders = append(folders, folder)
		}
	}
	return folders
}

func (l layout) suite(tool, folder string, command, packages, tests []string) sdk.Suite {
	suite := sdk.Suite{Tool: tool, Folder: folder, Command: command, Options: map[string]string{
		optionPackages: strings.Join(
			packages,
			"\n",
		),
		optionStarts: strings.Join(l.discoveryStarts(folder, tests), "\n"),
	}}
	patterns := []string{
		"test_*.py",
		"*_test.py",
		"test.py",
		"tests.py",
		"conftest.py",
		"tests/**/*.py",
		"test/**/*.py",
	}
	for _, above := range upwards(folder) {
		for _, pattern := range filePattern.FindAll(pythonFiles.Find(l.pytestSettings(above)), -1) {
			if string(pattern) != "*.py" {
				patterns = append(patterns, string(pattern))
			}
		}
		for lock, manager := range map[string]string{"poetry.lock": "poetry", "Pipfile.lock": "pipenv"} {
			if l.files[path.Join(above, lock)] && (manager == "poetry" || suite.Options[optionManager] == "") {
				suite.Options[optionManager] = manager
			}
		}
	}
	for _, pattern := range patterns {
		suite.TestFiles = append(suite.TestFiles, "**/"+pattern)
	}
	for _, file := range tests {
		if isLooselyNamed(file) && bytes.Contains(l.read(file), []byte("TestCase")) {
			suite.TestFiles, suite.Options[optionLoose] = append(suite.TestFiles, paths.Escape(file)), "yes"
		}
	}
	return suite
}

// toolFor gives unittest if that is enough for the tests, and "" if they only have the names of tests.
func (l layout) toolFor(folder string, tests []string) string {
	for _, above := range upwards(folder) {
		if l.pytestSettings(above) != nil || l.files[path.Join(above, "conftest.py")] {
			return pytest
		}
	}
	tool := ""
	for _, file := range tests {
		content := l.read(file)
		has := func(text string) bool { return bytes.Contains(content, []byte(text)) }
		switch {
		case has("import pytest") || has("from pytest") || l.files[path.Join(path.Dir(file), "conftest.py")]:
			return pytest
		case isLooselyNamed(file) && !has("TestCase"):
		case has("\ndef test") || bytes.HasPrefix(content, []byte("def test")) ||
			!strings.HasPrefix(path.Base(file), "test") && has("def test"):
			return pytest
		case has("unittest") || has("TestCase"):
			tool = unittest
		case plainTestClass.Match(content):
			return pytest
		}
	}
	return tool
}

var plainTestClass = regexp.MustCompile(`(?m)^class Test\w*(\((object)?\))?:`)

// read gives nothing for a file that cannot be read: the tool says better what is wrong with it.
func (l layout) read(file string) []byte {
	content, _ := l.machine.Read(file)
	return bytes.TrimPrefix(content, []byte("\ufeff"))
}

// pytestSettings gives the file in a folder that configures pytest, or nil.
func (l layout) pytestSettings(folder string) []byte {
	for _, name := range settingsFiles {
		if file := path.Join(folder, name); l.files[file] {
			if content := l.read(file); slices.Contains(pytestFiles, name) || pytestSection.Match(content) {
				return append(content, '\n')
			}
		}
	}
	return nil
}

// discoveryStarts gives the nearest folder above each test that is no package: unittest descends only into packages.
func (l layout) discoveryStarts(folder string, tests []string) (starts []string) {
	for _, file := range tests {
		start := path.Dir(file)
		for start != folder && l.files[path.Join(start, "__init__.py")] {
			start = path.Dir(start)
		}
		starts = append(starts, start)
	}
	return distinct(starts)
}

func isTestFile(file string) bool {
	base := path.Base(file)
	return strings.HasSuffix(base, "_test.py") || strings.HasPrefix(base, "test") && strings.HasSuffix(base, ".py")
}

// isLooselyNamed reports whether unittest alone would take a test file for one, as it does testing.py.
func isLooselyNamed(file string) bool {
	return !strings.HasPrefix(path.Base(file), "test_") && !strings.HasSuffix(file, "_test.py")
}

func isData(folder string) bool {
	return slices.ContainsFunc(
		strings.Split(folder, "/"),
		func(name string) bool { return slices.Contains(dataFolders, name) },
	)
}

// upwards gives a folder and all above it.
func upwards(folder string) []string {
	folders := []string{folder}
	for ; path.Dir(folder) != folder; folder = path.Dir(folder) {
		folders = append(folders, path.Dir(folder))
	}
	return folders
}

func distinct(names []string) []string { return slices.Compact(slices.Sorted(slices.Values(names))) }
