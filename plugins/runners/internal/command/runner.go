// Package command is the runner for any command that no other runner knows. It learns of single tests from JUnit XML
// and LCOV, and lets cargo and Gradle run offline. It imports only the SDK and the runners' shared packages.
package command

import (
	"encoding/json"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"bugmap/plugins/runners/internal/paths"
	"bugmap/plugins/runners/internal/places"
	"bugmap/plugins/runners/internal/program"
	"bugmap/plugins/sdk"
)

// Runner drives one command of the user's.
type Runner struct {
	machine sdk.Machine
	setup   sdk.Setup
	tool

	// known are the tests that any run has named, and order has their IDs as they first came.
	known map[string]testCase
	order []string
	first firstIDs
	// unselectable are the tests that only the whole command runs.
	unselectable map[string]bool
	// selectionReports is whether a run of chosen tests has ever named any.
	selectionReports bool
	// selectionIsCold is whether the user's command for each test has yet to run.
	selectionIsCold bool
	// usualSeconds is the longest that a run took before any edit. It is zero before the first.
	usualSeconds float64
	edited       bool
}

// tool is how to run the tests and read of them. Only command is always there.
type tool struct {
	command []string
	// junit and lcov are patterns that start at the root.
	junit, lcov string
	// selecting gives a command for up to batch chosen tests.
	selecting func([]testCase) []string
	batch     int
}

var testFiles = []string{
	"**/{test,tests,spec,specs,__tests__,testdata,benches}/**",
	"**/src/{androidTest,testFixtures,integrationTest,commonTest,jvmTest}/**",
	"**/test_*.*",
	"**/*_{test,tests,spec}.*",
	"**/*.{test,spec}.*",
	"**/{test,tests,conftest}.*",
	"**/*{Test,Tests,Spec}.*",
}

// Detect implements [sdk.Runner]. A user who says how to read their command has asked for this runner.
func (*Runner) Detect(_ sdk.Machine, project sdk.Project) ([]sdk.Suite, error) {
	if len(project.Command) == 0 {
		return nil, nil
	}
	options := map[string]string{}
	for _, name := range []string{"junit", "lcov", "each"} {
		if value := project.Options[name]; value != "" {
			options[name] = value
		}
	}
	return []sdk.Suite{{
		Tool: paths.Program(project.Command[0]), Folder: path.Clean(project.Folder), Command: project.Command,
		TestFiles: testFiles, Fallback: len(options) == 0, Options: options,
	}}, nil
}

// Other runners read these languages' traces, and know which frames matter.
var knownElsewhere = strings.Fields(
	".go .py .js .jsx .mjs .cjs .ts .tsx .mts .cts .java .c .cc .cpp .cxx .h .hh .hpp .rs",
)

// Frames implements [sdk.Runner].
func (*Runner) Frames(trace string) []sdk.Frame {
	return slices.DeleteFunc(places.Find(trace), func(f sdk.Frame) bool {
		return slices.Contains(knownElsewhere, path.Ext(f.File))
	})
}

// Prepare implements [sdk.Runner].
func (r *Runner) Prepare(machine sdk.Machine, setup sdk.Setup) (needs sdk.Needs, err error) {
	r.machine = machine
	r.setup = setup
	r.known = map[string]testCase{}
	r.unselectable = map[string]bool{}
	r.first = firstIDs{}
	r.command, err = r.locate(setup.Suite.Command, &needs)
	if err != nil {
		return needs, err
	}
	switch setup.Suite.Tool {
	case "cargo":
		err = r.adoptCargo(&needs)
	case "gradle", "gradlew":
		err = r.adoptGradle(&needs)
	}
	if err == nil {
		err = r.adoptOptions(&needs)
	}
	return needs, err
}

// locate points a command at the copy, and has its program shown.
func (r *Runner) locate(command []string, needs *sdk.Needs) ([]string, error) {
	command = paths.AllInCopy(r.setup, command)
	name := paths.Slashed(command[0])
	if strings.Contains(name, "/") {
		if paths.IsAbsolute(name) && !paths.Within(name, r.setup.Root) {
			needs.Show = append(needs.Show, program.Folders(r.machine, r.setup, name)...)
		}
		return command, nil
	}
	found := r.machine.Find(name)
	if found == "" {
		return nil, fmt.Errorf("the command %s was not found: check its spelling, and that it is on the PATH", name)
	}
	needs.Show = append(needs.Show, program.Folders(r.machine, r.setup, found)...)
	return command, nil
}

func (r *Runner) adoptOptions(needs *sdk.Needs) error {
	options := r.setup.Suite.Options
	for name, pattern := range map[string]*string{"junit": &r.junit, "lcov": &r.lcov} {
		if options[name] == "" {
			continue
		}
		file := r.absolute(paths.InCopy(r.setup, options[name]))
		if !strings.HasPrefix(file, r.setup.Root+"/") {
			return fmt.Errorf("the %s report must be inside the project, and %s is not", name, options[name])
		}
		*pattern = strings.TrimPrefix(file, r.setup.Root+"/")
		if rest, found := strings.CutPrefix(*pattern, r.setup.Suite.Folder+"/"); found {
			*pattern = paths.Escape(r.setup.Suite.Folder) + "/" + rest
		}
		// The copy may lack an ignored folder, and not every tool makes one.
		if folder := path.Dir(
			file,
		); !strings.ContainsAny(path.Dir(options[name]), "*?[{") &&
			path.Dir(options[name]) != "." {
			if err := r.machine.Write(path.Join(folder, ".keep"), nil); err != nil {
				return err
			}
		}
	}
	if options["each"] == "" {
		return nil
	}
	var each []string
	if json.Unmarshal([]byte(options["each"]), &each) != nil || len(each) == 0 {
		return errors.New("the command for each test must be a JSON array of arguments")
	}
	if all := strings.Join(
		each,
		" ",
	); !strings.Contains(all, "{test}") && !strings.Contains(all, "{class}") &&
		!strings.Contains(all, "{name}") {
		return errors.New("the command for each test has none of {test}, {class} and {name}")
	}
	each, err := r.locate(each, needs)
	if err != nil {
		return err
	}
	r.selectionIsCold = true
	r.batch, r.selecting = 1, func(tests []testCase) []string {
		placeholders := strings.NewReplacer("{test}", tests[0].ID, "{class}", tests[0].class, "{name}", tests[0].name)
		args := slices.Clone(each)
		for i, arg := range args {
			args[i] = placeholders.Replace(arg)
		}
		return args
	}
	return nil
}

// List implements [sdk.Runner]. Only a run tells what tests a command has.
func (r *Runner) List(machine sdk.Machine) (tests []sdk.Test, err error) {
	if r.machine = machine; len(r.order) == 0 {
		j := &job{Runner: r, plan: sdk.Plan{TestSeconds: 60}, take: func(sdk.Result) {}}
		if err = j.run(); err == nil && j.summary.Broken != "" {
			err = errors.New("the tests could not be listed:\n" + j.summary.Broken)
		}
	}
	for _, id := range r.order {
		tests = append(tests, r.known[id].Test)
	}
	return tests, err
}

// absolute takes a relative name to start where the command runs.
func (r *Runner) absolute(name string) string {
	if name = paths.Slashed(name); paths.IsAbsolute(name) {
		return path.Clean(name)
	}
	return path.Join(r.setup.Root, r.setup.Suite.Folder, name)
}
