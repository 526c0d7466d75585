package node

import (
	"bytes"
	"encoding/json"
	"maps"
	"path"
	"slices"
	"strings"

	"bugmap/plugins/runners/internal/paths"
	"bugmap/plugins/sdk"
)

// invocationOption is the key of [sdk.Suite.Options] that holds an [invocation].
const invocationOption = "invocation"

// manifest is a package.json.
type manifest struct {
	Scripts         map[string]string `json:"scripts"`
	Dependencies    map[string]string `json:"dependencies"`
	DevDependencies map[string]string `json:"devDependencies"`
	Jest            json.RawMessage   `json:"jest"`
}

// readManifest gives what it can of a broken one: the tool says better what is wrong with it.
func readManifest(machine sdk.Machine, folder string) (m manifest) {
	if content, err := machine.Read(path.Join(folder, "package.json")); err == nil {
		_ = json.Unmarshal(bytes.TrimPrefix(content, []byte("\ufeff")), &m)
	}
	return m
}

func (m manifest) dependsOn(name string) bool {
	return m.Dependencies[name] != "" || m.DevDependencies[name] != ""
}

// Detect implements [sdk.Runner].
func (*Runner) Detect(machine sdk.Machine, project sdk.Project) ([]sdk.Suite, error) {
	packages := map[string][]string{".": nil} // the test files of each, without those of packages inside it
	for _, file := range project.Files {
		if path.Base(file) == "package.json" && !isFixture(file) {
			packages[path.Dir(file)] = nil
		}
	}
	if len(project.Command) > 0 {
		return detectCommand(machine, project, packages), nil
	}
	for _, file := range project.Files {
		if looksLikeTest(file) && !isFixture(file) {
			folder := nearest(packages, path.Dir(file))
			packages[folder] = append(packages[folder], file)
		}
	}

	// The deepest come first, and leave their tests to the package above if they have no way to run them.
	folders := slices.Sorted(maps.Keys(packages))
	folders = append([]string{"."}, slices.DeleteFunc(folders, func(folder string) bool { return folder == "." })...)
	var suites []sdk.Suite
	for _, folder := range slices.Backward(folders) {
		var nested []string
		for _, suite := range suites {
			if paths.Within(suite.Folder, folder) {
				nested = append(nested, suite.Folder)
			}
		}
		tests := packages[folder]
		v, command, scripted := usualInvocation(machine, project.Files, folder, tests)
		switch {
		case v.Tool != "" && (len(tests) > 0 || scripted && len(nested) == 0):
			v.Exclude = nested
			v.Guessed = !scripted
			suites = append(suites, newSuite(v, folder, command))
		case folder != ".":
			above := nearest(packages, path.Dir(folder))
			packages[above] = append(packages[above], tests...)
		}
	}
	slices.Reverse(suites)
	return suites, nil
}

func detectCommand(machine sdk.Machine, project sdk.Project, packages map[string][]string) []sdk.Suite {
	folder := path.Clean(project.Folder)
	v, ok := parseCommand(project.Command, nil)
	if !ok {
		// A script runs in its package's folder.
		folder = nearest(packages, folder)
		v, ok = parseCommand(project.Command, readManifest(machine, folder).Scripts)
	}
	if !ok {
		return nil
	}
	return []sdk.Suite{newSuite(v, folder, project.Command)}
}

// usualInvocation goes by a package's test script, else by its config files and dependencies, else by its tests.
func usualInvocation(
	machine sdk.Machine,
	files []string,
	folder string,
	tests []string,
) (v invocation, command []string, scripted bool) {
	m := readManifest(machine, folder)
	command = []string{packageManager(func(file string) bool { return slices.Contains(files, file) }, folder), "test"}
	if v, ok := parseCommand(command, m.Scripts); ok {
		return v, command, true
	}
	configured := func(tool string) bool {
		prefix := path.Join(folder, tool+".config.")
		return slices.ContainsFunc(files, func(file string) bool { return strings.HasPrefix(file, prefix) })
	}
	switch {
	case configured("vitest"), m.dependsOn("vitest") && !configured("jest") && m.Jest == nil:
		command = []string{"npx", "vitest", "run"}
	case configured("jest"), m.dependsOn("jest"), m.Jest != nil && m.Scripts["test"] == "":
		command = []string{"npx", "jest"}
	case m.dependsOn("mocha"):
		command = []string{"npx", "mocha"}
	case importsNodeTest(machine, tests):
		command = []string{"node", "--test"}
	}
	v, _ = parseCommand(command, nil)
	return v, command, false
}

func importsNodeTest(machine sdk.Machine, tests []string) bool {
	const sample = 20
	return slices.ContainsFunc(tests[:min(len(tests), sample)], func(file string) bool {
		content, _ := machine.Read(file)
		return bytes.Contains(content, []byte(`"node:test"`)) || bytes.Contains(content, []byte(`'node:test'`))
	})
}

// packageManager goes by the nearest lock file.
func packageManager(exists func(file string) bool, folder string) string {
	for ; ; folder = path.Dir(folder) {
		switch {
		case exists(path.Join(folder, "pnpm-lock.yaml")), exists(path.Join(folder, "pnpm-workspace.yaml")):
			return "pnpm"
		case exists(path.Join(folder, "yarn.lock")):
			return "yarn"
		case exists(path.Join(folder, "package-lock.json")), folder == path.Dir(folder):
			return "npm"
		}
	}
}

func nearest(packages map[string][]string, folder string) string {
	for ; folder != path.Dir(folder); folder = path.Dir(folder) {
		if _, found := packages[folder]; found {
			return folder
		}
	}
	return "."
}

var scriptExtensions = []string{"js", "cjs", "mjs", "jsx", "ts", "cts", "mts", "tsx"}

func looksLikeTest(file string) bool {
	extension := path.Ext(file)
	stem := strings.TrimSuffix(path.Base(file), extension)
	named := stem == "test" || strings.HasPrefix(stem, "test-") ||
		slices.ContainsFunc(
			[]string{".test", "-test", "_test", ".spec", ".test-d", ".spec-d"},
			func(ending string) bool { return strings.HasSuffix(stem, ending) },
		)
	return slices.Contains(scriptExtensions, strings.TrimPrefix(extension, ".")) &&
		(named || isUnder(file, "test", "tests", "__tests__"))
}

func isFixture(file string) bool {
	return isUnder(file, "node_modules", "fixtures", "__fixtures__", "testdata")
}

func isUnder(file string, folders ...string) bool {
	return slices.ContainsFunc(folders, func(folder string) bool { return strings.Contains("/"+file, "/"+folder+"/") })
}

func newSuite(v invocation, folder string, command []string) sdk.Suite {
	extension := ".{" + strings.Join(scriptExtensions, ",") + "}"
	var patterns []string
	for _, pattern := range []string{
		"**/{test,test-*,*.test,*-test,*_test,*.spec,*.test-d,*.spec-d}",
		"**/{test,tests,__tests__,__mocks__}/**/*", "**/{jest,vitest}.{config,setup}", "**/.mocharc",
	} {
		patterns = append(patterns, path.Join(paths.Escape(folder), pattern+extension))
	}
	for _, arg := range v.Args {
		// Mocha's other words may be the values of flags, such as a module to require.
		namesTests := v.Tool == nodeTest || v.Tool == mocha && strings.Contains(arg, "*")
		if namesTests && !strings.HasPrefix(arg, "-") && !path.IsAbs(arg) {
			patterns = append(patterns, path.Join(paths.Escape(folder), arg))
		}
	}
	if v.GlobalSetup != "" && !path.IsAbs(v.GlobalSetup) {
		patterns = append(patterns, path.Join(paths.Escape(folder), paths.Escape(v.GlobalSetup)))
	}
	encoded, _ := json.Marshal(v)
	return sdk.Suite{
		Tool:      v.Tool,
		Folder:    folder,
		Command:   command,
		TestFiles: patterns,
		Options:   map[string]string{invocationOption: string(encoded)},
	}
}
