package node

import (
	"encoding/json"
	"fmt"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"

	"bugmap/plugins/runners/internal/paths"
	"bugmap/plugins/runners/internal/program"
	"bugmap/plugins/sdk"
)

const oldestNode = 20

var missingNode = sdk.Missing{Tool: "Node.js 20 or later", Install: "nvm install 22"}

// survey is what survey.cjs prints.
type survey struct {
	Node         string
	Major        int
	Show, Absent []string
	// Above is set when an absent package is in a folder above the project, which its copy cannot reach.
	Above       bool
	PlugAndPlay bool
}

// Prepare implements [sdk.Runner].
func (r *Runner) Prepare(machine sdk.Machine, setup sdk.Setup) (sdk.Needs, error) {
	var v invocation
	if err := json.Unmarshal([]byte(setup.Suite.Options[invocationOption]), &v); err != nil {
		return sdk.Needs{}, fmt.Errorf("reading the suite's command: %w", err)
	}
	node := machine.Find("node")
	if node == "" {
		return sdk.Needs{Missing: []sdk.Missing{missingNode}}, nil
	}
	// Under node_modules, no tool transforms the scripts, and no package.json above them counts.
	r.scripts = path.Join(setup.Scratch, "node_modules", "bugmap")
	if err := r.writeScripts(machine, setup, v); err != nil {
		return sdk.Needs{}, err
	}
	needed := neededPackages(v, readManifest(machine, setup.Suite.Folder))
	ending, err := machine.Run(
		sdk.Command{
			Args:    append([]string{node, path.Join(r.scripts, "survey.cjs"), setup.Original}, needed...),
			Env:     []string{"NODE_OPTIONS="},
			Seconds: 60,
		},
	)
	if err != nil {
		return sdk.Needs{}, err
	}
	var found survey
	if err := json.Unmarshal(ending.Stdout, &found); err != nil {
		return sdk.Needs{}, fmt.Errorf("%s does not run: %s", node, ending.Stderr)
	}
	if found.Above {
		return sdk.Needs{}, fmt.Errorf(
			"its packages are installed above %s: scan the workspace's root instead",
			setup.Original,
		)
	}
	if missing := found.missing(machine, setup.Suite.Folder); missing != nil {
		return sdk.Needs{Missing: missing}, nil
	}

	r.node = found.Node
	r.notes = append(r.notes, v.Notes...)
	for _, step := range v.Omitted {
		r.notes = append(
			r.notes,
			fmt.Sprintf(
				"`%s` is part of the test command, and is left out; whatever it builds is not rebuilt after an edit",
				step,
			),
		)
	}
	needs := sdk.Needs{Env: append(environment(machine, setup, found.Node), paths.AllInCopy(setup, v.Env)...)}
	if options := r.optionsOfOwnCommand(machine, setup, v); options != "" {
		needs.Env = append(needs.Env, "NODE_OPTIONS="+options)
	}
	needs.BuildsElsewhere = len(v.Builds) == 0
	needs.Own = ownCommand(setup, v, readManifest(machine, setup.Suite.Folder).Scripts, configWatches(machine, setup))
	for _, folder := range found.Show {
		if folder = paths.Slashed(folder); !paths.Within(folder, setup.Root) && !paths.Within(folder, setup.Original) {
			needs.Show = append(needs.Show, folder)
		}
	}
	return needs, nil
}

func (r *Runner) writeScripts(machine sdk.Machine, setup sdk.Setup, v invocation) error {
	if _, err := program.Unpack(machine, setup, ".", r.scripts); err != nil {
		return err
	}
	builds := [][]string{}
	for _, args := range v.Builds {
		builds = append(builds, paths.AllInCopy(setup, args))
	}
	// The scripts take no null for a list.
	settings, _ := json.Marshal(map[string]any{
		"nodeOptions": paths.InCopy(
			setup,
			nodeOptions(machine, v),
		),
		"tool":      v.Tool,
		"root":      setup.Root,
		"scratch":   setup.Scratch,
		"cache":     setup.Cache,
		"nodeFlags": paths.AllInCopy(setup, v.NodeFlags),
		"args":      paths.AllInCopy(setup, v.Args),
		"exclude": append(
			[]string{},
			v.Exclude...),
		"builds":      builds,
		"globalSetup": paths.InCopy(setup, v.GlobalSetup),
	})
	return machine.Write(path.Join(r.scripts, "settings.json"), settings)
}

// neededPackages leaves out development dependencies that the command does not name: tests may well run without a
// linter.
func neededPackages(v invocation, m manifest) (names []string) {
	if v.Tool != nodeTest {
		names = append(names, strings.ToLower(v.Tool))
	}
	if len(v.Builds) > 0 {
		names = append(names, "typescript")
	}
	for _, name := range slices.Sorted(maps.Keys(m.DevDependencies)) {
		if slices.ContainsFunc(v.NodeFlags, func(flag string) bool {
			value := flag[strings.IndexByte(flag, '=')+1:]
			return value == name || strings.HasPrefix(value, name+"/")
		}) {
			names = append(names, name)
		}
	}
	return append(names, slices.Sorted(maps.Keys(m.Dependencies))...)
}

func (s survey) missing(machine sdk.Machine, folder string) []sdk.Missing {
	switch {
	case s.Major < oldestNode:
		return []sdk.Missing{missingNode}
	case len(s.Absent) == 0:
		return nil
	case s.PlugAndPlay:
		return []sdk.Missing{
			{
				Tool:    "node_modules (Plug'n'Play is not supported)",
				Install: "yarn config set nodeLinker node-modules && yarn install",
			},
		}
	}
	name := s.Absent[0]
	manager := packageManager(func(file string) bool {
		found, _ := machine.Glob(paths.Escape(file))
		return len(found) > 0
	}, folder)
	install := manager + " add -D " + name
	for above := folder; ; above = path.Dir(above) {
		if readManifest(machine, above).dependsOn(name) {
			install = manager + " install"
		}
		if above == path.Dir(above) {
			break
		}
	}
	return []sdk.Missing{{Tool: "node_modules/" + name, Install: install}}
}

func environment(machine sdk.Machine, setup sdk.Setup, node string) []string {
	folders, separator := []string{"/usr/local/bin", "/usr/bin", "/bin"}, ":"
	if setup.System == "windows" {
		folders, separator = []string{machine.Getenv("PATH")}, ";"
	}
	own := []string{
		path.Join(setup.Root, setup.Suite.Folder, "node_modules/.bin"), path.Join(setup.Root, "node_modules/.bin"),
		path.Dir(paths.Slashed(node)),
	}
	env := []string{"PATH=" + strings.Join(append(own, folders...), separator)}
	if mode := machine.Getenv("NODE_ENV"); mode != "" {
		env = append(env, "NODE_ENV="+mode)
	}
	return env
}

// optionsOfOwnCommand gives NODE_OPTIONS for when the host runs the suite's command as it stands.
func (r *Runner) optionsOfOwnCommand(machine sdk.Machine, setup sdk.Setup, v invocation) string {
	options := paths.InCopy(setup, nodeOptions(machine, v))
	if v.Tool == vitest {
		options += " --require " + strconv.Quote(path.Join(r.scripts, "build-info.cjs"))
	}
	return strings.TrimSpace(options)
}

func nodeOptions(machine sdk.Machine, v invocation) string {
	for _, variable := range slices.Backward(v.Env) {
		if value, found := strings.CutPrefix(variable, "NODE_OPTIONS="); found {
			return value
		}
	}
	return machine.Getenv("NODE_OPTIONS")
}
