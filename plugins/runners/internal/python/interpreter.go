package python

import (
	"bugmap/plugins/runners/internal/paths"

	"bytes"
	"cmp"
	_ "embed" // for the probe
	"encoding/json"
	"path"
	"slices"
	"strings"

	"bugmap/plugins/sdk"
)

// interpreter is what probe.py says of a Python.
type interpreter struct {
	Executable string   `json:"executable"`
	Version    [2]int   `json:"version"`
	Prefix     string   `json:"prefix"`
	Folders    []string `json:"folders"`
	UserBase   string   `json:"user_base"`
	HasPytest  bool     `json:"has_pytest"`
	HasDjango  bool     `json:"has_django"`
	MadeByUV   bool     `json:"made_by_uv"`
	// InWorkspace is set for the environment of a uv project.
	InWorkspace bool `json:"in_workspace"`
}

func (i *interpreter) has(tool string) bool {
	return tool == unittest || tool == pytest && i.HasPytest || tool == django && i.HasDjango
}

// finder looks for the Python that a suite is meant to run in.
type finder struct {
	machine sdk.Machine
	setup   sdk.Setup
	call    invocation
}

func (f finder) folder() string { return path.Join(f.setup.Original, f.setup.Suite.Folder) }

// output gives "" if the command fails.
func (f finder) output(args ...string) string {
	if args[0] == "" {
		return ""
	}
	ending, err := f.machine.Run(sdk.Command{Args: args, Env: []string{"PYTHONDONTWRITEBYTECODE=1"}, Seconds: 60})
	if err != nil || ending.Code != 0 {
		return ""
	}
	return string(bytes.TrimSpace(ending.Stdout))
}

func (f finder) probe(python string, flags ...string) *interpreter {
	output := f.output(slices.Concat([]string{python}, flags, []string{"-c", f.setup.Helpers["probe.py"]})...)
	found := new(interpreter)
	if json.Unmarshal([]byte(output[strings.LastIndexByte(output, '\n')+1:]), found) != nil {
		return nil
	}
	found.Executable = paths.Slashed(found.Executable)
	found.Prefix = paths.Slashed(found.Prefix)
	return found
}

func (f finder) inEnvironment(prefix string) *interpreter {
	if prefix == "" {
		return nil
	}
	if prefix = paths.Slashed(prefix); f.setup.System != "windows" {
		return f.probe(prefix + "/bin/python")
	}
	return cmp.Or(f.probe(prefix+"/Scripts/python.exe"), f.probe(prefix+"/python.exe"))
}

// ofCommand gives the Python that the user's command names, if it names one.
func (f finder) ofCommand() *interpreter {
	if f.setup.Suite.Options[optionDetected] != "" || f.call.manager != "" {
		return nil
	}
	program := paths.Slashed(f.call.program)
	if !strings.Contains(program, "/") {
		program = f.machine.Find(program)
	} else if !paths.IsAbsolute(program) {
		program = path.Join(f.folder(), program)
	}
	if program == "" || f.call.asModule {
		return f.probe(program, f.call.flags...)
	}
	if f.setup.System == "windows" {
		return f.inEnvironment(path.Dir(path.Dir(program)))
	}
	python := shebangPython(f.output(f.machine.Find("head"), "-c", "1024", program))
	if python != "" && !path.IsAbs(python) {
		python = f.machine.Find(python)
	}
	// A version manager's shim is a shell script, with one for Python beside it.
	return f.probe(cmp.Or(python, path.Join(path.Dir(program), "python")))
}

// shebangPython gives the Python that a script starts with. Installers put a long path on the second line.
func shebangPython(script string) string {
	first, rest, _ := strings.Cut(script, "\n")
	words := strings.Fields(strings.TrimPrefix(first, "#!"))
	if command, found := strings.CutPrefix(rest, "'''exec' "); found {
		python, _, _ := strings.Cut(command, ` "$0"`)
		words = []string{strings.Trim(python, `"'`)}
	}
	for _, word := range words {
		if pythonName.MatchString(programName(word)) && !strings.Contains(word, "$(") {
			return word
		}
	}
	return ""
}

// ofProject gives the project's own environment, or else the active one, or else the Python on the PATH.
func (f finder) ofProject() *interpreter {
	names := []string{".venv", "venv"}
	if name := paths.Slashed(f.machine.Getenv("UV_PROJECT_ENVIRONMENT")); paths.IsAbsolute(name) {
		if found := f.inEnvironment(name); found != nil {
			return found
		}
	} else if name != "" {
		names = append([]string{name}, names...)
	}
	for _, folder := range upwards(f.folder()) {
		inProject := paths.Within(folder, f.setup.Original)
		for _, name := range names {
			if !inProject && !f.mayBeInWorkspace(name) {
				continue
			}
			if found := f.inEnvironment(path.Join(folder, name)); found != nil && (inProject || found.InWorkspace) {
				return found
			}
		}
	}
	for _, attempt := range []func() *interpreter{
		func() *interpreter { return f.inEnvironment(f.machine.Getenv("VIRTUAL_ENV")) },
		f.ofManager,
		func() *interpreter { return f.inEnvironment(f.machine.Getenv("CONDA_PREFIX")) },
		func() *interpreter { return f.probe(f.machine.Find("python3")) },
		func() *interpreter { return f.probe(f.machine.Find("python")) },
		func() *interpreter { return f.probe(f.machine.Find("py")) },
	} {
		if found := attempt(); found != nil {
			return found
		}
	}
	return nil
}

func (f finder) mayBeInWorkspace(environment string) bool {
	_, err := f.machine.Read("pyproject.toml")
	return err == nil && environment != "venv"
}

func (f finder) ofManager() *interpreter {
	manager := cmp.Or(f.call.manager, f.setup.Suite.Options[optionManager])
	question := map[string][]string{
		"poetry": {"env", "info", "--executable"}, "pipenv": {"--py"}, "pdm": {"info", "--python"},
	}[manager]
	if question == nil {
		return nil
	}
	// They name an environment after the project's folder, which the copy need not share.
	if f.setup.Root != f.setup.Original && manager == "poetry" {
		question = append(question, "--directory", f.folder())
	}
	return f.probe(f.output(append([]string{f.machine.Find(manager)}, question...)...))
}
