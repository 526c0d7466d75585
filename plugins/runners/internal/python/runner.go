// Package python is the runner for pytest, unittest and Django. It keeps a server from bugmap_runner alive in the project's
// own Python, which forks for each run. It imports only the SDK and the runners' shared packages.
package python

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"bugmap/plugins/runners/internal/paths"
	"bugmap/plugins/runners/internal/program"
	"bugmap/plugins/runners/internal/runs"
	"bugmap/plugins/sdk"
)

// Runner implements [sdk.Runner], [sdk.Tracer] and [sdk.Comparer].
type Runner struct {
	server server
	notes  runs.Notes
	// guess is the command, if the user gave none.
	guess string
	// loadSeconds is how long the loading last took, by the tests that were asked for.
	loadSeconds map[string]float64
	edited      bool
	learnt      bool
}

// passedOn are the user's variables that decide what Python imports and how the tests are configured.
var passedOn = []string{
	"PYTHONPATH", "PYTHONHOME", "PYTHONWARNINGS", "PYTHONUTF8", "PYTHONNOUSERSITE", "PYTHONDEVMODE",
	"PYTEST_ADDOPTS", "PYTEST_PLUGINS", "PYTEST_DISABLE_PLUGIN_AUTOLOAD", "DJANGO_SETTINGS_MODULE", "LD_LIBRARY_PATH",
}

// Prepare implements [sdk.Runner].
func (r *Runner) Prepare(machine sdk.Machine, setup sdk.Setup) (sdk.Needs, error) {
	call, ours := parseCommand(setup.Suite.Command)
	if !ours {
		return sdk.Needs{}, fmt.Errorf("%q runs neither pytest, unittest nor Django", setup.Suite.Command)
	}
	*r = Runner{loadSeconds: map[string]float64{}}
	python := r.choose(finder{machine, setup, call})
	if python == nil || slices.Compare(python.Version[:], []int{3, 8}) < 0 {
		return sdk.Needs{
			Missing: []sdk.Missing{
				{
					Tool:    "Python 3.8 or later",
					Install: program.Installer(setup.System, "python3", "python", "Python.Python.3.13"),
				},
			},
		}, nil
	}
	if options := setup.Suite.Options; call.tool == unittest && python.HasPytest && options[optionDetected] != "" &&
		options[optionLoose] == "" {
		call.tool = pytest
		r.notes.Add("pytest is installed, so it ran the unittest tests")
	}
	if !python.has(call.tool) {
		install := quoted(python.Executable) + " -m pip install " + call.tool
		if python.MadeByUV {
			install = "uv pip install --python " + quoted(python.Executable) + " " + call.tool
		}
		return sdk.Needs{Missing: []sdk.Missing{{Tool: call.tool, Install: install}}}, nil
	}
	if call.manager != "" {
		r.notes.Add(fmt.Sprintf("the tests ran in %s as it is, without `%s run`", python.Prefix, call.manager))
	}
	r.server = newServer(setup, call, python.Executable)
	_, err := program.Unpack(machine, setup, "bugmap_runner", path.Join(setup.Scratch, "bugmap_runner"))
	if err == nil {
		_, err = program.Unpack(machine, setup, "for_children", path.Join(setup.Scratch, "for_children"))
	}
	needed := needs(machine, setup, python)
	needed.BuildsElsewhere = true
	needed.Own = ownCommand(setup, call, r.server)
	if setup.Suite.Options[optionDetected] != "" && call.tool != django {
		r.guess = "python -m " + call.tool
	}
	return needed, err
}

func (r *Runner) choose(f finder) *interpreter {
	named := f.ofCommand()
	if named != nil && named.has(f.call.tool) {
		return named
	}
	own := f.ofProject()
	if named != nil && (own == nil || !own.has(f.call.tool)) {
		return named
	}
	if own != nil && f.call.manager == "" && f.setup.Suite.Options[optionDetected] == "" {
		r.notes.Add(fmt.Sprintf("%s cannot run %s, so %s did", f.call.program, f.call.tool, own.Executable))
	}
	return own
}

func quoted(program string) string {
	if strings.Contains(program, " ") {
		return `"` + program + `"`
	}
	return program
}

func needs(machine sdk.Machine, setup sdk.Setup, python *interpreter) (needs sdk.Needs) {
	for _, folder := range python.Folders {
		folder = paths.Slashed(folder)
		// The project's own code must come from the copy.
		isSource := (paths.Within(folder, setup.Original) || paths.Within(folder, setup.Root)) &&
			!strings.Contains(folder, "/site-packages") &&
			(!paths.Within(folder, python.Prefix) || paths.Within(setup.Original, python.Prefix))
		if !isSource &&
			!slices.ContainsFunc(needs.Show, func(shown string) bool { return paths.Within(folder, shown) }) {
			needs.Show = append(needs.Show, folder)
		}
	}
	if setup.System != "windows" {
		needs.Shortcut = sdk.Swapped
	}
	needs.Env = []string{
		"PATH=" + program.Path(machine, setup, path.Dir(python.Executable)),
		"PYTHONDONTWRITEBYTECODE=1", "PYTHONIOENCODING=utf-8",
		// Sets, and the tests that are parametrised by them, then have the same order in every run.
		"PYTHONHASHSEED=" + cmp.Or(machine.Getenv("PYTHONHASHSEED"), "0"),
	}
	if python.UserBase != "" {
		needs.Env = append(needs.Env, "PYTHONUSERBASE="+python.UserBase)
	}
	for _, name := range passedOn {
		if value := machine.Getenv(name); value != "" {
			needs.Env = append(needs.Env, name+"="+value)
		}
	}
	return needs
}

// List implements [sdk.Runner].
func (r *Runner) List(machine sdk.Machine) ([]sdk.Test, error) {
	var unloadable []sdk.Test
	j := r.newJob(
		machine,
		sdk.Plan{Everything: true},
		func(result sdk.Result) { unloadable = append(unloadable, result.Test) },
	)
	j.listing = true
	if err := j.do(); err != nil {
		return nil, err
	}
	if j.summary.Broken != "" {
		return nil, fmt.Errorf("the tests could not be listed:\n%s", j.summary.Broken)
	}
	return append(unloadable, j.listed...), nil
}

// takeChanges stops a server whose settings are out of date.
func (r *Runner) takeChanges(machine sdk.Machine, changed []string) {
	r.edited = r.edited || len(changed) > 0
	if slices.ContainsFunc(changed, func(file string) bool { return slices.Contains(settingsFiles, path.Base(file)) }) {
		r.server.stop(machine)
	}
}

// prime leaves a process that has loaded the plan's tests, if they are fit for that.
func (r *Runner) prime(machine sdk.Machine, plan sdk.Plan) error {
	j := r.newJob(
		machine,
		sdk.Plan{Tests: plan.Tests, TestSeconds: plan.TestSeconds, Changed: plan.Changed},
		func(sdk.Result) {},
	)
	j.prime = true
	j.listing = true
	return j.do()
}

// Run implements [sdk.Runner].
func (r *Runner) Run(machine sdk.Machine, plan sdk.Plan) (sdk.Summary, error) {
	r.takeChanges(machine, plan.Changed)
	if s := plan.Screening; s != nil && s.Edit == nil && !s.Again {
		if err := r.prime(machine, plan); err != nil {
			return sdk.Summary{}, err
		}
	}
	var controls []sdk.Result
	j := r.newJob(machine, plan, func(result sdk.Result) {
		controls = keepQuickest(controls, result)
		machine.Report(result)
	})
	j.learn = !r.learnt
	err := j.do()
	if err == nil && j.modules != nil {
		r.learnt = true
		err = r.preload(machine, *j.modules, controls)
	}
	j.summary.Notes = r.notes.Take()
	return j.summary, err
}
