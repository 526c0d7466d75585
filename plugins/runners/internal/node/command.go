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
}

// Scripts may call each other in a circle.
const maxScriptDepth = 8

func parseCommand(words []string, scripts map[string]string) (invocation, bool) {
	var v invocation
	v.follow(words, nil, scripts, 0)
	return v, v.Tool != ""
}

func (v *invocation) follow(words, env []string, scripts map[string]string, depth int) {
	whole := strings.Join(words, " ")
	words, env = unwrap(words, slices.Clone(env))
	if len(words) == 0 {
		return
	}
	if name, extra, ok := scriptCall(words, scripts); ok && depth < maxScriptDepth {
		steps := splitScript(scripts[name])
		if len(steps) > 0 {
			steps[len(steps)-1] = append(steps[len(steps)-1], extra...)
		}
		for _, step := range append(splitScript(scripts["pre"+name]), steps...) {
			v.follow(step, env, scripts, depth+1)
		}
		return
	}
	if name := toolName(words[0]); len(words) > 1 && (name == "pnpm" || name == "yarn") {
		words = words[1:]
	}
	switch {
	case v.Tool == "" && v.readTool(words):
		v.Env = env
	case v.Tool == "" && toolName(words[0]) == "tsc" && !slices.Contains(words, "--noEmit"):
		v.Builds = append(v.Builds, append([]string{}, words[1:]...))
	default:
		v.Omitted = append(v.Omitted, whole)
	}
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
			env, words = append(env, words[0]), words[1:]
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
	return isPackageManager(name) || slices.Contains([]string{"node", "tsx", "jest", "vitest", "npx", "env", "cross-env"}, name)
}

func dropLeading(words []string, unwanted ...string) []string {
	for len(words) > 0 && slices.Contains(unwanted, words[0]) {
		words = words[1:]
	}
	return words
}

func isPackageManager(name string) bool { return name == "npm" || name == "pnpm" || name == "yarn" }

// scriptCall reads `npm test -- x`, `pnpm run unit x`, `node --run test` and their like.
func scriptCall(words []string, scripts map[string]string) (name string, extra []string, ok bool) {
	manager, rest := toolName(words[0]), dropLeading(words[1:], "-s", "--silent")
	if !isPackageManager(manager) && (manager != "node" || len(rest) == 0 || rest[0] != "--run") {
		return "", nil, false
	}
	if rest = dropLeading(rest, "run", "run-script", "--run", "-s", "--silent"); len(rest) == 0 {
		return "", nil, false
	}
	name, extra = rest[0], rest[1:]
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
		v.Tool, v.Args = jest, words[1:]
	case "vitest":
		if hasAnyFlag(words, vitestInquiries) || len(words) > 1 && slices.Contains(vitestCommands, words[1]) {
			return false
		}
		v.Tool, v.Args = vitest, words[1:]
	case "node":
		return v.readNode(words[1:])
	case "tsx":
		return v.readNode(append([]string{"--import", "tsx"}, words[1:]...))
	}
	return v.Tool != ""
}
