package cargo

import (
	"bytes"
	"encoding/json"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/google/shlex"

	"bugmap/plugins/runners/internal/paths"
	"bugmap/plugins/sdk"
)

const buildSeconds = 3600

// target is a test program.
type target struct {
	// source is its crate's first file, from the project's root.
	source string
	// flags have cargo build it.
	flags         []string
	isIntegration bool
	executable    string
	// command starts it, in the folder and with the variables that cargo gives it.
	command sdk.Command
	// isBuilt means that it has the code as it is now.
	isBuilt bool
	// hasHarness is false for a program that names no tests, and so counts as one.
	hasHarness bool
}

// message is a line of cargo's JSON. Only those of artifacts have these fields.
type message struct {
	Manifest string `json:"manifest_path"`
	Target   struct {
		Kind   []string `json:"kind"`
		Name   string   `json:"name"`
		Source string   `json:"src_path"`
	} `json:"target"`
	Profile struct {
		Test bool `json:"test"`
	} `json:"profile"`
	Executable string `json:"executable"`
	Fresh      bool   `json:"fresh"`
}

// forget marks the build as out of date.
func (r *Runner) forget() {
	r.broken = ""
	r.docs = nil
	for _, t := range r.targets {
		t.isBuilt = false
	}
}

// build gives the test programs that some flags choose, or else sets r.broken.
func (r *Runner) build(flags []string) (built []*target, err error) {
	artifacts, err := r.compile(flags)
	if err == nil && r.broken == "" && !r.hasTouched {
		r.hasTouched = true
		artifacts, err = r.compileStale(flags, artifacts)
	}
	if err != nil || r.broken != "" {
		return nil, err
	}
	for _, a := range artifacts {
		if a.Profile.Test && a.Executable != "" {
			built = append(built, r.targetOf(a))
		} else if a.Executable != "" && !slices.Contains(r.programs, a.Executable) {
			r.programs = append(r.programs, a.Executable)
		}
	}
	slices.SortFunc(built, func(a, b *target) int { return strings.Compare(a.source, b.source) })
	if slices.ContainsFunc(built, func(t *target) bool { return t.command.Args == nil }) {
		err = r.learnCommands(built)
	}
	return built, err
}

func (r *Runner) compile(flags []string) (artifacts []message, err error) {
	args := r.asked.test(slices.Concat(flags, []string{"--no-run", "--message-format=json-render-diagnostics"})...)
	ending, err := r.machine.Run(sdk.Command{Args: args, Seconds: buildSeconds})
	if err != nil {
		return nil, err
	}
	if ending.Code != 0 {
		r.broken = whyBroken(ending)
	}
	for line := range bytes.Lines(ending.Stdout) {
		var m message
		if json.Unmarshal(line, &m) == nil && m.Manifest != "" {
			artifacts = append(artifacts, m)
		}
	}
	return artifacts, nil
}

func whyBroken(ending sdk.Ending) string {
	output := strings.TrimSpace(string(ending.Stderr))
	switch {
	case ending.Capped != "":
		return "the build passed the cap on " + ending.Capped
	case strings.Contains(output, "offline"):
		return output + "\nTests have no network: get the crates that they need with `cargo fetch`."
	}
	return output
}

func (r *Runner) targetOf(a message) *target {
	source := r.fromRoot(paths.Slashed(a.Target.Source))
	t := r.targets[source]
	if t == nil {
		kind := a.Target.Kind[0]
		t = &target{source: source, flags: []string{"--lib"}, isIntegration: kind == "test", hasHarness: true}
		if slices.Contains([]string{"bin", "test", "example", "bench"}, kind) {
			t.flags = []string{"--" + kind, a.Target.Name}
		}
		r.targets[source] = t
	}
	if t.executable != a.Executable {
		t.executable = a.Executable
		t.command = sdk.Command{Folder: path.Dir(paths.Slashed(a.Manifest))}
	}
	t.isBuilt = true
	return t
}

// compileStale builds the project's crates anew if cargo took any from the cache. It goes by times of change, so it
// would take what an earlier run built from an edit for a build of this copy's older files.
func (r *Runner) compileStale(flags []string, artifacts []message) ([]message, error) {
	isOwn := func(a message) bool { return paths.Within(paths.Slashed(a.Target.Source), r.setup.Root) }
	if !slices.ContainsFunc(artifacts, func(a message) bool { return a.Fresh && isOwn(a) }) {
		return artifacts, nil
	}
	sources, err := r.machine.Glob("**/*.rs")
	if err != nil {
		return nil, err
	}
	for _, source := range sources {
		if strings.Contains("/"+source, "/vendor/") {
			continue
		}
		content, err := r.machine.Read(source)
		if err == nil {
			_ = r.machine.Write(source, content) // what is shown read-only has never been edited
		}
	}
	return r.compile(flags)
}

var (
	listingCommand = regexp.MustCompile("(?s)^(.*?) --list`")
	// setVariable is how cargo shows one on Windows.
	setVariable = regexp.MustCompile(`(?s)set (\w+)="?(.*?)"?&& `)
)

// learnCommands has cargo show how it starts each program. Its configuration and build scripts have a say.
func (r *Runner) learnCommands(targets []*target) error {
	args := r.asked.test(slices.Concat(flagsOf(targets), []string{"--no-fail-fast", "-vv", "--", "--list"})...)
	ending, err := r.machine.Run(sdk.Command{Args: args})
	if err != nil {
		return err
	}
	var shown [][]string
	for part := range strings.SplitSeq(string(ending.Stderr), " Running `") {
		shown = append(shown, listingCommand.FindAllStringSubmatch(part, 1)...)
	}
	for _, t := range targets {
		i := slices.IndexFunc(
			shown,
			func(line []string) bool { return strings.HasSuffix(strings.TrimRight(line[1], `'"`), t.executable) },
		)
		if i < 0 {
			return fmt.Errorf("cargo did not say how to run the tests of %s: %s", t.source, ending.Stderr)
		}
		if err := t.readCommand(shown[i][1], r.setup.System); err != nil {
			return fmt.Errorf("cargo's command for the tests of %s cannot be read: %w", t.source, err)
		}
	}
	return nil
}

func (t *target) readCommand(line, system string) error {
	t.command.Env = nil
	if system == "windows" {
		for _, variable := range setVariable.FindAllStringSubmatch(line, -1) {
			t.command.Env = append(t.command.Env, variable[1]+"="+variable[2])
		}
		t.command.Args = []string{t.executable}
		return nil
	}
	words, err := shlex.Split(line)
	for len(words) > 1 && strings.Contains(words[0], "=") {
		t.command.Env = append(t.command.Env, words[0])
		words = words[1:]
	}
	t.command.Args = words
	return err
}

// flagsOf has cargo build some programs. It takes each flag only once.
func flagsOf(targets []*target) []string {
	var flags [][]string
	for _, t := range targets {
		if !slices.ContainsFunc(flags, func(other []string) bool { return slices.Equal(t.flags, other) }) {
			flags = append(flags, t.flags)
		}
	}
	return slices.Concat(flags...)
}

// with gives its command with more arguments.
func (t *target) with(args ...[]string) sdk.Command {
	command := t.command
	command.Args = slices.Concat(command.Args, slices.Concat(args...))
	command.Env = slices.Clone(command.Env)
	return command
}
