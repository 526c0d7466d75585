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
			for words = words[1:]; len(words) > 0 && strings.HasPrefix(words[0], "-"); {
				words = words[1:]
			}
		case isPackageManager(launcher) && len(words) > 1 && words[1] == "exec":
			words = dropLeading(words[2:], "--")
		default:
			return words, env
		}
	}
	return nil, env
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
		v.Tool, v.Args = jest, words[1:]
	case "vitest":
		if len(words) > 1 && slices.Contains([]string{"bench", "init", "list", "typecheck"}, words[1]) {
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

var (
	flagsWithValues = []string{
		"-r", "--require", "--import", "--loader", "--experimental-loader", "-C", "--conditions", "--env-file", "--env-file-if-exists",
		"--disable-warning", "--test-name-pattern", "--test-skip-pattern", "--test-reporter", "--test-reporter-destination",
		"--test-concurrency", "--test-timeout", "--test-shard", "--test-coverage-include", "--test-coverage-exclude",
		"--test-isolation", "--experimental-test-isolation",
	}
	testFilters = []string{"--test-name-pattern", "--test-skip-pattern", "--test-only"}
	// These are for the process that `node --test` keeps above those of the files.
	parentFlags = []string{
		"--test-reporter", "--test-concurrency", "--test-coverage", "--experimental-test-coverage", "--test-isolation",
		"--experimental-test-isolation", "--test-update-snapshots", "--watch",
	}
)

func (v *invocation) readNode(args []string) bool {
	var flags, selection, omitted []string
	testing := false
	for i := 0; i < len(args); i++ {
		name, _, _ := strings.Cut(args[i], "=")
		flag := args[i : i+1]
		if slices.Contains(flagsWithValues, args[i]) && i+1 < len(args) {
			flag = args[i : i+2]
			i++
		}
		switch {
		case name == "--test":
			testing = true
		case name == "--":
		case !strings.HasPrefix(name, "-") && !testing:
			if script := toolName(name); script != "jest" && script != "vitest" || !v.readTool(args[i:]) {
				return false
			}
			v.NodeFlags = flags
			return true
		case !strings.HasPrefix(name, "-"), slices.Contains(testFilters, name):
			selection = append(selection, strings.Join(flag, "="))
		case name == "--test-shard":
			omitted = append(omitted, strings.Join(flag, "="))
		case !slices.ContainsFunc(parentFlags, func(prefix string) bool { return strings.HasPrefix(name, prefix) }):
			flags = append(flags, flag...)
		}
	}
	if testing {
		v.Tool, v.NodeFlags, v.Args, v.Omitted = nodeTest, flags, selection, append(v.Omitted, omitted...)
	}
	return testing
}
