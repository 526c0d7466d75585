package gotest

import (
	"cmp"
	"encoding/json"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"

	"bugmap/plugins/runners/internal/paths"
	"bugmap/plugins/runners/internal/program"
	"bugmap/plugins/sdk"
)

// carried are the settings that change what is built. The sandbox hides the environment and the file that they come
// from.
var carried = strings.Fields(
	`GOFLAGS GOEXPERIMENT GOARCH GOAMD64 GOARM64 GOARM GO386 GOFIPS140 GODEBUG GOPATH GOMODCACHE
	CGO_ENABLED CC CXX PKG_CONFIG CGO_CFLAGS CGO_CPPFLAGS CGO_CXXFLAGS CGO_LDFLAGS`,
)

// Prepare implements [sdk.Runner].
func (r *Runner) Prepare(machine sdk.Machine, setup sdk.Setup) (sdk.Needs, error) {
	r.machine = machine
	r.setup = setup
	r.layouts = map[string]*layout{}
	r.asked, _ = parseCommand(paths.AllInCopy(setup, setup.Suite.Command))
	if r.goTool = machine.Find(setup.Suite.Command[0]); r.goTool == "" {
		return missing("go", program.Installer(setup.System, "golang-go", "go", "GoLang.Go")), nil
	}
	// There is no -trimpath, which breaks tests that find their data by runtime.Caller. The standard library and the
	// dependencies never move, so a copy in a new place rebuilds only the project's own packages.
	cache := path.Join(setup.Cache, "go-build")
	env := []string{"GOPROXY=off", "GOCACHE=" + cache, "GOCACHEPROG="}
	ending, err := r.goCommand(env, "env", "-json")
	if err != nil {
		return sdk.Needs{}, err
	}
	var settings map[string]string
	if json.Unmarshal(ending.Stdout, &settings) != nil {
		if strings.Contains(string(ending.Stderr), "toolchain") ||
			strings.Contains(string(ending.Stderr), "requires go") {
			return missing("the version of Go that go.mod asks for", "GOTOOLCHAIN=auto go version"), nil
		}
		return sdk.Needs{}, fmt.Errorf("go env failed: %s", ending.Stderr)
	}
	minor := minorVersion(settings["GOVERSION"])
	if minor < 20 {
		return missing("Go 1.20 or later", "go install golang.org/dl/go1.26.0@latest"), nil
	}
	goRoot := paths.Slashed(settings["GOROOT"])
	r.goTool = path.Join(goRoot, "bin", "go")
	r.guardsLinknames = minor >= 23
	defaults, _ := invocation{}.withArguments(strings.Fields(settings["GOFLAGS"]))
	r.linkFlags = strings.TrimSpace(cmp.Or(r.asked.linkFlags, defaults.linkFlags) + " -s -w")
	r.asked.testFlags = slices.Concat(defaults.testFlags, r.asked.testFlags)

	env = append(
		env,
		"GOTOOLCHAIN=local",
		"GOENV=off",
		"GOROOT="+goRoot,
		"PATH="+program.Path(machine, setup, path.Dir(r.goTool)),
	)
	for _, name := range carried {
		if settings[name] != "" {
			env = append(env, name+"="+settings[name])
		}
	}
	needs := sdk.Needs{Env: env, Show: []string{goRoot, paths.Slashed(settings["GOMODCACHE"])}}
	needs.BuildsElsewhere = true
	needs.Own = &sdk.OwnCommand{
		Command: sdk.Command{Args: append([]string{r.goTool}, paths.AllInCopy(setup, setup.Suite.Command[1:])...)},
		Shown:   setup.Suite.Command, SamePrograms: true,
	}
	if canBatch(slices.Concat(defaults.buildFlags, r.asked.buildFlags)) {
		needs.Shortcut = sdk.Batched
	}
	if r.delve = findDelve(machine, settings); r.delve != "" {
		needs.Show = append(needs.Show, r.delve)
	}
	if workspace := paths.Slashed(settings["GOWORK"]); workspace == "off" {
		needs.Env = append(needs.Env, "GOWORK=off")
	} else if workspace != "" && !r.isInProject(workspace) {
		needs.Show = append(needs.Show, workspace, workspace+".sum")
	}
	if compiler := strings.Fields(settings["CC"]); settings["CGO_ENABLED"] == "1" && len(compiler) > 0 {
		needs.Show = append(needs.Show, program.Folders(machine, setup, machine.Find(compiler[0]))...)
	}
	if err := r.seedCache(needs.Env, cache, settings["GOVERSION"]); err != nil {
		return needs, err
	}
	return r.findPackages(needs)
}

func missing(tool, install string) sdk.Needs {
	return sdk.Needs{Missing: []sdk.Missing{{Tool: tool, Install: install}}}
}

// minorVersion is the 26 of go1.26.8.
func minorVersion(version string) int {
	_, rest, _ := strings.Cut(version, "go1.")
	minor, _ := strconv.Atoi(rest[:len(rest)-len(strings.TrimLeft(rest, "0123456789"))])
	return minor
}

// folder is where the go command runs.
func (r *Runner) folder() string {
	if paths.IsAbsolute(r.asked.folder) {
		return r.asked.folder
	}
	return path.Join(r.setup.Root, r.setup.Suite.Folder, r.asked.folder)
}

func (r *Runner) goCommand(env []string, args ...string) (sdk.Ending, error) {
	return r.machine.Run(sdk.Command{Args: append([]string{r.goTool}, args...), Env: env, Folder: r.folder()})
}

// goList gives a row for each package, with the values of the templates in it.
func (r *Runner) goList(env, templates []string, args ...string) (rows [][]string, err error) {
	list := []string{"list", "-e", "-buildvcs=false", "-f", strings.Join(templates, "\t")}
	ending, err := r.goCommand(env, slices.Concat(list, r.asked.buildFlags, args)...)
	if err != nil {
		return nil, err
	}
	if ending.Code != 0 {
		return nil, fmt.Errorf("go list failed: %s", ending.Stderr)
	}
	for line := range strings.Lines(string(ending.Stdout)) {
		if row := strings.Split(strings.TrimRight(line, "\r\n"), "\t"); len(row) == len(templates) {
			rows = append(rows, row)
		}
	}
	return rows, nil
}

func (r *Runner) isInProject(file string) bool { return paths.Within(file, r.setup.Root) }
