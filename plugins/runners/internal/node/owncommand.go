package node

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"bugmap/plugins/runners/internal/paths"
	"bugmap/plugins/sdk"
)

var (
	// waitingFlag matches the flags with which a tool waits for a change or a debugger, and so never ends.
	waitingFlag = regexp.MustCompile(
		`^--(watch(All|-all|-path|-kill-signal|-preserve-output)?|inspect(-brk|-wait|Brk)|ui)(=|$)`,
	)
	// coverageWord matches what turns on coverage, whose thresholds can fail a command in which no test fails.
	coverageWord = regexp.MustCompile(`^(c8|nyc)$|^--[\w-]*[cC]overage`)
	watchSetting = regexp.MustCompile(`\bwatch(All)?["']?\s*:\s*true\b`)
)

// ownCommand gives the suite's command for the host to check results against. It is run as it stands, unless it would
// never end, or needs pnpm or Yarn, which may download themselves or reinstall packages. Then a shell runs its steps.
func ownCommand(setup sdk.Setup, v invocation, scripts map[string]string, configWatches bool) *sdk.OwnCommand {
	command := paths.AllInCopy(setup, setup.Suite.Command)
	steps := expand(stepOf(command), nil, scripts, 0)
	own := &sdk.OwnCommand{
		Command:     sdk.Command{Args: command, Env: []string{"npm_config_update_notifier=false"}},
		Shown:       setup.Suite.Command,
		Approximate: mayFailOtherwise(setup, v, steps),
	}
	if configWatches || slices.ContainsFunc(steps, expandedStep.waits) ||
		slices.ContainsFunc(steps, expandedStep.needsPnpmOrYarn) {
		var lines []string
		for _, s := range steps {
			lines = append(lines, s.forShell(configWatches))
		}
		own.Args = []string{"sh", "-c", strings.Join(lines, " && ")}
		own.Approximate = true
	}
	return own
}

// mayFailOtherwise reports whether the command can fail though all of the suite's tests pass.
func mayFailOtherwise(setup sdk.Setup, v invocation, steps []expandedStep) bool {
	doesMore := len(v.Omitted) > 0 || len(v.Exclude) > 0 || slices.ContainsFunc(steps, func(s expandedStep) bool {
		return s.isPost || slices.ContainsFunc(s.words, coverageWord.MatchString)
	})
	// The command's own NODE_OPTIONS replaces the one that preloads build-info.cjs.
	losesPreload := v.Tool == vitest && slices.ContainsFunc(v.Env, func(variable string) bool {
		return strings.HasPrefix(variable, "NODE_OPTIONS=")
	})
	return v.Guessed || doesMore || losesPreload || setup.Root != setup.Original
}

// configWatches reports whether a configuration file turns on watch mode.
func configWatches(machine sdk.Machine, setup sdk.Setup) bool {
	files, _ := machine.Glob(path.Join(paths.Escape(setup.Suite.Folder), "{jest,vite,vitest}.config.*"))
	return slices.ContainsFunc(files, func(file string) bool {
		content, _ := machine.Read(file)
		return watchSetting.Match(content)
	})
}

// tool gives the test tool that the step starts, or "".
func (s expandedStep) tool() string {
	var v invocation
	v.readStep(s)
	return v.Tool
}

// waits reports whether the step runs tests and never ends. Vitest watches by default only if it has a terminal.
func (s expandedStep) waits() bool {
	words, _ := s.program()
	return s.tool() != "" && len(withoutWaiting(s.tool(), words)) < len(words)
}

func (s expandedStep) needsPnpmOrYarn() bool {
	return slices.ContainsFunc(s.callers, isPnpmOrYarn) || s.startsPnpmOrYarn()
}

func (s expandedStep) startsPnpmOrYarn() bool {
	return slices.ContainsFunc(s.words, func(word string) bool { return isPnpmOrYarn(toolName(word)) })
}

// forShell gives a line that runs the step once, with no package manager.
func (s expandedStep) forShell(configWatches bool) string {
	text := s.text
	env := s.inherited
	tool := s.tool()
	if s.waits() || s.startsPnpmOrYarn() || configWatches && (tool == jest || tool == vitest) {
		var words []string
		words, env = s.program()
		text = shellLine(runOnce(tool, words))
	}
	if len(env) == 0 {
		return text
	}
	return "(export " + shellLine(env) + "; " + text + ")"
}

// runOnce changes a test tool's command so that it ends, whatever its configuration says.
func runOnce(tool string, words []string) []string {
	if tool == "" {
		return words
	}
	words = withoutWaiting(tool, words)
	switch {
	case tool == jest:
		return append(words, "--watch=false", "--watchAll=false")
	case tool == vitest && !slices.Contains(words, "--run"):
		return append(words, "--run")
	}
	return words
}

func withoutWaiting(tool string, words []string) (kept []string) {
	for len(words) > 0 {
		flag := firstFlag(words)
		words = words[len(flag.words):]
		followsVitest := len(kept) > 0 && toolName(kept[len(kept)-1]) == "vitest"
		vitestWatches := tool == vitest &&
			(flag.name == "-w" || followsVitest && (flag.name == "watch" || flag.name == "dev"))
		mochaWatches := tool == mocha && flag.name == "-w"
		if !vitestWatches && !mochaWatches && !waitingFlag.MatchString(flag.name) {
			kept = append(kept, flag.words...)
		}
	}
	return kept
}
