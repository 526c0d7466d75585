package node

import (
	"slices"
	"strings"

	"bugmap/plugins/runners/internal/paths"
)

// The tools, as users know them.
const (
	nodeTest = "node:test"
	jest     = "Jest"
	vitest   = "Vitest"
	mocha    = "Mocha"
)

// invocation is what a test command comes down to, once scripts and launchers are seen through.
type invocation struct {
	Tool      string   `json:"tool"`
	Env       []string `json:"env,omitempty"`
	NodeFlags []string `json:"nodeFlags,omitempty"`
	// Args are the tool's own. Those of node:test are its filters, each as one word, and its files.
	Args []string `json:"args,omitempty"`
	// GlobalSetup is node:test's. Jest and Vitest see to their own.
	GlobalSetup string `json:"globalSetup,omitempty"`
	// Notes are about flags that are left out.
	Notes []string `json:"notes,omitempty"`
	// Builds has the arguments of each tsc that comes before the tests. Omitted has a script's other steps.
	Builds  [][]string `json:"builds,omitempty"`
	Omitted []string   `json:"omitted,omitempty"`
	// Exclude has the folders of nested suites.
	Exclude []string `json:"exclude,omitempty"`
	// Guessed means that neither the user nor a script gave the command.
	Guessed bool `json:"guessed,omitempty"`
}

// Scripts may call each other in a circle.
const maxScriptDepth = 8

func parseCommand(words []string, scripts map[string]string) (invocation, bool) {
	var v invocation
	for _, s := range expand(stepOf(words), nil, scripts, 0) {
		v.readStep(s)
	}
	return v, v.Tool != ""
}

// expandedStep is a step that calls no script.
type expandedStep struct {
	step
	// inherited has the variables that the calling scripts set.
	inherited []string
	// callers are the programs that called those scripts, such as npm.
	callers []string
	// isPost is set for a step of a script such as posttest.
	isPost bool
}

// expand replaces a call of a script with the script's steps, and those of its pre and post scripts.
func expand(s step, inherited []string, scripts map[string]string, depth int) []expandedStep {
	words, env := unwrap(s.words, slices.Clone(inherited))
	unchanged := []expandedStep{{step: s, inherited: inherited}}
	if len(words) == 0 || depth >= maxScriptDepth {
		return unchanged
	}
	name, extra, isCall := scriptCall(words, scripts)
	if !isCall {
		return unchanged
	}
	steps := splitScript(scripts[name])
	if len(steps) > 0 && len(extra) > 0 {
		last := &steps[len(steps)-1]
		last.words = append(last.words, extra...)
		last.text += " " + shellLine(extra)
	}
	steps = append(splitScript(scripts["pre"+name]), steps...)
	var expanded []expandedStep
	for i, inner := range slices.Concat(steps, splitScript(scripts["post"+name])) {
		for _, e := range expand(inner, env, scripts, depth+1) {
			e.callers = append(e.callers, toolName(words[0]))
			e.isPost = e.isPost || i >= len(steps)
			expanded = append(expanded, e)
		}
	}
	return expanded
}

// program gives the step's command without its launchers, and all the variables that are set for it.
func (s expandedStep) program() (words, env []string) {
	words, env = unwrap(s.words, slices.Clone(s.inherited))
	if len(words) > 1 && isPnpmOrYarn(toolName(words[0])) {
		words = words[1:]
	}
	return words, env
}

func (v *invocation) readStep(s expandedStep) {
	words, env := s.program()
	if len(words) == 0 || s.isPost {
		return
	}
	if v.Tool == "" && v.readTool(words) {
		v.Env = env
		return
	}
	if v.Tool == "" && toolName(words[0]) == "tsc" && !slices.Contains(words, "--noEmit") {
		v.Builds = append(v.Builds, append([]string{}, words[1:]...))
		return
	}
	v.Omitted = append(v.Omitted, strings.Join(s.words, " "))
}

// toolName is that of a program, or of the script that it starts.
func toolName(word string) string {
	return strings.TrimSuffix(strings.TrimSuffix(paths.Program(word), ".js"), ".mjs")
}

// unwrap takes off variables, and programs that only start another.
func unwrap(words, env []string) (command, variables []string) {
	for len(words) > 0 {
		name, _, assigns := strings.Cut(words[0], "=")
		switch launcher := toolName(words[0]); {
		case assigns && !strings.ContainsAny(name, "/- "):
			env = append(env, words[0])
			words = words[1:]
		case launcher == "env" || launcher == "cross-env":
			words = words[1:]
		case launcher == "npx":
			words = dropLeading(words[1:], "--", "--no", "--no-install", "--offline", "-y", "--yes")
		case launcher == "c8" || launcher == "nyc":
			// Its flags may have values, so the command is known by its first word.
			start := slices.IndexFunc(words, startsTests)
			if start < 0 {
				return words, env
			}
			words = words[start:]
		case isPackageManager(launcher) && len(words) > 1 && words[1] == "exec":
			words = dropLeading(words[2:], "--")
		default:
			return words, env
		}
	}
	return nil, env
}

func startsTests(word string) bool {
	name := toolName(word)
	return isPackageManager(name) ||
		slices.Contains([]string{"node", "tsx", "jest", "vitest", "mocha", "_mocha", "npx", "env", "cross-env"}, name)
}

func dropLeading(words []string, unwanted ...string) []string {
	for len(words) > 0 && slices.Contains(unwanted, words[0]) {
		words = words[1:]
	}
	return words
}

func isPackageManager(name string) bool { return name == "npm" || isPnpmOrYarn(name) }

func isPnpmOrYarn(name string) bool { return name == "pnpm" || name == "yarn" }

// scriptCall reads `npm test -- x`, `pnpm run unit x`, `node --run test` and their like.
func scriptCall(words []string, scripts map[string]string) (name string, extra []string, ok bool) {
	manager, rest := toolName(words[0]), dropLeading(words[1:], "-s", "--silent")
	if !isPackageManager(manager) && (manager != "node" || len(rest) == 0 || rest[0] != "--run") {
		return "", nil, false
	}
	if rest = dropLeading(rest, "run", "run-script", "--run", "-s", "--silent"); len(rest) == 0 {
		return "", nil, false
	}
	name = rest[0]
	extra = rest[1:]
	if name == "t" && scripts[name] == "" {
		name = "test"
	}
	if manager == "npm" {
		// npm keeps flags before -- for itself, and some of them choose other packages.
		extra = dropLeading(extra, "-s", "--silent")
		if len(extra) > 0 && extra[0] != "--" && strings.HasPrefix(extra[0], "-") {
			return "", nil, false
		}
	}
	if i := slices.Index(extra, "--"); i >= 0 {
		extra = slices.Concat(extra[:i], extra[i+1:])
	}
	return name, extra, scripts[name] != ""
}

func (v *invocation) readTool(words []string) bool {
	switch toolName(words[0]) {
	case "jest":
		if hasAnyFlag(words, jestInquiries) {
			return false
		}
		v.Tool = jest
		v.Args = words[1:]
	case "vitest":
		if hasAnyFlag(words, vitestInquiries) || len(words) > 1 && slices.Contains(vitestCommands, words[1]) {
			return false
		}
		v.Tool = vitest
		v.Args = words[1:]
	case "mocha", "_mocha":
		if hasAnyFlag(words, mochaInquiries) || len(words) > 1 && words[1] == "init" {
			return false
		}
		v.Tool = mocha
		v.Args = withoutWaiting(mocha, words[1:])
	case "node":
		return v.readNode(words[1:])
	case "tsx":
		return v.readNode(append([]string{"--import", "tsx"}, words[1:]...))
	}
	return v.Tool != ""
}
